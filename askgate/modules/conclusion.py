"""The pipeline's last step: a case becomes slots, and the gate gives its verdict."""

from secrets import token_hex
from typing import Any

from askgate.evidence.fields import with_value
from askgate.gate import Objection, Settings, Slot, Usage, Verdict, build_verdict
from askgate.modules.case import Case
from askgate.modules.objection import object_to, with_open_facts
from askgate.modules.slots import action_slot, argument_slot, unread_request, with_replies
from askgate.policy import Pack


def conclude(case: Case, settings: Settings, pack: Pack | None, usage: Usage, budget: int) -> Verdict:
    judgement, language = case.judgement, case.conversation.language
    if judgement is None or pack is None:
        return _verdict(case, _slots(case), settings, usage, None, budget)
    slots = with_open_facts(_slots(case), judgement, pack, language)
    verdict = _verdict(case, slots, settings, usage, object_to(judgement, pack, language), budget)
    return verdict.model_copy(update={"judgement": judgement.model_copy(update={"handoff": verdict.handoff})})


def _verdict(
    case: Case, slots: list[Slot], settings: Settings, usage: Usage, objection: Objection | None, budget: int
) -> Verdict:
    tool = case.tool
    call: dict[str, Any] = {
        "id": token_hex(16),
        "irreversible": tool is not None and tool.irreversible,
        "settings": settings,
        "language": case.conversation.language,
        "arguments": as_it_would_run(case),
        "plan": tool.description or tool.name if tool else "",
        "refusal": case.refusal,
        "warnings": case.warnings,
        "usage": usage,
        "objection": objection,
        "budget": budget,
    }
    verdict = build_verdict(with_replies(slots, case), **call)
    if not case.estimates:
        return verdict
    revised = [slot.model_copy(update=case.estimates.get(slot.path)) for slot in slots]
    estimated = build_verdict(with_replies(revised, case), **call)
    # Estimates come with no quote. They may order the questions and add to them, but never take one away.
    return verdict if _is_laxer(estimated, verdict) else estimated


def _slots(case: Case) -> list[Slot]:
    if case.tool is None:
        return [unread_request(case.conversation.language)] if case.details is None else case.details
    return [*(argument_slot(finding, case.tool) for finding in case.findings), action_slot(case, case.tool)]


def as_it_would_run(case: Case) -> dict[str, Any]:
    """A tool applies its optional defaults itself, but a required argument must be in the call."""
    arguments = case.arguments
    for finding in case.findings:
        field = finding.field
        if field.required and not field.present and field.default is not None and finding.suggested is None:
            arguments = with_value(arguments, field.keys, field.default)
    return arguments


def _is_laxer(verdict: Verdict, other: Verdict) -> bool:
    hides_guess = verdict.action == "execute" != other.action
    return hides_guess or not set(other.unresolved) <= set(verdict.unresolved)
