import io
import json

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from pydantic_ai import Agent
from pydantic_ai.capabilities import Instrumentation
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.instrumented import InstrumentationSettings

from askgate import Gate
from askgate.metrics.tasks import BadTask
from askgate.rollout.sources import read_calls

SCHEMA = {"type": "object", "properties": {"amount": {"type": "integer"}}, "required": ["amount"]}
ATTRIBUTES = {
    "gen_ai.operation.name": "chat",
    "gen_ai.conversation.id": "talk-1",
    "gen_ai.system_instructions": [{"type": "text", "content": "You pay bills."}],
    "gen_ai.input.messages": [
        {"role": "user", "parts": [{"type": "text", "content": "Pay my bill"}]},
        {"role": "assistant", "parts": [{"type": "tool_call", "id": "c1", "name": "get_bill"}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": {"amount": 60}}]},
    ],
    "gen_ai.output.messages": [
        {"role": "assistant", "parts": [{"type": "tool_call", "id": "c2", "name": "pay", "arguments": {"amount": 60}}]}
    ],
    "gen_ai.tool.definitions": [{"type": "function", "name": "pay", "parameters": SCHEMA}],
    "gen_ai.response.finish_reasons": ["tool_calls"],
}


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": key, "value": any_value(each)} for key, each in value.items()]}}
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(any_value, value))}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def span(attributes):
    pairs = any_value(attributes)["kvlistValue"]["values"]
    return {"traceId": "5b8e", "spanId": "eee1", "startTimeUnixNano": "1807524900000000000", "attributes": pairs}


def read(tmp_path, text):
    (tmp_path / "spans.json").write_text(text)
    return list(read_calls([str(tmp_path / "spans.json")]))


def otlp(*spans):
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})


AS_TEXT = {key: each if isinstance(each, str) else json.dumps(each) for key, each in ATTRIBUTES.items()}
FORMS = {
    "structured": otlp(span({"http.route": "/"}), span(ATTRIBUTES)),
    "text": otlp(span(AS_TEXT), span(AS_TEXT | {"gen_ai.operation.name": "invoke_agent"})),
    "event": json.dumps({"resourceLogs": [{"scopeLogs": [{"logRecords": [span(ATTRIBUTES)]}]}]}),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_a_models_span_gives_its_new_call_with_the_conversation_before_it(tmp_path, text):
    [call] = read(tmp_path, text)
    assert (call.run, call.call_id, call.task.inputs["now"]) == ("talk-1", "c2", "2027-04-12T10:15:00+00:00")
    assert [each.role for each in call.messages] == ["system", "user", "assistant", "tool"]
    verdict = call.task.run(Gate())
    assert (verdict.action, verdict.slots[0].source) == ("execute", "tool")


@pytest.mark.parametrize(
    ("changed", "complaint"),
    [
        ({"gen_ai.output.messages": ""}, "capture of message content"),
        ({"gen_ai.input.messages": [{"role": "user", "parts": [{"type": "text"}]}]}, "capture of message content"),
        ({"gen_ai.input.messages": '[{"role": "us'}, "length limit"),
        ({"gen_ai.tool.definitions": [{"type": "function", "name": "pay"}]}, "--tools"),
    ],
)
def test_a_span_that_lacks_something_is_named_and_the_next_is_read(tmp_path, changed, complaint):
    bad, good = read(tmp_path, otlp(span(ATTRIBUTES | changed), span(ATTRIBUTES)))
    assert isinstance(bad, BadTask)
    assert ("line 1, span 1" in bad.error, complaint in bad.error, good.tool) == (True, True, "pay")


def test_a_real_agents_spans_are_read_as_the_sdk_prints_them(tmp_path):
    provider, printed = TracerProvider(), io.StringIO()
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=printed)))
    parts = iter(
        [
            ToolCallPart("get_bill", {}),
            ToolCallPart("pay", {"amount": 60}),
            ToolCallPart("pay", {"amount": 85}),
            TextPart("Paid."),
        ]
    )

    def get_bill() -> dict:
        """Get the user's bill."""
        return {"amount": 60}

    def pay(amount: int) -> str:
        """Pay a bill."""
        return "paid"

    traced = Instrumentation(settings=InstrumentationSettings(tracer_provider=provider))
    model = FunctionModel(lambda messages, info: ModelResponse([next(parts)]))
    Agent(model, tools=[get_bill, pay], capabilities=[traced]).run_sync("Please get my bill and pay it")
    calls = read(tmp_path, printed.getvalue())
    assert [(each.tool, each.task.run(Gate()).cleared) for each in calls] == [
        ("get_bill", True),
        ("pay", True),
        ("pay", False),
    ]
    assert len({each.run for each in calls}) == 1
