"""The pipeline's last step: a case becomes slots, and the gate gives its verdict."""

from secrets import token_hex
from typing import Any

from askgate.evidence.fields import with_value
from askgate.evidence.filling.offered import past_questions
from askgate.gate import Settings, Slot, Usage, Verdict, build_verdict
from askgate.modules.case import Case
from askgate.modules.docket import Docket
from askgate.modules.objection import object_to, with_open_facts
from askgate.modules.rechecks import rechecks_of
from askgate.modules.slots import action_slot, argument_slot, unread_request, with_replies
from askgate.policy import Pack


def conclude(case: Case, settings: Settings, pack: Pack | None, usage: Usage, budget: int) -> Verdict:
    docket, tool = docket_of(case, pack, budget), case.tool
    verdict = build_verdict(
        docket.weighed(settings),
        id=token_hex(16),
        irreversible=docket.irreversible,
        settings=settings,
        language=case.conversation.language,
        arguments=as_it_would_run(case),
        plan=tool.description or tool.name if tool else "",
        refusal=case.refusal,
        warnings=case.warnings,
        usage=usage,
        objection=docket.objection,
        budget=budget,
    )
    if case.judgement is None or pack is None:
        return verdict
    return verdict.model_copy(update={"judgement": case.judgement.model_copy(update={"handoff": verdict.handoff})})


def docket_of(case: Case, pack: Pack | None, budget: int) -> Docket:
    slots, objection, estimated = _slots(case), None, None
    if case.judgement is not None and pack is not None:
        slots = with_open_facts(slots, case.judgement, pack, case.conversation.language)
        objection = object_to(case.judgement, pack, case.conversation.language)
    if case.estimates:
        estimated = with_replies([slot.model_copy(update=case.estimates.get(slot.path)) for slot in slots], case)
    irreversible = case.tool is not None and case.tool.irreversible
    is_refused = case.refusal is not None
    return Docket(with_replies(slots, case), irreversible, estimated, is_refused, objection, budget, rechecks_of(case))


def _slots(case: Case) -> list[Slot]:
    if case.tool is None:
        return [unread_request(case.conversation.language)] if case.details is None else case.details
    findings = past_questions(case.conversation, case.tool, case.findings) if case.filling else case.findings
    return [*(argument_slot(finding, case.tool) for finding in findings), action_slot(case, case.tool)]


def as_it_would_run(case: Case) -> dict[str, Any]:
    """A tool applies its optional defaults itself, but a required argument must be in the call."""
    arguments = case.arguments
    for finding in case.findings:
        field = finding.field
        if field.required and not field.present and field.default is not None and finding.suggested is None:
            arguments = with_value(arguments, field.keys, field.default)
    return arguments
