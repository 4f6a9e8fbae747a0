"""Code's check of a reader's annotations of a call. A quote settles a judgement, and working grounds a sum."""

from dataclasses import replace
from typing import Any

from askgate.evidence.finding import ActionFinding, Finding
from askgate.evidence.quotes import is_said, verify, verify_meaning
from askgate.evidence.working import needs_working, redo
from askgate.gate import ACTION_PATH
from askgate.inputs.hints import Doubt
from askgate.modules.extraction import ignored_claims
from askgate.modules.open_judgements import READER_RULE, settled
from askgate.modules.reader import Reader, ReaderFailed
from askgate.modules.rescoring import with_score
from askgate.modules.slots import severity_of
from askgate.modules.state import CheckState
from askgate.modules.values import coerce
from askgate.signatures import Annotation
from askgate.text.folding import fold
from askgate.text.terms import count_words


def accept_annotations(
    state: CheckState, reader: Reader, asked: list[Finding], action: bool, annotations: list[Annotation]
) -> CheckState:
    findings = {finding.field.path: finding for finding in asked}
    paths = set(findings) | ({ACTION_PATH} if action else set())
    # Where a reader answers twice about a slot, its doubt outweighs its assent.
    notes = {note.path: note for note in sorted(annotations, key=lambda note: note.support != "stated")}
    if not paths & notes.keys():
        raise ReaderFailed("said nothing about the slots that it was asked about")
    ignored, estimates, asked_for = notes.keys() - paths, {}, state.action
    for path in paths & notes.keys():
        note = notes[path]
        if not _is_grounded(state, note):
            ignored.add(path)
        elif path == ACTION_PATH:
            if (judged_action := _judged_action(state, reader, note)) is None:
                ignored.add(path)
            asked_for = with_score(judged_action, note) if judged_action else asked_for
        elif (judged := _judged(state, reader, findings[path], note)) is None:
            ignored.add(path)
        else:
            findings[path] = with_score(judged, note)
            estimates[path] = _estimates(state, judged, note) if judged.doubt else {}
    warnings = state.warnings + ignored_claims(ignored, paths)
    if skipped := sorted(paths - notes.keys()):
        warnings += (f"The reader said nothing about {', '.join(skipped)}.",)
    return replace(
        state,
        findings=[findings.get(finding.field.path, finding) for finding in state.findings],
        estimates={path: changes for path, changes in estimates.items() if changes},
        action=asked_for,
        warnings=warnings,
    )


def share(estimate: float | None) -> float | None:
    """A reader's number, if it is one from 0 to 1."""
    return estimate if estimate is not None and 0 <= estimate <= 1 else None


def _is_grounded(state: CheckState, note: Annotation) -> bool:
    if note.quote.strip():
        return is_said(state.conversation, note.quote) is not None
    # There are no words to quote for what nobody said, and each operand of a working has its own.
    return note.support == "unstated" or (note.support == "stated" and note.working is not None)


def _can_vouch(state: CheckState, quote: str) -> bool:
    """Where there is no value to verify: the user's or the host's words, and more of them than "the"."""
    conversation = state.conversation
    says_something = count_words(fold(quote)) > 0 or any(doc.text.strip() == quote.strip() for doc in conversation.user)
    return says_something and is_said(conversation, quote) in ("user", "system")


def _judged_action(state: CheckState, reader: Reader, note: Annotation) -> ActionFinding | None:
    found = state.action
    if note.support != "stated":
        return found if found.doubt else ActionFinding("unsupported", rule=READER_RULE, quote=note.quote or None)
    if found.doubt in (None, "invalid", "unverified") or not reader.settles_action:
        return found
    return ActionFinding(rule=READER_RULE, quote=note.quote) if _can_vouch(state, note.quote) else None


def _judged(state: CheckState, reader: Reader, finding: Finding, note: Annotation) -> Finding | None:
    """The finding after the reader's word on it, or None where that word does not hold up."""
    if not finding.field.present or (finding.source == "default" and note.support != "stated"):
        return _left_out(state, reader, finding, note)
    if note.support == "stated":
        return _vouched(state, reader, finding, note)
    if note.support in ("superseded", "conflicting"):
        return _doubted(finding, note.support, _other_value(state, finding, note))
    # A doubt stays as code named it, since "ambiguous" would weigh less. Nobody is meant to state composed text.
    if finding.doubt or finding.composed:
        return finding
    return _doubted(finding, "ambiguous" if note.support == "ambiguous" else "unsupported", None)


def _vouched(state: CheckState, reader: Reader, finding: Finding, note: Annotation) -> Finding | None:
    is_open, field = reader.may_settle(finding), finding.field
    if not (is_open or needs_working(finding)):
        return finding
    # "Stated", beside another value, vouches for that value and not for the call's.
    if note.value.strip() and coerce(note.value, field) != field.value:
        return None
    if note.working and (derivation := redo(state.conversation, finding, note.working)):
        return settled(finding, *derivation, rule="working")
    source = verify(state.conversation, finding, field.value, note.quote) if is_open else None
    if is_open and not source and reader.reads_figures:
        source = verify_meaning(state.conversation, finding, note.quote)
    return settled(finding, source, note.quote) if source else None


def _left_out(state: CheckState, reader: Reader, finding: Finding, note: Annotation) -> Finding | None:
    """The call omits this argument, or defaults it. The call is the agent's, so a stated value is only suggested."""
    can_run_without = not finding.field.required or finding.field.default is not None
    if note.support == "unstated" and note.quote.strip() and can_run_without and reader.may_settle(finding):
        return settled(finding, None, note.quote) if _can_vouch(state, note.quote) else None
    if note.support in ("unstated", "ambiguous") or (state.filling and not finding.field.present):
        return finding
    stated = _other_value(state, finding, note)
    if stated is None:
        # That something was left out is the reader's judgement. Only a value that code can verify is suggested.
        is_default = finding.field.default is not None and coerce(note.value, finding.field) == finding.field.default
        is_missed = note.support != "stated" and not is_default and _can_vouch(state, note.quote)
        return _doubted(finding, "conflicting", None) if is_missed else None
    return finding if stated == finding.field.default else _doubted(finding, "conflicting", stated)


def _other_value(state: CheckState, finding: Finding, note: Annotation) -> Any:
    value = coerce(note.value, finding.field)
    if value is None or value == finding.field.value:
        return None
    leaves = value if isinstance(value, list) else [value]
    options = finding.field.options
    if any(isinstance(leaf, dict | list) or (options and leaf not in options) for leaf in leaves):
        return None
    return value if all(verify(state.conversation, finding, leaf, note.quote) for leaf in leaves) else None


def _doubted(finding: Finding, doubt: Doubt, suggested: Any) -> Finding:
    if finding.failed_proof or finding.doubt in ("invalid", "unverified"):
        return replace(finding, suggested=finding.suggested if suggested is None else suggested)
    return replace(
        finding, doubt=doubt, suggested=suggested, source=None, quote=None, confidence=None, rule=READER_RULE
    )


def _estimates(state: CheckState, finding: Finding, note: Annotation) -> dict[str, Any]:
    """What the reader may change of an open slot. Its clarity is left out: that would settle without a quote."""
    assert state.tool is not None
    changes: dict[str, Any] = {}
    if note.kind == "epistemic" and finding.field.hints.kind is None:
        changes["kind"] = note.kind
    if (severity := share(note.severity)) and severity > severity_of(finding.field, state.tool):
        changes["severity"] = severity
    if predictability := share(note.predictability):
        changes["predictability"] = predictability
    return changes
