"""The model reader against a real Ollama server.

The model is too small to read well, so these test what must hold whatever it says.
"""

import asyncio

import dspy
import pytest
from real.ollama_server import MODEL, SetupFailed, serving

from askgate import Gate

pytestmark = pytest.mark.real

SAID = "Please cancel my last order."
CANCEL = {
    "name": "cancel_order",
    "description": "Cancel an order",
    "inputSchema": {
        "type": "object",
        "properties": {"order_id": {"type": "string", "description": "id of the order"}},
        "required": ["order_id"],
    },
}
GUESS = {"order_id": "A-1001"}
# A busy machine is slow, and the tests that wait must not fail for that.
PATIENCE = 300


@pytest.fixture(scope="module")
def address():
    try:
        with serving() as address:
            yield address
    except SetupFailed as error:
        pytest.fail(str(error), pytrace=False)


def model(address, name=f"ollama_chat/{MODEL}", **options):
    return dspy.LM(name, api_base=address, temperature=0, **{"max_tokens": 200} | options)


def gate(reader, timeout):
    """Without the review, code would hold an invented id with no call to the model."""
    return Gate(reader, timeout=timeout, settings={"review_irreversible": True})


def test_a_model_given_by_name_answers_in_form_and_cannot_vouch_for_an_invented_id(address, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_BASE", address)
    verdict = gate(f"ollama_chat/{MODEL}", timeout=PATIENCE).check(SAID, CANCEL, GUESS)
    assert "order_id" in verdict.unresolved
    assert verdict.usage.model_calls == 1
    assert min(verdict.usage.input_tokens, verdict.usage.output_tokens) > 0
    assert not any("form asked for" in warning for warning in verdict.warnings)


def test_with_no_call_yet_the_model_cannot_fill_in_an_id_that_nobody_gave(address):
    verdict = asyncio.run(Gate(model(address), timeout=PATIENCE).acheck(SAID, CANCEL))
    assert (verdict.arguments, verdict.cleared) == ({}, False)
    assert verdict.usage.output_tokens > 0


def test_an_open_request_through_the_openai_route_has_only_real_quotes(address):
    reader = model(f"{address}/v1", f"openai/{MODEL}", api_key="unused")
    verdict = Gate(reader, timeout=PATIENCE).check("Plan a trip for me.")
    assert verdict.usage.output_tokens > 0
    assert all(slot.quote.lower() in "plan a trip for me." for slot in verdict.slots if slot.settled)


@pytest.mark.parametrize(
    ("options", "timeout", "warning"),
    [
        ({"max_tokens": 5}, PATIENCE, "cut short"),
        ({"name": "ollama_chat/not-imported"}, PATIENCE, "HTTP 404"),
        ({}, 0.05, "timed out"),
    ],
)
def test_a_real_failure_leaves_codes_verdict_with_a_warning(address, options, timeout, warning):
    verdict = gate(model(address, **options), timeout=timeout).check(SAID, CANCEL, GUESS)
    assert verdict.slots == Gate().check(SAID, CANCEL, GUESS).slots
    assert warning in verdict.warnings[0]


def test_a_prompt_past_the_servers_own_context_is_not_passed_off_as_read(monkeypatch):
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", "256")  # to fill the usual 4,096 takes minutes on one thread
    with serving() as address:
        verdict = gate(model(address, max_tokens=5), timeout=PATIENCE).check(SAID, CANCEL, GUESS)
    assert verdict.usage.input_tokens == 256
    assert "num_ctx" in verdict.warnings[0]


@pytest.mark.parametrize(("context", "is_cut"), [(256, True), (6000, False)])
def test_num_ctx_sets_the_room(address, context, is_cut):
    verdict = gate(model(address, num_ctx=context, max_tokens=5), timeout=PATIENCE).check(SAID, CANCEL, GUESS)
    assert verdict.usage.input_tokens == 256 if is_cut else verdict.usage.input_tokens > 256
    assert ("num_ctx" if is_cut else "cut short") in verdict.warnings[0]
