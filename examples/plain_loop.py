"""A hand-written loop over OpenAI's chat messages. The model invents an amount, so the user is asked for it."""

import json

from askgate.integrations.loop import ToolRunner


def send_money(to: str, amount: float) -> dict:
    """Send money to a saved contact."""
    return {"sent": amount, "to": to}


def model(messages: list[dict]) -> dict:
    """Stands in for `client.chat.completions.create(...).choices[0].message`."""
    if messages[-1]["role"] == "tool":
        return {"role": "assistant", "content": "The money is on its way."}
    function = {"name": "send_money", "arguments": json.dumps({"to": "Mia", "amount": 50})}
    return {"role": "assistant", "tool_calls": [{"id": "call_1", "type": "function", "function": function}]}


runner = ToolRunner([send_money], on_verdict=lambda verdict: print("verdict:", verdict.action))
messages = [{"role": "user", "content": "Send Mia some money"}]

while (message := model(messages)).get("tool_calls"):
    messages.append(message)
    step = runner.run(messages, thread="chat-1")
    while step.pause:
        reply = "60"  # an application shows the pause, and waits for this
        print(f"question: {step.pause}\nuser: {reply}")
        step = runner.resume(messages, step.pause, reply, thread="chat-1")
    messages += step.messages
    print("tool:", messages[-1]["content"])

print("agent:", message["content"])
