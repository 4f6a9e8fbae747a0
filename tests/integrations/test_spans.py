import asyncio
import subprocess
import sys

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from askgate import Gate, InputError, telemetry

CALL = ("Send Mia some money", {"name": "pay", "inputSchema": {"required": ["to", "amount"]}}, {"to": "Mia"})


@pytest.fixture
def spans(monkeypatch):
    """A provider of its own, since the global one can be set only once."""
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(telemetry, "_tracer", lambda: provider.get_tracer("askgate"))
    return exporter.get_finished_spans


def test_each_check_has_a_span_without_the_users_text(spans):
    gate = Gate()
    asked = asyncio.run(gate.acheck(*CALL, thread="t", call_id="c1"))
    gate.answer(asked.id, {"amount": 60})
    assert [(span.name, span.attributes["askgate.action"]) for span in spans()] == [
        ("askgate.check", "ask"),
        ("askgate.answer", "execute"),
    ]
    assert spans()[0].attributes["gen_ai.tool.name"] == "pay"
    assert not [secret for span in spans() for secret in ("Mia", asked.id) if secret in span.to_json()]


def test_text_can_be_turned_on(spans):
    Gate(trace_text=True).check(*CALL)
    assert "Mia" in spans()[0].attributes["askgate.card"]


def test_a_failed_check_names_only_the_kind_of_error(spans):
    gate = Gate()
    gate.check(*CALL, thread="Mia's", user="mia")
    with pytest.raises(InputError, match="Mia"):
        gate.check(*CALL, thread="Mia's", user="bob")
    assert (spans()[1].attributes["error.type"], "Mia" in spans()[1].to_json()) == ("InputError", False)


def test_a_provider_that_is_set_after_the_first_check_gets_the_next():
    program = f"""
import sys, askgate
gate = askgate.Gate()
gate.check(*{CALL})
assert "opentelemetry" not in sys.modules
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider, export
provider = TracerProvider()
provider.add_span_processor(export.SimpleSpanProcessor(export.ConsoleSpanExporter()))
trace.set_tracer_provider(provider)
gate.check(*{CALL})
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).count('"askgate.check"') == 1


def test_a_secret_is_masked_in_a_span_with_text(spans):
    tool = {"name": "log_in", "inputSchema": {"properties": {"pin": {"type": "string", "format": "password"}}}}
    Gate(trace_text=True).check("Log in with the PIN hunter22", tool, {"pin": "hunter22"})
    assert spans()[0].attributes["gen_ai.tool.call.arguments"] == '{"pin": "********"}'
    assert "hunter22" not in spans()[0].to_json()
