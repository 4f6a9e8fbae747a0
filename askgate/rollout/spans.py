"""The calls in OpenTelemetry's GenAI spans, as OTLP JSON or as the Python SDK prints them.

A model's span has the conversation that it was sent and the calls that it made, so each is read by itself.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json

from askgate.errors import InputError
from askgate.inputs.messages import Message, read_messages
from askgate.metrics.tasks import BadTask, Task
from askgate.rollout.calls import LoggedCall, Tools, calls_in, read_tools

_NESTINGS = (("resourceSpans", "scopeSpans", "spans"), ("resourceLogs", "scopeLogs", "logRecords"))
_DETAILS_EVENT = "gen_ai.client.inference.operation.details"
# An agent's span repeats what its model's spans hold.
_MODEL_OPERATIONS = (None, "chat", "generate_content", "text_completion")
_NO_CONTENT = "the span has no {}. Switch on your instrumentation's capture of message content."


@dataclass(frozen=True, slots=True)
class _Span:
    trace: object
    id: object
    started: str | None
    attributes: dict[str, Any]


def is_telemetry(record: Mapping[str, Any]) -> bool:
    if any(key in record for key in ("resourceSpans", "resourceLogs", "resourceMetrics")):
        return True
    return "messages" not in record and ("traceId" in record or "trace_id" in _mapping(record.get("context")))


def calls_in_spans(record: Mapping[str, Any], place: str, tools: Tools) -> Iterator[LoggedCall | BadTask]:
    for number, given in enumerate(_spans_in(record), 1):
        where = place if given is record else f"{place}, span {number}"
        try:
            yield from _calls(_read_span(given), where, tools)
        except InputError as error:
            yield BadTask(where, f"{where}: {error}")


def _calls(span: _Span, place: str, tools: Tools) -> Iterator[LoggedCall | BadTask]:
    attributes = span.attributes
    if attributes.get("gen_ai.operation.name") not in _MODEL_OPERATIONS:
        return
    output = read_messages(_structured(attributes, "gen_ai.output.messages"))
    if not output and "tool" in str(attributes.get("gen_ai.response.finish_reasons")):
        raise InputError(_NO_CONTENT.format("gen_ai.output.messages"))
    if not any(message.calls for message in output):
        return
    sent = read_messages(_structured(attributes, "gen_ai.input.messages"))
    if not any(message.text for message in sent):
        raise InputError(_NO_CONTENT.format("text in gen_ai.input.messages"))
    before = _instructions(attributes) + sent
    # The conventions let a definition leave out its parameters, which must not read as a tool that takes none.
    defined = _structured(attributes, "gen_ai.tool.definitions")
    whole = [each for each in defined if not set(_mapping(each)) <= {"type", "name", "description"}]
    run = str(attributes.get("gen_ai.conversation.id") or span.trace or place)
    shared = Task(run, place, {"now": span.started} if span.started else {}, None)
    messages = before + output
    yield from calls_in(shared, messages, {**tools, **read_tools(whole)}, start=len(before), name=f"{run}:{span.id}")


def _instructions(attributes: Mapping[str, Any]) -> list[Message]:
    parts = attributes.get("gen_ai.system_instructions")
    if isinstance(parts, str) and parts.startswith("["):  # some instrumentations write the bare text
        with suppress(ValueError):
            parts = from_json(parts)
    return read_messages([{"role": "system", "content": parts}]) if parts else []


def _structured(attributes: Mapping[str, Any], name: str) -> list[Any]:
    """An attribute that is a list, or the JSON text of one."""
    value = attributes.get(name) or []
    try:
        value = from_json(value) if isinstance(value, str) else value
    except ValueError:
        raise InputError(f"{name} is not valid JSON. If it was cut short, raise the attribute length limit.") from None
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list.")
    return value


def _spans_in(record: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for resources, scopes, spans in _NESTINGS:
        for resource in _mappings(record.get(resources)):
            for scope in _mappings(resource.get(scopes)):
                yield from _mappings(scope.get(spans))
    if "attributes" in record:
        yield record


def _read_span(span: Mapping[str, Any]) -> _Span:
    attributes = _attributes(span.get("attributes"))
    for event in _mappings(span.get("events")):
        if event.get("name") == _DETAILS_EVENT:
            attributes |= _attributes(event.get("attributes"))
    context = _mapping(span.get("context"))
    trace, span_id = span.get("traceId") or context.get("trace_id"), span.get("spanId") or context.get("span_id")
    return _Span(trace, span_id, _start_of(span), attributes)


def _start_of(span: Mapping[str, Any]) -> str | None:
    nanoseconds = span.get("startTimeUnixNano") or span.get("timeUnixNano") or span.get("observedTimeUnixNano")
    if nanoseconds is None:
        return span.get("start_time")
    try:
        return datetime.fromtimestamp(int(nanoseconds) // 10**9, UTC).isoformat()
    except (ValueError, TypeError, OverflowError, OSError):
        raise InputError("the span's start must be a number of nanoseconds since 1970.") from None


def _attributes(given: object) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return dict(given)
    return {str(each.get("key")): _any_value(each.get("value")) for each in _mappings(given)}


def _any_value(value: object) -> object:
    """OTLP wraps each value in an object that names its type, and writes whole numbers as strings."""
    match value:
        case {"kvlistValue": {**inner}}:
            return _attributes(inner.get("values"))
        case {"arrayValue": {**inner}}:
            return [_any_value(each) for each in _mappings(inner.get("values"))]
        case {"intValue": str(digits)} if digits.removeprefix("-").isdecimal() and len(digits) <= 20:
            return int(digits)
    return next(iter(_mapping(value).values()), None)


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _mappings(value: object) -> list[Mapping[str, Any]]:
    return [each for each in value if isinstance(each, Mapping)] if isinstance(value, list) else []
