"""An OpenAI Agents agent whose model invents an amount. Needs `pip install ".[openai-agents]"`, and no key."""

from agents import Agent, Runner, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from askgate.integrations.openai_agents import AgentGate

set_tracing_disabled(True)  # stay offline


@function_tool
def send_money(to: str, amount: float) -> str:
    """Send money to a saved contact."""
    print(f"tool: sent {amount:g} to {to}")
    return "Sent."


guess = function_call("send_money", {"to": "Mia", "amount": 50}, call_id="call_1")
model = ScriptedModel([[guess], [assistant_message("I have sent Mia the money.")]])

gate = AgentGate(on_verdict=lambda verdict: print("verdict:", verdict.action))
agent = gate.protect(Agent("Teller", model=model, tools=[send_money]))

result = Runner.run_sync(agent, "Send Mia some money")
while pause := gate.pause(result):
    print("question:", pause)
    state = gate.resume(result.to_state(), {"amount": 60})  # from your user
    result = Runner.run_sync(agent, state)
print("agent:", result.final_output)
