"""Middleware for LangChain's `create_agent`."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from secrets import token_hex
from typing import Annotated, Any, NotRequired

from askgate.api import Gate
from askgate.inputs.tools import read_tool
from askgate.integrations.extras import needing
from askgate.integrations.guard import Ask, Context, Guard, OnVerdict
from askgate.integrations.turn import Decision
from askgate.modules.jobs import Job, Steps, acomplete, complete

with needing("langchain"):
    from langchain.agents.middleware import AgentMiddleware, AgentState, ExtendedModelResponse, ModelRequest
    from langchain.agents.middleware.types import PrivateStateAttr
    from langchain_core.messages import AIMessage, HumanMessage, ToolCall, ToolMessage
    from langchain_core.tools import BaseTool
    from langgraph.prebuilt.tool_node import ToolCallRequest
    from langgraph.runtime import Runtime
    from langgraph.types import Command

    from askgate.integrations.graphs.guard import GraphGuard, Handler, History
    from askgate.integrations.graphs.interrupts import reply_to

__all__ = ["GateMiddleware", "reply_to"]


class _State(AgentState[Any]):
    # What one hook sees and a later one needs: the system prompt, the called tools' schemas, and the decisions.
    askgate: NotRequired[Annotated[dict[str, Any], PrivateStateAttr]]


class GateMiddleware(AgentMiddleware[_State, Any, Any]):
    """Checks each turn's tool calls, and interrupts the agent once for all their questions.

    Args:
        gate: by default `Gate()`. With a persistent checkpointer, give it a `store`.
        shadow: check and record every call, but run it as the agent proposed it.
        on_verdict: is given each new verdict.
        context: keywords of `Gate.check`, or a function of the `Runtime` that gives them. The thread is `thread_id`.
        ask: is given each `Pause` and returns the reply, in place of an interrupt.
        reply_retries: how often in a turn a reply that claims what no call bears out is sent back to the agent.
    """

    state_schema = _State

    def __init__(
        self,
        gate: Gate | None = None,
        *,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        context: Context = None,
        ask: Ask | None = None,
        reply_retries: int = 0,
    ) -> None:
        guard = Guard(gate, shadow=shadow, on_verdict=on_verdict, reply_retries=reply_retries)
        self._guard = GraphGuard(guard, context, ask)

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return complete(self._starting(state))

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return await acomplete(self._starting(state))

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[[Any], Any]) -> ExtendedModelResponse[Any]:
        return complete(self._prompting(request, handler))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[Any], Awaitable[Any]]
    ) -> ExtendedModelResponse[Any]:
        return await acomplete(self._prompting(request, handler))

    def after_model(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return complete(self._deciding(state))

    async def aafter_model(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any]:
        return await acomplete(self._deciding(state))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> Any:
        return complete(self._running(request, handler))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> Any:
        return await acomplete(self._running(request, handler))

    def _starting(self, state: _State) -> Steps[dict[str, Any]]:
        """Runs ahead of every `before_model`, so no summary can take the user's new words away first."""
        history = _history(state)
        yield from self._guard.cached(history)
        return {"askgate": {"thread": history.spare_thread, "system": history.system_prompt, "served": history.served}}

    def _prompting(
        self, request: ModelRequest[Any], handler: Callable[[Any], Any]
    ) -> Steps[ExtendedModelResponse[Any]]:
        prompt = str(request.system_message.text) if request.system_message else None
        before = _history(request.state)
        self._guard.guard.match_hints(tool for tool in request.tools if isinstance(tool, BaseTool))
        history = replace(before, system_prompt=prompt, served={**before.served, **self._guard.served(request.tools)})
        if prompt and not before.system_prompt:
            # Alone, because a first prompt that arrives while older messages are gone is taken for their summary.
            yield from self._guard.cached(replace(history, messages=[]))
        yield from self._guard.cached(history)
        response, sent = yield from self._responding(request, handler)
        called = {call["name"] for call in _unanswered(response.result)}
        offered = (tool for tool in request.tools if isinstance(tool, BaseTool) and tool.name in called)
        read = (self._guard.guard.readable(partial(_definition, served=history.served), tool) for tool in offered)
        tools = [tool for tool in read if isinstance(tool, dict)]  # any other is met again as its call runs
        seen = {"thread": history.spare_thread, "system": prompt, "tools": tools, "served": history.served}
        return ExtendedModelResponse(response, Command(update={"askgate": seen | {"sent_back": sent}}))

    def _responding(self, request: ModelRequest[Any], handler: Callable[[Any], Any]) -> Steps[tuple[Any, int]]:
        """The model's response, and the turn's count of replies sent back. Those never enter the state."""
        state: Any = request.state
        sent = state.get("askgate", {}).get("sent_back", 0)
        while True:
            response = yield Job(partial(handler, request), partial(handler, request))
            note = yield from self._guard.checking_reply([*state["messages"], *response.result], sent)
            if note is None:
                return response, sent
            request = request.override(messages=[*request.messages, *response.result, HumanMessage(note)])
            sent += 1

    def _deciding(self, state: _State) -> Steps[dict[str, Any]]:
        seen, calls = state.get("askgate", {}), _unanswered(state["messages"])
        tools = {tool["name"]: tool for tool in seen.get("tools", ())}
        decisions = yield from self._guard.deciding(_history(state), calls, tools)
        kept = {_key(call): decisions[id].model_dump() for call in calls if (id := call["id"] or "") in decisions}
        return {"askgate": seen | {"decisions": kept}}

    def _running(self, request: ToolCallRequest, handler: Handler) -> Steps[Any]:
        call = request.tool_call
        kept = request.state.get("askgate", {}).get("decisions", {}).get(_key(call))
        decision = Decision.model_validate(kept) if kept else None
        if not (decision and decision.is_for(call["args"])):  # other middleware has edited the call, or made it
            tools = {call["name"]: request.tool} if request.tool else {}
            decision = (yield from self._guard.deciding(_history(request.state), [call], tools)).get(call["id"] or "")
        return (yield from self._guard.running(decision, request, handler))


def _history(state: Any) -> History:
    seen = state.get("askgate", {})
    return History(seen.get("system"), state["messages"], seen.get("thread") or token_hex(16), seen.get("served", {}))


def _unanswered(messages: list[Any]) -> list[ToolCall]:
    answered = set()
    for message in reversed(messages):
        if isinstance(message, AIMessage):
            return [call for call in message.tool_calls if call["id"] not in answered]
        if isinstance(message, ToolMessage):
            answered.add(message.tool_call_id)
    return []


def _definition(tool: BaseTool, served: Mapping[str, bool]) -> dict[str, Any]:
    """As JSON data, which a checkpoint can keep."""
    read = read_tool(tool)
    return replace(read, asks_user=served.get(tool.name, read.asks_user)).as_definition()


def _key(call: ToolCall) -> str:
    return f"{call['name']} {call['id']}"
