"""A host with no elicitation callback, and a real server over stdio. Run as a program, this file is that server."""

import atexit
import json
import sys
from contextlib import ExitStack
from functools import cache, partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.server import MCPServer
from stage import THREAD, USER, tools_logging_to

from askgate.inputs.hints import HINTS_ATTRIBUTE, HINTS_KEY
from askgate.integrations import Call
from askgate.integrations.mcp import GatedClient, PausedTurn


def serve():
    server = MCPServer("bank", log_level="CRITICAL")

    @server.tool()
    async def log_to(path: str) -> None:
        for tool in tools_logging_to(path):
            if tool.__name__ in [each.name for each in await server.list_tools()]:
                server.remove_tool(tool.__name__)
            server.add_tool(tool, meta={HINTS_KEY: getattr(tool, HINTS_ATTRIBUTE, {})})

    server.run("stdio")


@cache
def connection():
    """One server for all the stories, since it takes seconds to start."""
    stack = ExitStack()
    atexit.register(stack.close)
    portal = stack.enter_context(start_blocking_portal())
    client = Client(StdioServerParameters(command=sys.executable, args=[__file__]))
    return portal, stack.enter_context(portal.wrap_async_context_manager(client))


class Driver:
    modes = ("async",)
    cannot = {}  # noqa: RUF012

    def __init__(self, stage, mode):
        self.stage, self.messages = stage, []
        self.portal, self.client = connection()
        self.portal.call(self.client.call_tool, "log_to", {"path": str(stage.folder / "runs.jsonl")})
        self.restart()

    def restart(self):
        self.gated = GatedClient(
            self.client,
            self.stage.gate(),
            shadow=self.stage.shadow,
            on_verdict=lambda verdict: self.stage.actions.append(verdict.action),
            context={"thread": THREAD, "user": USER},
        )

    def say(self, text, summary=None):
        self.messages += [{"role": "summary", "content": summary}] if summary else []
        self.messages.append({"role": "user", "content": text})
        return self._next_turn()

    def resume(self, reply):
        saved = json.loads(self.saved)
        self.messages = saved["messages"]
        return self._take(self.portal.call(self.gated.resume, self.messages, saved["pause"], reply))

    resume_again = resume

    def edit(self, call_id, arguments):
        saved = json.loads(self.saved)
        next(call for call in saved["pause"]["calls"] if call["id"] == call_id)["arguments"] = arguments
        self.saved = json.dumps(saved)

    def _next_turn(self):
        self.stage.seen = [message["content"] for message in self.messages if message["role"] == "tool"]
        calls = [Call(*call) for call in self.stage.turn(len(self.stage.seen))]
        if not calls:
            return None
        proposed = [{"id": call.id, "name": call.tool, "args": call.arguments} for call in calls]
        self.messages.append({"role": "assistant", "content": "", "tool_calls": proposed})
        return self._take(self.portal.call(partial(self.gated.call_tools, self.messages, calls)))

    def _take(self, results):
        if isinstance(results, PausedTurn):
            self.saved = json.dumps({"messages": self.messages, "pause": results.model_dump(mode="json")})
            return results
        for call, result in zip(self.messages[-1]["tool_calls"], results, strict=True):
            text = "\n".join(part.text for part in result.content)  # as many hosts do, it drops `is_error`
            self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})
        return self._next_turn()


if __name__ == "__main__":
    serve()
