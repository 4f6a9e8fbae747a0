"""An OpenTelemetry span for each check. It costs next to nothing until the host sets up a tracer provider."""

import json
import os
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

from askgate.gate import Verdict
from askgate.modules.jobs import Steps
from askgate.modules.request import Request

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

_NAMES_A_PROVIDER = "OTEL_PYTHON_TRACER_PROVIDER" in os.environ


@cache
def _tracer() -> "Tracer":
    from opentelemetry import trace

    return trace.get_tracer("askgate")


def traced(steps: Steps[Verdict], request: Request | None, with_text: bool) -> Steps[Verdict]:
    """`request` is None for an answer. A verdict's id lets anyone run it, so no span has one."""
    if "opentelemetry.trace" not in sys.modules and not _NAMES_A_PROVIDER:  # no provider is set without one of these
        return (yield from steps)
    from opentelemetry import trace

    span = _tracer().start_span("askgate.check" if request else "askgate.answer")
    if span is trace.INVALID_SPAN:
        return (yield from steps)
    # An exception's message may quote the user.
    with trace.use_span(span, end_on_exit=True, record_exception=False, set_status_on_exception=False):
        try:
            verdict = yield from steps
        except Exception as error:
            span.set_attribute("error.type", type(error).__name__)
            span.set_status(trace.StatusCode.ERROR)
            raise
        if span.is_recording():
            span.set_attributes(_figures(verdict) | _text(verdict.masked()) if with_text else _figures(verdict))
            if request and request.tool:
                span.set_attribute("gen_ai.tool.name", request.tool.name)
            if request and request.call_id:
                span.set_attribute("gen_ai.tool.call.id", request.call_id)
        return verdict


def _figures(verdict: Verdict) -> dict[str, Any]:
    return {
        "askgate.action": verdict.action,
        "askgate.uncertainty": verdict.uncertainty,
        "askgate.red_line": verdict.red_line,
        "askgate.doubts": [slot.doubt for slot in verdict.slots if slot.doubt and slot.path in verdict.unresolved],
        "askgate.question_count": len(verdict.questions),
        "askgate.warning_count": len(verdict.warnings),
        "askgate.model_calls": verdict.usage.model_calls,
        "askgate.lookups": verdict.usage.lookups,
    }


def _text(verdict: Verdict) -> dict[str, Any]:
    """Paths are here too, since a mapping's keys and an open request's details may be the user's words."""
    return {
        "askgate.unresolved": verdict.unresolved,
        "askgate.questions": [question.text for question in verdict.questions],
        "askgate.card": str(verdict.card),
        "gen_ai.tool.call.arguments": json.dumps(verdict.arguments, ensure_ascii=False),
    }
