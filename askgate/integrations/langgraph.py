"""A node for a hand-built LangGraph graph."""

from collections.abc import Callable, Sequence
from secrets import token_hex
from typing import Any, Literal

from askgate.api import Gate
from askgate.integrations.extras import needing
from askgate.integrations.guard import Ask, Context, Guard, OnVerdict
from askgate.modules.jobs import Steps, acomplete, complete

with needing("langchain"):
    from langchain_core.messages import HumanMessage
    from langchain_core.runnables import RunnableConfig
    from langchain_core.runnables.config import ensure_config, patch_config
    from langchain_core.tools import BaseTool
    from langgraph.prebuilt.tool_node import ToolCallRequest, ToolNode

    from askgate.integrations.graphs.guard import GraphGuard, Handler, History
    from askgate.integrations.graphs.interrupts import reply_to

__all__ = ["GatedToolNode", "reply_to"]

_DECISIONS = "__askgate_decisions"


class GatedToolNode(ToolNode):
    """A `ToolNode` that checks a turn's calls, and interrupts the graph once for all their questions.

    Args:
        tools: as for `ToolNode`, which also gets `options`, such as `handle_tool_errors`.
        gate: by default `Gate()`. With a persistent checkpointer, give it a `store`.
        shadow: check and record every call, but run it as the agent proposed it.
        on_verdict: is given each new verdict.
        context: keywords of `Gate.check`, or a function of the `Runtime` that gives them. The thread is `thread_id`.
        ask: is given each `Pause` and returns the reply, in place of an interrupt.
        system_prompt: the model's, if it is not among the state's messages.
        reply_retries: how often in a turn a reply that claims what no call bears out is sent back to the agent.
            It needs `route` in place of `tools_condition`.
    """

    def __init__(
        self,
        tools: Sequence[BaseTool | Callable[..., Any]],
        gate: Gate | None = None,
        *,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        context: Context = None,
        ask: Ask | None = None,
        system_prompt: str | None = None,
        reply_retries: int = 0,
        **options: Any,
    ) -> None:
        super().__init__(
            tools,
            wrap_tool_call=lambda request, handler: complete(self._running(request, handler)),
            awrap_tool_call=lambda request, handler: acomplete(self._running(request, handler)),
            **options,
        )
        guard = Guard(gate, shadow=shadow, on_verdict=on_verdict, reply_retries=reply_retries)
        guard.match_hints(self.tools_by_name.values())
        self._guard = GraphGuard(guard, context, ask, self._messages_key)
        self._system_prompt = system_prompt

    def remember(self, state: Any) -> None:
        """Keep the state's messages as evidence. Call it in a node that is about to summarise or remove some."""
        complete(self._guard.cached(self._history(state)))

    def route(self, state: Any) -> Literal["tools", "__end__"]:
        """As `tools_condition`, except that a reply which must go back to the model comes to this node too."""
        messages = self._history(state).messages
        is_due = getattr(messages[-1], "tool_calls", None) or self._guard.guard.reply_note(messages)
        return "tools" if is_due else "__end__"

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        if update := complete(self._sending_back(input, ensure_config(config))):
            return update
        return super().invoke(input, complete(self._deciding(input, ensure_config(config))), **kwargs)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        if update := await acomplete(self._sending_back(input, ensure_config(config))):
            return update
        return await super().ainvoke(input, await acomplete(self._deciding(input, ensure_config(config))), **kwargs)

    def _sending_back(self, input: Any, config: RunnableConfig) -> Steps[Any]:
        """The state's update for a reply with a false claim, or None."""
        if not self._guard.guard.checks_replies or self._parse_input(input)[0]:
            return None
        note = yield from self._guard.checking_reply(self._history(self._extract_state(input, config)).messages)
        if note is None:
            return None
        return [HumanMessage(note)] if isinstance(input, list) else {self._messages_key: [HumanMessage(note)]}

    def _deciding(self, input: Any, config: RunnableConfig) -> Steps[RunnableConfig]:
        calls, _ = self._parse_input(input)
        history = self._history(self._extract_state(input, config))
        decisions = yield from self._guard.deciding(history, calls, self.tools_by_name)
        return patch_config(config, configurable={_DECISIONS: decisions})

    def _running(self, request: ToolCallRequest, handler: Handler) -> Steps[Any]:
        decision = request.runtime.config["configurable"][_DECISIONS].get(request.tool_call["id"] or "")
        return self._guard.running(decision, request, handler)

    def _history(self, state: Any) -> History:
        if not isinstance(state, list):
            state = state[self._messages_key] if isinstance(state, dict) else getattr(state, self._messages_key)
        return History(self._system_prompt, state, token_hex(16), self._guard.served(self.tools_by_name.values()))
