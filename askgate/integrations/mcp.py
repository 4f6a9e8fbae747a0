"""The gate in an MCP client. It cannot be in a server, which never sees the conversation."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from uuid import uuid4

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import ACTION_PATH
from askgate.inputs.fields import list_fields
from askgate.inputs.hints import HINTS_KEY
from askgate.inputs.host_hints import HintSource, read_host_hints
from askgate.inputs.messages import NOTE_MARK, Message, read_messages
from askgate.inputs.tools import read_arguments, read_tool
from askgate.integrations.elicitation import ElicitationForm
from askgate.integrations.extras import needing
from askgate.integrations.guard import Context, Guard, OnVerdict
from askgate.integrations.pause import Pause
from askgate.integrations.turn import Call, Decision, ToolFailed, as_data

with needing("mcp"):
    from mcp import Client, ClientSession, MCPError, types
    from mcp.client.context import ClientRequestContext

__all__ = ["GatedClient", "PausedTurn"]

_UNLISTED = "Not run: the server lists no tool of this name."
_FAILED = "The tool reported an error:"


class PausedTurn(Pause, frozen=True):
    """A pause, with what `GatedClient.resume` needs to go on."""

    thread: str
    calls: list[Call]


class GatedClient:
    """Calls a server's tools through a gate, and puts its questions to the client's own elicitation callback.

    Args:
        client: a connected `Client` or `ClientSession`.
        context: keywords of `Gate.check`, or a function of the messages that gives them.
        hints: as `Gate` takes them, or flat, such as `{"pay": {"confirm": True}}`. They are laid over the gate's.
        timeout: seconds to wait for a form. After that, the user has not answered.
    """

    def __init__(
        self,
        client: Client | ClientSession,
        gate: Gate | None = None,
        *,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        context: Context = None,
        hints: HintSource = None,
        timeout: float | None = None,
    ) -> None:
        if not isinstance(client, Client | ClientSession):
            raise InputError(f"client is a {type(client).__name__}. Pass an mcp.Client or an mcp.ClientSession.")
        self._client = client
        if hints and isinstance(gate, Gate | None):
            gate = (gate or Gate())._with_hints(read_host_hints(_nested(hints)))
        self._guard = Guard(gate, shadow=shadow, on_verdict=on_verdict)
        self._context = context
        self._timeout = timeout

    async def call_tool(
        self, messages: object, name: str, arguments: Any = None, *, call_id: str | None = None, **context: Any
    ) -> types.CallToolResult | PausedTurn:
        """`call_tools`, for one call."""
        call = Call(call_id or uuid4().hex, name, {} if arguments is None else arguments)
        results = await self.call_tools(messages, [call], **context)
        return results if isinstance(results, PausedTurn) else results[0]

    async def call_tools(
        self, messages: object, calls: Iterable[Call], **context: Any
    ) -> list[types.CallToolResult] | PausedTurn:
        """A result for each of a turn's calls, whose `tool` is a name; or, if no callback takes the form, a pause."""
        context = self._guard.keywords(context, None, **self._guard.keywords(self._context, messages))
        if context.get("thread") is None:
            context["thread"] = uuid4().hex  # one client may serve many users, so it is no name for a conversation
        calls = list(calls)
        if not all(isinstance(call, Call) and isinstance(call.tool, str) for call in calls):
            raise InputError('calls: give each as Call(id, name, arguments), such as Call("c1", "pay", {"to": "Mia"}).')
        if self._guard.shadow:
            with self._guard.tolerating("A turn could not be checked"):
                said, listed = await self._checkable(messages, calls)
                await self._guard.areview(said, listed.values(), **context)
            return [await self._run(call, Decision.as_proposed(call)) for call in calls]
        said, listed = await self._checkable(messages, calls)
        while (review := await self._guard.areview(said, listed.values(), **context)).pause:
            if not await self._elicit(review.pause, listed):
                waiting = [Call(call.id, call.tool, as_data(call.arguments)) for call in calls]
                return PausedTurn(**dict(review.pause), thread=context["thread"], calls=waiting)
        return [await self._run(call, review.decisions.get(call.id)) for call in calls]

    async def resume(
        self, messages: object, pause: PausedTurn | Mapping[str, Any], reply: object, **context: Any
    ) -> list[types.CallToolResult] | PausedTurn:
        """Go on with the user's reply: answers by question id, their words, or None if they gave none."""
        pause = PausedTurn.model_validate(pause)
        user = self._guard.keywords(context, None, **self._guard.keywords(self._context, messages)).get("user")
        await self._guard.aanswer(pause, reply, thread=context.get("thread") or pause.thread, user=user)
        return await self.call_tools(messages, pause.calls, **{**context, "thread": pause.thread})

    async def _checkable(self, messages: object, calls: list[Call]) -> tuple[list[Message], dict[str, Call]]:
        """The conversation, and the calls of tools that the server lists, each with its schema."""
        said = await asyncio.to_thread(read_messages, messages)
        if len({call.id for call in calls}) < len(calls):
            raise InputError("Two calls of one turn have the same id, so an answer could not tell them apart.")
        tools = await self._list_tools()
        said = [
            replace(each, asks_user=self._guard.lets_server_ask(each.answers.name))
            if each.answers and each.answers.name in tools
            else each
            for each in said
        ]
        listed = {call.id: Call(call.id, tools[call.tool], call.arguments) for call in calls if call.tool in tools}
        return said, listed

    @property
    def _session(self) -> ClientSession:
        return self._client.session if isinstance(self._client, Client) else self._client

    async def _list_tools(self) -> dict[object, dict[str, Any]]:
        """Afresh for each turn, since a server may change its tools."""
        tools: dict[object, dict[str, Any]] = {}
        cursor, seen = None, set[str | None]()
        while cursor not in seen:  # the last page's cursor is None, as the first request's was
            seen.add(cursor)
            page = await self._session.list_tools(params=types.PaginatedRequestParams(cursor=cursor))
            for tool in page.tools:
                hints = {"asks_user": self._guard.lets_server_ask(tool.name)}
                tools[tool.name] = tool.model_dump(by_alias=True) | {HINTS_KEY: hints}
            cursor = page.next_cursor
        self._guard.match_hints(tools.values())
        return tools

    async def _elicit(self, pause: Pause, calls: Mapping[str, Call]) -> bool:
        """Whether the host showed the form. What the user did with it is then stored."""
        fields = {
            (id, field.path): field
            for id in pause.verdicts
            for field in list_fields(
                self._guard.gate._hinted(read_tool(calls[id].tool)), read_arguments(calls[id].arguments)
            )
        }
        form = ElicitationForm(pause, fields)
        params = types.ElicitRequestFormParams(message=str(pause), requested_schema=form.schema)
        origin = ClientRequestContext(session=self._session, request_id=f"askgate-{uuid4().hex}")
        try:
            async with asyncio.timeout(self._timeout):
                result = await self._session.dispatch_input_request(origin, types.ElicitRequest(params=params))
        except TimeoutError:
            result = types.ElicitResult(action="cancel")
        if not isinstance(result, types.ElicitResult):
            return False
        if result.action == "decline":
            for verdict_id in pause.verdicts.values():
                await self._guard.gate.aanswer(verdict_id, {ACTION_PATH: False})
        else:
            await self._guard.aanswer(pause, form.read(result.content or {}) if result.action == "accept" else None)
        return True

    async def _run(self, call: Call, decision: Decision | None) -> types.CallToolResult:
        is_enforced = self._guard.enforces(str(call.tool))
        decision = decision if is_enforced else Decision.as_proposed(call)

        async def send(**arguments: Any) -> dict[str, Any]:
            result = await self._client.call_tool(str(call.tool), arguments)
            data = result.model_dump(mode="json", by_alias=True, exclude_unset=True)
            if result.is_error and is_enforced:
                raise ToolFailed(data)
            return data

        if decision is None:  # a server may well run a tool that it does not list
            return types.CallToolResult(content=[_note(_UNLISTED)], is_error=True)
        try:
            outcome = await self._guard.arun(decision, send)
        except MCPError as error:
            if error.code == types.INVALID_PARAMS and decision.irreversible and decision.verdict_id:
                await asyncio.to_thread(self._guard.gate.record, decision.verdict_id, happened=False)
            raise
        if not outcome.ran:
            return types.CallToolResult(content=[_note(outcome.note)], is_error=True)
        result = types.CallToolResult.model_validate(outcome.result)
        if result.is_error and is_enforced:  # marked in its text too, since OpenAI's tool messages have no flag for it
            result.content.insert(0, _note(_FAILED))
        if outcome.note:
            result.content.append(_note(outcome.note))
        return result


def _nested(hints: HintSource) -> HintSource:
    """The flat form has no "tools" around the names, though a server may call a tool that."""
    if not isinstance(hints, Mapping):
        return hints
    inner = hints.get("tools")
    is_nested = len(hints) == 1 and isinstance(inner, Mapping) and all(isinstance(v, Mapping) for v in inner.values())
    return hints if is_nested else {"tools": hints}


def _note(text: str) -> types.TextContent:
    return types.TextContent(text=NOTE_MARK + text)
