import asyncio

import pytest
from mcp import Client, types
from mcp.server import MCPServer

from askgate.integrations.mcp import GatedClient, PausedTurn

ORDERS = [{"order_id": "W-4471", "item": "desk lamp"}, {"order_id": "W-9032", "item": "kettle"}]


@pytest.mark.parametrize("is_whole_result", [True, False])
@pytest.mark.parametrize(("order_id", "runs"), [("W-9032", True), ("W-4471", False), ("W-9033", False)])
def test_a_list_that_comes_as_several_blocks_grounds_its_ids(is_whole_result, order_id, runs):
    server, cancelled = MCPServer("shop", log_level="CRITICAL"), []

    @server.tool(annotations=types.ToolAnnotations(read_only_hint=True), structured_output=False)
    def list_orders() -> list[dict]:
        return ORDERS

    @server.tool()
    def cancel_order(order_id: str) -> None:
        cancelled.append(order_id)

    async def story():
        messages = [{"role": "user", "content": "Cancel my kettle order"}]
        async with Client(server) as client:
            gated = GatedClient(client)
            listed = await gated.call_tool(messages, "list_orders")
            assert not isinstance(listed, PausedTurn) and len(listed.content) == len(ORDERS)
            call = {"id": "c1", "type": "function", "function": {"name": "list_orders", "arguments": "{}"}}
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            content = listed if is_whole_result else listed.content
            messages.append({"role": "tool", "tool_call_id": "c1", "content": content})
            await gated.call_tool(messages, "cancel_order", {"order_id": order_id})

    asyncio.run(story())
    assert cancelled == ([order_id] if runs else [])
