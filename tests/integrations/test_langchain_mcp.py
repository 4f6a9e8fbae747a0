import asyncio

import pytest
from fastmcp import Client, FastMCP
from langchain.agents import create_agent
from langchain.mcp import as_langchain_tool
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import tools_condition

from askgate import Gate
from askgate.inputs.tools import read_tool
from askgate.integrations.langchain import GateMiddleware
from askgate.integrations.langgraph import GatedToolNode

ANSWER = "Send Mia 500 dollars"


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def calling(name, **arguments):
    return AIMessage("", tool_calls=[{"id": name, "name": name, "args": arguments}])


async def served(paid, **pay_options):
    server = FastMCP("bank")

    @server.tool(annotations={"readOnlyHint": True}, meta={"x-askgate": {"asks_user": True}})
    def ask_user() -> str:
        return ANSWER

    @server.tool(**pay_options)
    def pay(to: str, amount: float) -> str:
        """Send money."""
        paid.append(amount)
        return "sent"

    async with Client(server) as client:
        return [await as_langchain_tool(tool, client) for tool in await client.list_tools()]


def with_middleware(model, tools, gate):
    return create_agent(model, tools, middleware=[GateMiddleware(gate)], checkpointer=InMemorySaver())


def with_node(model, tools, gate):
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", GatedToolNode(tools, gate))
    graph.set_entry_point("model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return graph.compile(checkpointer=InMemorySaver())


def payments(build, messages, script=(), gate=None, **pay_options):
    paid, model = [], Model(messages=iter([*script, calling("pay", to="Mia", amount=500), "Done."]))

    async def story():
        graph = build(model, await served(paid, **pay_options), gate)
        return await graph.ainvoke({"messages": messages}, {"configurable": {"thread_id": "t1"}})

    assert ("__interrupt__" in asyncio.run(story())) == (not paid)
    return paid


def test_a_servers_annotations_are_read():
    assert {tool.name: read_tool(tool).irreversible for tool in asyncio.run(served([]))} == {
        "ask_user": False,
        "pay": True,
    }


@pytest.mark.parametrize("build", [with_middleware, with_node])
def test_a_servers_confirm_hint_holds_the_call(build):
    assert payments(build, [HumanMessage(ANSWER)]) == [500]
    assert payments(build, [HumanMessage(ANSWER)], meta={"x-askgate": {"confirm": True}}) == []


@pytest.mark.parametrize("build", [with_middleware, with_node])
@pytest.mark.parametrize("is_in_history", [False, True])
@pytest.mark.parametrize("marked", [None, "ask_user", "ask_*"])
def test_a_servers_tool_asks_the_user_only_by_the_hosts_hint(build, is_in_history, marked):
    gate = Gate(hints={"tools": {marked: {"asks_user": True}}} if marked else None)
    messages, script = [HumanMessage("Send Mia some money")], [calling("ask_user")]
    if is_in_history:
        messages += [script.pop(), ToolMessage(ANSWER, tool_call_id="ask_user", name="ask_user")]
    assert payments(build, messages, script, gate) == ([500] if marked else [])
