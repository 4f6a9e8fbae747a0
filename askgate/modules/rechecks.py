"""A round that must be asked anyway has spare places. They go to what filling was least sure of."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from askgate.evidence.constraints import find_problem, same
from askgate.evidence.finding import Finding
from askgate.evidence.quotes import is_said
from askgate.gate import Slot
from askgate.gate.labels import label_slots
from askgate.gate.wording import wording_for
from askgate.languages import load
from askgate.modules.case import Case
from askgate.modules.slots import argument_slot
from askgate.modules.values import coerce

if TYPE_CHECKING:
    from askgate.signatures import Fact

_LIKELY_RIGHT = 0.5  # which puts a recheck after the questions that the round is for


@dataclass(slots=True)
class _Shaky(Finding):
    """As sound as any finding, unless a round has room for it."""

    rank: int = 0
    offer: Any = None  # for an unset argument


def with_hunches(case: Case, hunches: Sequence["Fact"]) -> Case:
    by_path = {hunch.path: (rank, hunch) for rank, hunch in enumerate(hunches)}

    def marked(finding: Finding) -> Finding:
        field = finding.field
        if field.path not in by_path:
            return finding
        rank, hunch = by_path[field.path]
        offer = None if field.present else coerce(hunch.value, field)
        is_fit = offer is not None and not find_problem(offer, field.schema) and is_said(case.conversation, hunch.quote)
        if not (field.present or is_fit):
            return finding
        return _Shaky(**{each.name: getattr(finding, each.name) for each in fields(Finding)}, rank=rank, offer=offer)

    return replace(case, findings=[marked(each) for each in case.findings])


def rechecks_of(case: Case) -> list[Slot]:
    """The shaky slots as they are when put in doubt, most shaky first."""
    shaky = [each for each in case.findings if isinstance(each, _Shaky) and each.doubt is None]
    slots = []
    for finding in sorted(shaky, key=lambda each: each.rank):
        assert case.tool is not None
        slot = argument_slot(finding, case.tool)
        if slot.value is None:
            doubt = {"doubt": "missing", "suggested": finding.offer}
        elif slot.source != "user" or not slot.quote:
            continue
        elif slot.required:
            doubt = {"question": slot.question or _question(slot, case.conversation.language)}
        else:
            doubt = {"doubt": "unsupported"}
        slots.append(slot.model_copy(update=doubt | {"clarity": 0.0, "predictability": _LIKELY_RIGHT}))
    return slots


def after_rechecks(case: Case) -> Case:
    """Where a form passed over a recheck, a required value stands and an optional one goes. Neither is asked again."""
    answered = case.recalled.latest("value")
    passed_over = {slot.path: slot for slot in case.recalled.settled if _is_recheck(slot) and slot.path not in answered}
    if not (case.filling and passed_over):
        return case
    arguments, findings = dict(case.arguments), []
    for finding in case.findings:
        field, slot = finding.field, passed_over.get(finding.field.path)
        if slot is None or len(field.keys) > 1 or not same(slot.value, finding.value):
            findings.append(finding)
        elif not field.required and field.path not in case.recalled.latest("delegated"):
            del arguments[field.name]
            findings.append(Finding(replace(field, value=None, present=False)))
        elif finding.can_be_settled:
            findings.append(replace(finding, source=slot.source, quote=slot.quote, doubt=None))
        else:
            findings.append(finding)
    return replace(case, arguments=arguments, findings=findings)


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
