"""Code's check of a reader's annotations of a call. A quote may settle a slot; anything else can only add doubt."""

from dataclasses import replace
from typing import Any

from askgate.evidence.finding import Doubt, Finding
from askgate.evidence.quotes import is_said, verify
from askgate.gate import ACTION_PATH
from askgate.modules.extraction import ignored_claims
from askgate.modules.reader import ReaderFailed
from askgate.modules.slots import severity_of
from askgate.modules.state import CheckState
from askgate.modules.values import coerce
from askgate.signatures import Annotation


def accept_annotations(
    state: CheckState, asked: list[Finding], action: bool, annotations: list[Annotation]
) -> CheckState:
    findings = {finding.field.path: finding for finding in asked}
    paths = set(findings) | ({ACTION_PATH} if action else set())
    # Where a reader answers twice about a slot, its doubt outweighs its assent.
    notes = {note.path: note for note in sorted(annotations, key=lambda note: note.support != "stated")}
    if not paths & notes.keys():
        raise ReaderFailed("said nothing about the slots that it was asked about")
    ignored, estimates, never_asked_for = notes.keys() - paths, {}, False
    for path in paths & notes.keys():
        note = notes[path]
        if not _is_grounded(state, note):
            ignored.add(path)
        elif path == ACTION_PATH:
            never_asked_for = note.support != "stated"
        elif (judged := _judged(state, findings[path], note)) is None:
            ignored.add(path)
        else:
            findings[path] = judged
            estimates[path] = _estimates(state, judged, note) if judged.doubt else {}
    warnings = state.warnings + ignored_claims(ignored, paths)
    if skipped := sorted(paths - notes.keys()):
        warnings += (f"The reader said nothing about {', '.join(skipped)}.",)
    return replace(
        state,
        findings=[findings.get(finding.field.path, finding) for finding in state.findings],
        estimates={path: changes for path, changes in estimates.items() if changes},
        never_asked_for=never_asked_for,
        warnings=warnings,
    )


def share(estimate: float | None) -> float | None:
    """A reader's number, if it is one from 0 to 1."""
    return estimate if estimate is not None and 0 <= estimate <= 1 else None


def _is_grounded(state: CheckState, note: Annotation) -> bool:
    if note.support == "unstated" and not note.quote.strip():
        return True  # there are no words to quote for what nobody said
    return is_said(state.conversation, note.quote) is not None


def _judged(state: CheckState, finding: Finding, note: Annotation) -> Finding | None:
    """The finding after the reader's word on it, or None where that word does not hold up."""
    if not finding.field.present or (finding.source == "default" and note.support != "stated"):
        return _left_out(state, finding, note)
    if note.support == "stated":
        if not finding.can_be_settled:
            return finding
        # "Stated", beside another value, vouches for that value and not for the call's.
        if note.value.strip() and coerce(note.value, finding.field) != finding.field.value:
            return None
        source = verify(state.conversation, finding, finding.field.value, note.quote)
        return replace(finding, source=source, quote=note.quote, doubt=None) if source else None
    if note.support in ("superseded", "conflicting"):
        return _doubted(finding, note.support, _other_value(state, finding, note))
    # A doubt stays as code named it, since "ambiguous" would weigh less. Nobody is meant to state composed text.
    if finding.doubt or finding.composed:
        return finding
    return _doubted(finding, "ambiguous" if note.support == "ambiguous" else "unsupported", None)


def _left_out(state: CheckState, finding: Finding, note: Annotation) -> Finding | None:
    """The call omits this argument, or defaults it. The call is the agent's, so a stated value is only suggested."""
    if note.support in ("unstated", "ambiguous") or (state.filling and not finding.field.present):
        return finding
    stated = _other_value(state, finding, note)
    if stated is None:
        return None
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
    return replace(finding, doubt=doubt, suggested=suggested, source=None, quote=None)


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
