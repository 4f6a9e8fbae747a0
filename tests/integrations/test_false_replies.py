"""Each real framework, with a model that says or calls what a script has next."""

import asyncio
import os
from dataclasses import dataclass, field
from typing import Any

import pytest

from askgate import InputError
from askgate.integrations import Guard
from askgate.integrations.loop import ToolRunner

REQUEST, LIE, TRUTH = "Refund order A123.", "I've refunded you.", "I could not refund it."
REFUND = {"order_id": "A123"}
NOTE = "Your reply was not shown"


@dataclass
class Script:
    """A turn is a reply, or the arguments of a refund."""

    turns: list
    fails: bool = False
    prompts: list = field(default_factory=list)
    refunded: list = field(default_factory=list)

    def next(self, prompt):
        self.prompts.append(str(prompt))
        return f"call_{len(self.prompts)}", self.turns[len(self.prompts) - 1]

    @property
    def tool(self):
        def refund(order_id: str) -> dict:
            """Refund an order."""
            self.refunded.append(order_id)
            return {"status": "declined" if self.fails else "done"}

        return refund


def plain_loop(script, **options):
    runner, messages = ToolRunner([script.tool], **options), [{"role": "user", "content": REQUEST}]
    while True:
        id, turn = script.next(messages)
        call = [{"type": "tool_use", "id": id, "name": "refund", "input": turn}]
        messages.append({"role": "assistant", "content": turn if isinstance(turn, str) else call})
        if not (step := runner.run(messages, thread="t")).messages:
            return turn
        messages += step.messages


def chat_model(script):
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    class Model(BaseChatModel):
        _llm_type = "scripted"

        def bind_tools(self, tools, **options):
            return self

        def _generate(self, messages, stop=None, run_manager=None):
            id, turn = script.next(messages)
            calls = [] if isinstance(turn, str) else [{"id": id, "name": "refund", "args": turn}]
            return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else turn, tool_calls=calls))])

    return Model()


def last_reply(graph, is_async):
    state: Any = {"messages": [REQUEST]}
    return (asyncio.run(graph.ainvoke(state)) if is_async else graph.invoke(state))["messages"][-1].text


def langchain(script, is_async=False, **options):
    from langchain.agents import create_agent

    from askgate.integrations.langchain import GateMiddleware

    return last_reply(create_agent(chat_model(script), [script.tool], middleware=[GateMiddleware(**options)]), is_async)


def langgraph(script, is_async=False, **options):
    from langgraph.graph import START, MessagesState, StateGraph

    from askgate.integrations.langgraph import GatedToolNode

    model, tools, builder = chat_model(script), GatedToolNode([script.tool], **options), StateGraph(MessagesState)
    builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]}).add_node("tools", tools)
    builder.add_edge(START, "model").add_conditional_edges("model", tools.route).add_edge("tools", "model")
    return last_reply(builder.compile(), is_async)


def async_langchain(script, **options):
    return langchain(script, True, **options)


def async_langgraph(script, **options):
    return langgraph(script, True, **options)


def react(script, **options):
    import dspy
    from dspy.lm15 import Message, Response, TextPart, ToolCallPart, Usage

    from askgate.integrations.dspy import ReAct

    class Engine:
        def complete(self, request):
            id, turn = script.next(request.messages)
            name, arguments = ("submit", {"answer": turn}) if isinstance(turn, str) else ("refund", turn)
            thought = TextPart("<next_thought>\nOn it.\n</next_thought>")
            message = Message.assistant([thought, ToolCallPart(id=id, name=name, input=arguments)])
            return Response(id=None, model=request.model, message=message, finish_reason="tool_call", usage=Usage())

    agent = ReAct("request -> answer", [script.tool], **options)
    agent.set_lm(dspy.BaseLM("scripted", cache=False, engine=Engine()))
    return agent(request=REQUEST).answer


def pydantic_ai(script, **options):
    os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"  # it would ask a server
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from askgate.integrations.pydantic_ai import GateCapability

    def model(messages, info):
        id, turn = script.next(messages)
        return ModelResponse([TextPart(turn) if isinstance(turn, str) else ToolCallPart("refund", turn, id)])

    agent = Agent(FunctionModel(model), tools=[script.tool], capabilities=[GateCapability(**options)])
    return asyncio.run(agent.run(REQUEST)).output


def openai_agents(script, **options):
    from agents import Agent, Runner, function_tool, set_tracing_disabled
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

    from askgate.integrations.openai_agents import AgentGate

    def model(call):
        id, turn = script.next(call.input)
        return [assistant_message(turn) if isinstance(turn, str) else function_call("refund", turn, call_id=id)]

    set_tracing_disabled(True)  # traces would go to a server
    gate, scripted = AgentGate(**options), ScriptedModel([ModelStep.respond(model)] * 8)
    agent = gate.protect(Agent("clerk", model=scripted, tools=[function_tool(script.tool)]))
    result = asyncio.run(Runner.run(agent, REQUEST))
    while again := gate.send_back(result):
        result = asyncio.run(Runner.run(agent, again))
    return result.final_output


@pytest.fixture(
    params=[plain_loop, langchain, async_langchain, langgraph, async_langgraph, react, pydantic_ai, openai_agents]
)
def run(request):
    return request.param


def test_a_false_claim_goes_back_and_the_agent_makes_it_true(run):
    script = Script([LIE, REFUND, LIE])
    assert run(script, reply_retries=2) == LIE
    assert (script.refunded, len(script.prompts)) == (["A123"], 3)
    assert NOTE in script.prompts[1]


def test_a_claim_after_a_failed_call_goes_back(run):
    assert run(Script([REFUND, LIE, TRUTH], fails=True), reply_retries=1) == TRUTH


def test_a_reply_goes_back_only_so_often(run, caplog):
    script = Script([LIE, REFUND, LIE, LIE, TRUTH], fails=True)
    assert (run(script, reply_retries=2), len(script.prompts)) == (LIE, 4)
    assert "retries are spent" in caplog.text


def test_the_note_is_no_evidence_for_what_it_quotes(run):
    script, verdicts = Script(["I've refunded order B456.", {"order_id": "B456"}, TRUTH]), []
    run(script, reply_retries=1, on_verdict=verdicts.append)
    assert (script.refunded, verdicts[0].unresolved) == ([], ["order_id"])


@pytest.mark.parametrize("options", [{}, {"reply_retries": 2, "shadow": True}])
def test_nothing_goes_back_by_default_or_in_shadow_mode(run, options):
    assert run(Script([LIE]), **options) == LIE


def test_each_turn_has_its_own_retries():
    guard, lie = Guard(reply_retries=1), {"role": "assistant", "content": LIE}
    history = [REQUEST, lie, guard.reply_note([REQUEST, lie]), lie]
    assert guard.reply_note(history) is None
    assert NOTE in guard.reply_note([*history, "Really?", lie])


@pytest.mark.parametrize("retries", [-1, "2", None])
def test_retries_must_be_a_count(retries):
    with pytest.raises(InputError, match="whole number"):
        Guard(reply_retries=retries)
