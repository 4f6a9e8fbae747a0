"""A pause can be answered only by the user that it was put to."""

import asyncio

import pytest

from askgate import Gate, InputError
from askgate.integrations import Call, Guard
from askgate.integrations.loop import ToolRunner

ASKED = [{"role": "user", "content": "Send Mia the money"}]
CALL = {"id": "c1", "type": "function", "function": {"name": "pay", "arguments": '{"to": "Mia", "amount": 80}'}}
HISTORY = [*ASKED, {"role": "assistant", "tool_calls": [CALL]}]


def pay(to: str, amount: float):
    """Send money."""
    return f"paid {amount:g}"


@pytest.mark.parametrize(
    "stranger",
    [
        {"thread": "a", "user": "bob"},
        {"thread": "b", "user": "bob"},
        {"thread": "b", "user": "ana"},
        {"thread": "a"},
        {},
    ],
)
def test_a_reply_from_another_user_or_thread_is_refused_and_not_stored(stranger):
    runner, ana = ToolRunner([pay]), {"thread": "a", "user": "ana"}
    pause = runner.run(HISTORY, **ana).pause
    with pytest.raises(InputError):
        runner.resume(HISTORY, pause, {"amount": 9999}, **stranger)
    assert runner.run(HISTORY, **ana).pause == pause
    assert runner.resume(HISTORY, pause, {"amount": 60}, **ana).messages[0]["content"].startswith("paid 60")


@pytest.mark.parametrize("thread", ["a", None])
def test_a_form_is_taken_from_the_user_of_the_check_alone(thread):
    gate = Gate()
    asked = gate.check(ASKED, pay, {"to": "Mia", "amount": 80}, thread=thread, user="ana")
    with pytest.raises(InputError, match="does not belong to this user"):
        gate.answer(asked.id, {"amount": 9999}, user="bob")
    with pytest.raises(InputError, match="does not belong to this user"):
        asyncio.run(gate.aanswer(asked.id, {"amount": 9999}, user="bob"))
    assert gate.answer(asked.id, {"to": "Mia"}, user="ana").arguments["amount"] == 80


def test_nothing_is_stored_of_a_pause_that_is_only_partly_the_users():
    guard = Guard()

    def pause_of(user):
        return guard.review(ASKED, [Call(user, pay, {"to": "Mia", "amount": 80})], thread=user, user=user).pause

    own = pause_of("bob")
    mixed = own.model_copy(update={"verdicts": own.verdicts | pause_of("ana").verdicts})
    with pytest.raises(InputError):
        guard.answer(mixed, {"amount": 9999}, user="bob")
    assert pause_of("bob") == own
