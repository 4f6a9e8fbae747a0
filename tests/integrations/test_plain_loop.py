import json
import subprocess
import sys

import pytest
from anthropic.types import Message, ToolUseBlock
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseFunctionToolCall, ResponseReasoningItem

from askgate import InputError
from askgate.integrations.loop import ToolRunner

ASKED = {"role": "user", "content": "Send Mia 60 dollars"}
ARGUMENTS = {"to": "Mia", "amount": 60}
BODY = {"name": "pay", "arguments": json.dumps(ARGUMENTS)}


def pay(to: str, amount: float):
    """Send money to a saved contact."""
    return f"Paid {amount}"


def using(*calls):
    blocks = [ToolUseBlock(type="tool_use", id=id, name=name, input=arguments) for id, name, arguments in calls]
    return Message.model_construct(role="assistant", type="message", content=blocks)


@pytest.mark.parametrize(
    ("turn", "result"),
    [
        (
            [ChatCompletionMessage(role="assistant", tool_calls=[{"id": "c", "type": "function", "function": BODY}])],
            {"role": "tool", "tool_call_id": "c", "content": "Paid 60"},
        ),
        (
            [
                ResponseFunctionToolCall(type="function_call", id="fc", call_id="c", **BODY),
                ResponseReasoningItem(type="reasoning", id="r", summary=[]),
            ],
            {"type": "function_call_output", "call_id": "c", "output": "Paid 60"},
        ),
        (
            [using(("c", "pay", ARGUMENTS))],
            {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": "c", "content": "Paid 60", "is_error": False}],
            },
        ),
    ],
    ids=["chat", "responses", "anthropic"],
)
def test_an_sdks_objects_are_answered_in_its_own_format_and_only_once(turn, result):
    runner = ToolRunner([pay], context={"thread": "t"})
    assert runner.run([ASKED, *turn]).messages == [result]
    assert runner.run([ASKED, *turn, result]).messages == []


def test_anthropics_results_share_one_message_and_what_did_not_run_is_an_error():
    turn = using(("a", "pay", ARGUMENTS), ("b", "shout", {}), ("c", "pay", {"to": "Zed", "amount": 7}))
    (message,) = ToolRunner([pay], ask=lambda pause: None).run([ASKED, turn], thread="t").messages
    assert [(block["tool_use_id"], block["is_error"]) for block in message["content"]] == [
        ("a", False),
        ("b", True),
        ("c", True),
    ]


def test_a_schema_comes_with_its_function_and_the_system_prompt_is_evidence():
    schema = {"name": "pay", "input_schema": {"properties": {"to": {}, "amount": {}}, "required": ["to", "amount"]}}
    runner = ToolRunner([(schema, lambda **arguments: arguments)])
    messages = [{"role": "user", "content": "Pay Mia the fee"}, using(("c", "pay", ARGUMENTS))]
    assert runner.run(messages, thread="without").pause
    assert runner.run(messages, thread="with", system="The fee amount is 60.").messages


def test_a_tool_that_raised_is_not_run_again():
    def pay(to: str, amount: float):
        raise ConnectionError

    runner, messages = ToolRunner([pay]), [ASKED, using(("c", "pay", ARGUMENTS))]
    with pytest.raises(ConnectionError):
        runner.run(messages, thread="t")
    assert "outcome is unknown" in runner.run(messages, thread="t").messages[0]["content"][0]["content"]


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: ToolRunner([pay]).run([ASKED]), "thread="),
        (lambda: ToolRunner([pay]).run(ASKED, thread="t"), "as a list"),
        (lambda: ToolRunner([pay]).run([{"type": "function_call", **BODY}], thread="t"), "lacks its id"),
        (lambda: ToolRunner([{"name": "pay", "parameters": {}}]), "has no function"),
        (lambda: ToolRunner([pay, pay]), "second tool"),
    ],
)
def test_a_slip_is_named_with_the_way_out(slip, advice):
    with pytest.raises(InputError, match=advice):
        slip()


def test_no_providers_sdk_is_imported():
    code = "import sys, askgate.integrations.loop; sys.exit(bool({'openai', 'anthropic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
