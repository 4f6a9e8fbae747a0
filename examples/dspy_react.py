"""dspy.ReAct with a gate. The model invents an amount, so the agent pauses, and resumes with the user's answer."""

import dspy
from dspy.utils import DummyLM

from askgate.integrations.dspy import ReAct


def send_money(to: str, amount: float) -> dict:
    """Send money to a saved contact."""
    return {"sent": amount, "to": to}


def calling(tool: str, **arguments: object) -> dict:
    return {"next_thought": f"I will call {tool}.", "tool_calls": {"tool_calls": [{"name": tool, "args": arguments}]}}


script = [calling("send_money", to="Mia", amount=50), calling("submit", answer="The money is on its way.")]
dspy.configure(lm=DummyLM(script))

agent = ReAct("request -> answer", [send_money], on_verdict=lambda verdict: print("verdict:", verdict.action))
result = agent(request="Send Mia some money")
while result.pause:
    reply = "60"  # an application shows the pause, and waits for this
    print(f"question: {result.pause}\nuser: {reply}")
    result = agent.resume(result.checkpoint, reply)

print("tool:", result.history.messages[0]["tool_calls"].tool_call_results.tool_call_results[0].value)
print("agent:", result.answer)
