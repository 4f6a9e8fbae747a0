"""A round that must be asked anyway has spare places. They go to what filling was least sure of."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from askgate.evidence.finding import Finding
from askgate.evidence.quotes import is_said
from askgate.gate import Slot
from askgate.gate.labels import label_slots
from askgate.gate.wording import wording_for
from askgate.inputs.constraints import find_problem, same
from askgate.languages import load
from askgate.modules.open_judgements import lacks_only_support, settled
from askgate.modules.slots import argument_slot
from askgate.modules.state import CheckState
from askgate.modules.values import coerce

if TYPE_CHECKING:
    from askgate.signatures import Fact

_LIKELY_RIGHT = 0.5  # which puts a recheck after the questions that the round is for


@dataclass(slots=True)
class _LowConfidence(Finding):
    """As sound as any finding, unless a round has room for it."""

    rank: int = 0
    offer: Any = None  # for an unset argument


def with_hunches(state: CheckState, hunches: Sequence["Fact"]) -> CheckState:
    by_path = {hunch.path: (rank, hunch) for rank, hunch in enumerate(hunches)}

    def marked(finding: Finding) -> Finding:
        field = finding.field
        if field.path not in by_path:
            return finding
        rank, hunch = by_path[field.path]
        offer = None if field.present else coerce(hunch.value, field)
        is_fit = (
            offer is not None and not find_problem(offer, field.schema) and is_said(state.conversation, hunch.quote)
        )
        if not (field.present or is_fit):
            return finding
        return _LowConfidence(
            **{each.name: getattr(finding, each.name) for each in fields(Finding)}, rank=rank, offer=offer
        )

    return replace(state, findings=[marked(each) for each in state.findings])


def rechecks_of(state: CheckState) -> list[Slot]:
    """The slots to recheck, as they are when put in doubt, least confident first."""
    unsure = [each for each in state.findings if isinstance(each, _LowConfidence) and each.doubt is None]
    slots = []
    for finding in sorted(unsure, key=lambda each: each.rank):
        assert state.tool is not None
        slot = argument_slot(finding, state.tool, state.conversation.language)
        if slot.value is None:
            doubt = {"doubt": "missing", "suggested": finding.offer}
        elif slot.source != "user" or not slot.quote:
            continue
        elif slot.required:
            doubt = {"question": slot.question or _question(slot, state.conversation.language)}
        else:
            doubt = {"doubt": "unsupported"}
        slots.append(slot.model_copy(update=doubt | {"clarity": 0.0, "predictability": _LIKELY_RIGHT}))
    return slots


def after_rechecks(state: CheckState) -> CheckState:
    """Where a form passed over a recheck, a required value stands and an optional one goes. Neither is asked again."""
    answered = state.recalled.latest("value")
    passed_over = {
        slot.path: slot for slot in state.recalled.settled if _is_recheck(slot) and slot.path not in answered
    }
    if not (state.filling and passed_over):
        return state
    arguments, findings = dict(state.arguments), []
    for finding in state.findings:
        field, slot = finding.field, passed_over.get(finding.field.path)
        if slot is None or len(field.keys) > 1 or not same(slot.value, finding.value):
            findings.append(finding)
        elif not field.required and field.path not in state.recalled.latest("delegated"):
            del arguments[field.name]
            findings.append(Finding(replace(field, value=None, present=False)))
        elif lacks_only_support(finding):
            findings.append(settled(finding, slot.source, slot.quote))
        else:
            findings.append(finding)
    return replace(state, arguments=arguments, findings=findings)


def _is_recheck(slot: Slot) -> bool:
    """No other value is both in the user's own words and unsupported."""
    is_quoted = slot.source == "user" and bool(slot.quote) and slot.suggested is None
    return is_quoted and not slot.settled and slot.doubt in (None, "unsupported")


def _question(slot: Slot, language: str) -> str:
    """It invites a correction and no yes or no, since silence keeps the value."""
    wording = wording_for(language)
    subject = label_slots([slot], wording)[slot.path].gist
    template: str = load("filling")[wording.language]["questions"]["recheck"]
    return template.format(subject=subject, value=wording.show(slot.value))
