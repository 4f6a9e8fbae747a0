"""An MCP client whose calls pass the gate, with its questions as an elicitation form. Needs the mcp extra.

It starts this same file as its server, over stdio.
"""

import asyncio
import sys

from mcp import Client, StdioServerParameters
from mcp.server import MCPServer
from mcp.types import ElicitResult

from askgate.integrations.mcp import GatedClient

server = MCPServer("bank", log_level="WARNING")


@server.tool()
def send_money(to: str, amount: float) -> str:
    """Send money to a saved contact."""
    return f"Sent {amount:g} dollars to {to}."


def scripted_model(messages):
    """Stands in for a language model, and makes the amount up."""
    return "send_money", {"to": "Mia", "amount": 50}


async def show_form(context, params):
    """The host's ordinary elicitation callback. A real one draws `params.requested_schema`."""
    for name, field in params.requested_schema["properties"].items():
        print(f"form: {field['title']} [{name}: {field['type']}]")
    print("user: 60")
    return ElicitResult(action="accept", content={"amount": 60})


async def main():
    messages = [{"role": "user", "content": "Send Mia some money"}]
    bank = StdioServerParameters(command=sys.executable, args=[__file__, "serve"])
    async with Client(bank, elicitation_callback=show_form) as client:
        gated = GatedClient(client, on_verdict=lambda verdict: print("verdict:", verdict.action))
        name, arguments = scripted_model(messages)
        result = await gated.call_tool(messages, name, arguments, thread="chat-1")
    for part in result.content:
        print("result:", part.text)


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        server.run("stdio")
    else:
        asyncio.run(main())
