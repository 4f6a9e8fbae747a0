"""A failure is never journalled as a result, in whatever form a framework reports it."""

import asyncio

import pytest
from agents import Agent, Runner, function_tool, set_tracing_disabled, tool_namespace
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import StructuredTool, ToolException
from langgraph.graph import START, MessagesState, StateGraph
from mcp import Client
from mcp.server import MCPServer

from askgate import Gate, OutcomeUnknown
from askgate.integrations import Call, Guard
from askgate.integrations.langgraph import GatedToolNode
from askgate.integrations.mcp import GatedClient
from askgate.integrations.openai_agents import AgentGate

set_tracing_disabled(True)


def pay(to: str, amount: float) -> str:
    """Send money."""
    raise ToolException("The bank did not answer.")


def run_sql(query: str) -> str:
    """Run an SQL statement."""
    raise ToolException("The database did not answer.")


PAYMENT = ("Send Mia 60 dollars", pay, {"to": "Mia", "amount": 60})
READ = ("How many users are there?", run_sql, {"query": "SELECT count(*) FROM users"})


def in_openai_agents(said, function, arguments, **options):
    model = ScriptedModel([[function_call(function.__name__, arguments, call_id="1")], [assistant_message("Sorry.")]])
    agent = AgentGate(**options).protect(Agent("teller", model=model, tools=[function_tool(function)]))
    assert asyncio.run(Runner.run(agent, said)).final_output == "Sorry."


def in_mcp(said, function, arguments, **options):
    server = MCPServer("bank", log_level="CRITICAL")
    server.tool()(function)

    async def story():
        async with Client(server) as client:
            return await GatedClient(client, **options).call_tool(said, function.__name__, arguments)

    assert asyncio.run(story()).is_error


def in_langgraph(said, function, arguments, **options):
    node = GatedToolNode([StructuredTool.from_function(function, handle_tool_error=True)], **options)
    graph = StateGraph(MessagesState).add_node("tools", node).add_edge(START, "tools").compile()
    call = AIMessage("", tool_calls=[{"id": "1", "name": function.__name__, "args": arguments}])
    state = asyncio.run(graph.ainvoke({"messages": [HumanMessage(said), call]}, {"configurable": {"thread_id": "t"}}))
    assert "did not answer" in state["messages"][-1].content


def in_a_guard(said, function, arguments, **options):
    guard = Guard(**options)
    with pytest.raises(ToolException):
        guard.run(guard.review(said, [Call("1", function, arguments)], thread="t").decisions["1"], function)


@pytest.fixture(params=[in_openai_agents, in_mcp, in_langgraph, in_a_guard])
def fail(request):
    def fail(*story):
        gate, verdicts = Gate(), []
        request.param(*story, gate=gate, on_verdict=verdicts.append)
        return gate, verdicts[-1].id

    return fail


def test_a_failed_payment_has_an_unknown_outcome_until_it_is_recorded(fail):
    gate, verdict_id = fail(*PAYMENT)
    with pytest.raises(OutcomeUnknown):
        gate.run(verdict_id, pay)
    gate.record(verdict_id, happened=False)
    assert gate.run(verdict_id, lambda to, amount: "sent") == "sent"


def test_a_failed_read_through_an_irreversible_tool_can_be_tried_again(fail):
    gate, verdict_id = fail(*READ)
    assert gate.run(verdict_id, lambda query: 7) == 7


def test_a_namesake_in_another_namespace_is_no_repeat():
    deleted = []

    def tool_in(namespace):
        def delete_user(user_id: str):
            """Delete a user."""
            deleted.append(namespace)

        return tool_namespace(name=namespace, description=namespace, tools=[function_tool(delete_user)])

    tools = [*tool_in("crm"), *tool_in("billing")]
    turns = [
        [function_call("delete_user", {"user_id": "U-17"}, call_id=str(number), namespace=namespace)]
        for number, namespace in enumerate(["crm", "billing", "crm"])
    ]
    gate = AgentGate()
    agent = gate.protect(Agent("admin", model=ScriptedModel([*turns, [assistant_message("Done.")]]), tools=tools))
    result = asyncio.run(Runner.run(agent, "Delete user U-17 from the CRM and from billing"))
    assert (deleted, gate.pause(result) is not None) == (["crm", "billing"], True)
