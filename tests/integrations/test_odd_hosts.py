"""Callbacks, results and calls that are not as an adapter would wish."""

import asyncio
import io
import json

import pytest

from askgate import Gate
from askgate.integrations import Call, Guard
from askgate.integrations.loop import ToolRunner

PROPERTIES = {"to": {"type": "string"}, "amount": {"type": "number"}}
PAY = {"name": "pay", "inputSchema": {"type": "object", "properties": PROPERTIES, "additionalProperties": False}}
SAID, TO_MIA = "Send Mia 60 dollars", {"to": "Mia", "amount": 60}


def history(*arguments):
    texts = [each if isinstance(each, str) else json.dumps(each) for each in arguments]
    calls = [{"id": "c1", "type": "function", "function": {"name": "pay", "arguments": text}} for text in texts]
    return [{"role": "user", "content": SAID}, {"role": "assistant", "content": None, "tool_calls": calls}]


def contents(step):
    return [message["content"] for message in step.messages]


def test_an_async_on_verdict_is_awaited():
    actions = []

    async def on_verdict(verdict):
        await asyncio.sleep(0)
        actions.append(verdict.action)

    guard, calls = Guard(on_verdict=on_verdict), [Call("c1", PAY, TO_MIA)]
    guard.review(SAID, calls, thread="t1")
    asyncio.run(guard.areview(SAID, calls, thread="t2"))
    assert actions == ["execute", "execute"]


def test_shadow_mode_runs_what_can_be_run_whatever_else_is_wrong():
    runner = ToolRunner([(PAY, lambda to, amount: to[:3])], shadow=True, context=lambda messages: 1 / 0)
    said = history('{"to": "Mi', TO_MIA, {"to": "Bob" * 2_000_000, "amount": 5})
    malformed, *others = contents(runner.run(said))
    assert "not a JSON object" in malformed
    assert others == ["Mia", "Bob"]


async def pages():
    yield 1


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: b"\x89PNG\xff", '"iVBOR_8="'),
        (lambda: {"image": b"\x89PNG\xff"}, '{"image": "iVBOR_8="}'),
        (lambda: (n for n in (1, 2)), "[1,2]"),
        (pages, "[1]"),
        (lambda: io.StringIO("a\nb"), "a\nb"),
    ],
)
def test_the_model_gets_any_result_as_text(make, text):
    runner = ToolRunner([(PAY, lambda to, amount: make())])
    assert contents(runner.run(history(TO_MIA), thread="t1")) == [text]
    [again] = contents(runner.run(history(TO_MIA), thread="t1"))
    assert again.replace(" ", "").strip('"') == text.replace(" ", "").strip('"')


def test_an_argument_that_the_schema_forbids_is_for_the_agent_to_drop():
    runner, invented = ToolRunner([(PAY, lambda to, amount: "Paid")]), TO_MIA | {"currency": "USD"}
    said = history(invented)
    for _ in range(4):
        step = runner.run(said, thread="t1")
        assert step.pause is None
        assert "currency: the tool takes no such argument. Drop it." in contents(step)[0]
        said += [*step.messages, history(invented)[1]]
    assert contents(runner.run([*said[:-1], history(TO_MIA)[1]], thread="t1")) == ["Paid"]
    assert "goes to the user" not in Gate().check(SAID, PAY, invented).note
