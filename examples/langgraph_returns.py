"""A shop's returns assistant as a hand-built graph, with a policy, an order lookup and a summarised history.

The customer's first words are summarised away, and still count. The summary claims that the package is unopened, which
nobody said, so the gate asks.

Needs: pip install ".[langchain]"
"""

from pathlib import Path

from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.prebuilt import tools_condition
from langgraph.types import Command

from askgate import Gate, Lookup
from askgate.integrations.langgraph import GatedToolNode, reply_to

POLICY = Path(__file__).resolve().parent.parent / "data" / "policies" / "returns.yaml"
ORDERS = {("ana", "A-1042"): {"received_on": "2026-10-12", "item_type": "regular"}}


def get_order(order_id: str, user: str) -> dict | None:
    print(f"lookup: order {order_id}")
    return ORDERS.get((user, order_id))


def request_return(order_id: str) -> str:
    """Ask the shop to take an order back."""
    print(f"tool: return requested for {order_id}")
    return "Requested. Staff will review it."


call = {"id": "call_1", "name": "request_return", "args": {"order_id": "A-1042"}}
script = ["Do you have proof of purchase?", AIMessage("", tool_calls=[call]), "Staff will review your request."]
model = GenericFakeChatModel(messages=iter(script))
summariser = GenericFakeChatModel(messages=iter(["The customer wants to return an unopened mug."]))

tools = GatedToolNode(
    [request_return],
    Gate(policy=POLICY, lookups=[Lookup(get_order, provides=["received_on", "item_type"])]),
    context={"user": "ana", "scope": {"store": "campus"}, "now": "2026-10-15"},
    on_verdict=lambda verdict: print("verdict:", verdict.action),
)


def summarise(state: MessagesState) -> dict:
    *older, last = state["messages"]
    if not older:
        return {}
    tools.remember(state)
    summary = HumanMessage(summariser.invoke(older).text, additional_kwargs={"lc_source": "summarization"})
    print(f"summary, in place of {len(older)} messages: {summary.text}")
    return {"messages": [RemoveMessage(id=REMOVE_ALL_MESSAGES), summary, last]}


def assistant(state: MessagesState) -> dict:
    reply = model.invoke(state["messages"])
    if reply.text:
        print("agent:", reply.text)
    return {"messages": [reply]}


builder = StateGraph(MessagesState).add_sequence([summarise, assistant]).add_node("tools", tools)
builder.add_edge(START, "summarise").add_conditional_edges("assistant", tools_condition).add_edge("tools", "assistant")
graph = builder.compile(checkpointer=InMemorySaver())
config = {"configurable": {"thread_id": "return-1"}}

for words in ("I want to return order A-1042. The mug is like new, with no defect.", "I have the order screenshot."):
    print("user:", words)
    result = graph.invoke({"messages": [words]}, config)

pause = result["__interrupt__"][0].value
for question in pause["questions"]:
    print("gate:", question["text"])
print("user: no")
graph.invoke(Command(resume=reply_to(pause, {"opened": "no"})), config)
