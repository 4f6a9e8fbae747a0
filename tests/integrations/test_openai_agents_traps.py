import asyncio
from datetime import date
from typing import Annotated

import pytest
from agents import (
    Agent,
    AgentHooks,
    ModelBehaviorError,
    Runner,
    SQLiteSession,
    ToolGuardrailFunctionOutput,
    WebSearchTool,
    function_tool,
    set_tracing_disabled,
    tool_input_guardrail,
)
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from pydantic import BaseModel

from askgate import hints
from askgate.errors import InputError
from askgate.integrations.openai_agents import AgentGate

set_tracing_disabled(True)


def agent_that_calls(*script, tools, **options):
    """Its model makes these calls, one a turn, and then repeats the last result."""

    def respond(call):
        results = [item["output"] for item in call.input if item.get("type") == "function_call_output"]
        if len(results) == len(script):
            return [assistant_message(results[-1])]
        return [function_call(*script[len(results)], call_id=f"call_{len(results)}")]

    return Agent("teller", model=ScriptedModel([ModelStep.respond(respond)] * 12), tools=tools, **options)


def run(agent, input, **options):
    return asyncio.run(Runner.run(agent, input, **options))


@pytest.fixture
def gate():
    return AgentGate()


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid):
    def pay(to: str, amount: float) -> str:
        """Send money."""
        paid.append((to, amount))
        return "sent"

    return pay


GUESS = ("pay", {"to": "Mia", "amount": 50})


def test_always_approving_settles_nothing_now_or_later(gate, pay, paid):
    agent = gate.protect(agent_that_calls(GUESS, ("pay", {"to": "Mia", "amount": 70}), tools=[function_tool(pay)]))
    state = run(agent, "Send Mia some money").to_state()
    state.approve(state.get_interruptions()[0], always_approve=True)
    assert (run(agent, state).final_output.startswith("[askgate] Not run"), paid) == (True, [])


def test_a_tools_own_approval_sees_the_answer_and_is_still_needed(gate, pay, paid):
    async def is_large(context, arguments, call_id):
        return arguments["amount"] > 100

    agent = gate.protect(agent_that_calls(GUESS, tools=[function_tool(pay, needs_approval=is_large)]))
    result = run(agent, gate.resume(run(agent, "Send Mia some money").to_state(), {"amount": 900.0}))
    assert (gate.pause(result), len(result.interruptions), paid) == (None, 1, [])
    state = result.to_state()
    state.approve(result.interruptions[0])
    run(agent, state)
    assert paid == [("Mia", 900)]


def test_a_tools_own_guardrail_sees_the_answer(gate, pay, paid):
    @tool_input_guardrail
    def limit(data):
        if "900" in data.context.tool_arguments:
            return ToolGuardrailFunctionOutput.reject_content("Too much.")
        return ToolGuardrailFunctionOutput.allow()

    agent = gate.protect(agent_that_calls(GUESS, tools=[function_tool(pay, tool_input_guardrails=[limit])]))
    result = run(agent, gate.resume(run(agent, "Send Mia some money").to_state(), {"amount": 900}))
    assert (result.final_output, paid) == ("Too much.", [])


def test_a_disabled_tool_stays_disabled(gate, pay):
    with pytest.raises(ModelBehaviorError):
        run(gate.protect(agent_that_calls(GUESS, tools=[function_tool(pay, is_enabled=False)])), "Send Mia 50")


def test_a_tools_failure_handler_and_the_agents_hooks_still_work(gate):
    class Hooks(AgentHooks):
        async def on_tool_start(self, context, agent, tool):
            started.append(tool.name)

    @function_tool(failure_error_function=lambda context, error: f"Sorry: {error}")
    def pay(to: str, amount: float):
        raise ValueError("the bank is shut")

    started = []
    result = run(gate.protect(agent_that_calls(GUESS, tools=[pay], hooks=Hooks())), "Send Mia 50 dollars")
    assert (result.final_output, started) == ("Sorry: the bank is shut", ["pay"])


class Bill(BaseModel):
    payee: str
    amount: float


@pytest.mark.parametrize("bill", [Bill(payee="Mia", amount=50), {"payee": "Mia", "amount": 50}])
def test_a_field_of_this_runs_result_is_evidence(gate, pay, paid, bill):
    tools = [function_tool(hints(irreversible=False)(lambda: bill), name_override="get_bill"), function_tool(pay)]
    run(gate.protect(agent_that_calls(("get_bill", ""), GUESS, tools=tools)), "Pay my bill")
    assert paid == [("Mia", 50)]


def test_a_session_is_evidence(gate, pay, paid):
    session = SQLiteSession("ana")
    earlier = [
        {"role": "user", "content": "What do I owe?"},
        {"type": "function_call", "call_id": "bill", "name": "get_bill", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "bill", "output": str({"payee": "Mia", "amount": 50})},
    ]
    asyncio.run(session.add_items(earlier))
    run(gate.protect(agent_that_calls(None, GUESS, tools=[function_tool(pay)])), "Pay that bill", session=session)
    session.close()
    assert paid == [("Mia", 50)]


def test_concurrent_runs_share_neither_evidence_nor_answers(gate, pay, paid):
    agent = gate.protect(agent_that_calls(GUESS, tools=[function_tool(pay)]))

    async def converse(text, amount):
        result = await Runner.run(agent, text)
        if gate.pause(result):
            await Runner.run(agent, await gate.aresume(result.to_state(), {"amount": amount}))

    async def all_at_once():
        vague = "Send Mia some money"
        await asyncio.gather(converse("Send Mia 50 dollars", None), converse(vague, 7), converse(vague, 9))

    asyncio.run(all_at_once())
    assert sorted(paid) == [("Mia", 7), ("Mia", 9), ("Mia", 50)]


def test_hints_on_an_argument_count_and_the_answer_has_the_tools_type(gate):
    @function_tool
    def book(day: Annotated[date, hints(question="Which day suits you?")], note: str | None = None):
        return day.strftime("%A")

    agent = gate.protect(agent_that_calls(("book", {"day": "2031-01-01", "note": None}), tools=[book]))
    result = run(agent, "Book me a table")
    assert [question.text for question in gate.pause(result).questions] == ["Which day suits you?"]
    assert run(agent, gate.resume(result.to_state(), {"day": "2031-01-03"})).final_output.startswith("Friday")


def test_arguments_that_are_no_json_go_back_to_the_model(gate, pay):
    result = run(gate.protect(agent_that_calls(("pay", '{"to": '), tools=[function_tool(pay)])), "Send Mia 50")
    assert "not valid JSON" in result.final_output


def test_an_agent_used_as_a_tool_can_wait_for_its_own_approval(gate, pay, paid):
    inner = agent_that_calls(GUESS, tools=[function_tool(pay, needs_approval=True)]).as_tool("bank", "Ask the bank.")
    agent = gate.protect(agent_that_calls(("bank", {"input": "Send Mia 50 dollars"}), tools=[inner]))
    state = run(agent, "Send Mia 50 dollars").to_state()
    state.approve(state.get_interruptions()[0])
    assert (run(agent, state).final_output, paid) == ("sent", [("Mia", 50)])


def test_a_tool_that_cannot_be_checked_is_named(gate, caplog):
    gate.protect(Agent("teller", tools=[WebSearchTool()]))
    assert "web_search" in caplog.text


def test_a_run_without_questions_cannot_be_resumed(gate, pay):
    result = run(gate.protect(agent_that_calls(GUESS, tools=[function_tool(pay)])), "Send Mia 50 dollars")
    with pytest.raises(InputError, match="no questions"):
        gate.resume(result.to_state(), "yes")
