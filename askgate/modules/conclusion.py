"""The pipeline's last step: a case becomes slots, and the gate gives its verdict."""

from secrets import token_hex
from time import perf_counter
from typing import Any

from askgate.evidence.fields import with_value
from askgate.gate import Settings, Slot, Usage, Verdict, build_verdict
from askgate.modules.case import Case, Meter
from askgate.modules.slots import action_slot, argument_slot, unread_request


def conclude(case: Case, settings: Settings, meter: Meter, started: float) -> Verdict:
    tool, slots = case.tool, _slots(case)
    call: dict[str, Any] = {
        "id": token_hex(16),
        "irreversible": tool is not None and tool.irreversible,
        "settings": settings,
        "language": case.conversation.language,
        "arguments": _as_it_would_run(case),
        "plan": tool.description or tool.name if tool else "",
        "refusal": case.refusal,
        "warnings": case.warnings,
        "usage": Usage(
            model_calls=meter.model_calls,
            input_tokens=meter.input_tokens,
            output_tokens=meter.output_tokens,
            cost=meter.cost,
            seconds=perf_counter() - started,
        ),
    }
    verdict = build_verdict(slots, **call)
    if not case.estimates:
        return verdict
    estimated = build_verdict([slot.model_copy(update=case.estimates.get(slot.path)) for slot in slots], **call)
    # Estimates come with no quote. They may order the questions and add to them, but never take one away.
    return verdict if _is_laxer(estimated, verdict) else estimated


def _slots(case: Case) -> list[Slot]:
    if case.tool is None:
        return [unread_request(case.conversation.language)] if case.details is None else case.details
    return [*(argument_slot(finding, case.tool) for finding in case.findings), action_slot(case, case.tool)]


def _as_it_would_run(case: Case) -> dict[str, Any]:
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
