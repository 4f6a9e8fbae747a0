"""A LangChain agent whose model invents an amount. The gate asks for it, and then lets the call run.

Needs: pip install ".[langchain]"
"""

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from askgate.integrations.langchain import GateMiddleware, reply_to


def pay(to: str, amount: float) -> str:
    """Send money to a saved contact."""
    print(f"tool: sent {amount:g} dollars to {to}")
    return "Sent."


class ScriptedModel(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


guess = {"id": "call_1", "name": "pay", "args": {"to": "Mia", "amount": 50}}
model = ScriptedModel(messages=iter([AIMessage("", tool_calls=[guess]), "Mia has been paid."]))

gate = GateMiddleware(on_verdict=lambda verdict: print("verdict:", verdict.action))
agent = create_agent(model, [pay], middleware=[gate], checkpointer=InMemorySaver())

config = {"configurable": {"thread_id": "chat-1"}}
print("user: Send Mia some money")
pause = agent.invoke({"messages": ["Send Mia some money"]}, config)["__interrupt__"][0].value
print("gate:", pause["questions"][0]["text"])

print("user: 60")
result = agent.invoke(Command(resume=reply_to(pause, {"amount": 60})), config)
print("agent:", result["messages"][-1].text)
