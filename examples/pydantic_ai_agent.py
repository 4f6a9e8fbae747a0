"""A Pydantic AI agent whose model invents an amount. Needs `pip install ".[pydantic-ai]"`, and no key."""

import os

from pydantic_ai import Agent, DeferredToolRequests, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from askgate.integrations.pydantic_ai import GateCapability

os.environ["PYDANTIC_AI_NO_BANNER"] = os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"  # stay offline


def send_money(to: str, amount: float) -> str:
    """Send money to a saved contact."""
    print(f"tool: sent {amount:g} to {to}")
    return "Sent."


script = iter([ToolCallPart("send_money", {"to": "Mia", "amount": 50}), TextPart("I have sent Mia the money.")])
model = FunctionModel(lambda messages, info: ModelResponse([next(script)]))

gate = GateCapability(on_verdict=lambda verdict: print("verdict:", verdict.action))
agent = Agent(model, tools=[send_money], capabilities=[gate], output_type=[str, DeferredToolRequests])

result = agent.run_sync("Send Mia some money")
while pause := gate.pause(result.output):
    print("question:", pause)
    answers = gate.resume(result.output, {"amount": 60})  # from your user
    result = agent.run_sync(message_history=result.all_messages(), deferred_tool_results=answers)
print("agent:", result.output)
