"""A `Guard` inside a node of a running graph."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from langchain_core.messages import SystemMessage, ToolCall
from langchain_core.runnables.config import merge_configs, var_child_runnable_config
from langchain_core.tools import BaseTool
from langgraph._internal._constants import CONFIG_KEY_CHECKPOINTER, CONFIG_KEY_RESUMING
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_config
from langgraph.constants import TAG_NOSTREAM
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import get_runtime

from askgate.errors import AskgateError, UnknownVerdict
from askgate.inputs.messages import read_messages
from askgate.inputs.tools import read_tool
from askgate.inputs.vendor_tools import is_from_mcp
from askgate.integrations.graphs import results
from askgate.integrations.graphs.interrupts import until_settled
from askgate.integrations.guard import Ask, Context, Guard
from askgate.integrations.turn import Call, Decision, Review, ToolFailed
from askgate.modules.digests import digest
from askgate.modules.jobs import Steps, blocking, calling

Handler = Callable[[ToolCallRequest], Any]

_log = logging.getLogger("askgate")
_FORGOTTEN = (
    "Not run: the gate has no record of this call, which may have run already. Do not try it again; tell the user. "
    "To resume after a restart or on another worker, the application must give its Gate a store=."
)


@dataclass(frozen=True, slots=True)
class History:
    """`spare_thread` names the conversation where neither the graph nor the host does."""

    system_prompt: str | None
    messages: Sequence[Any]
    spare_thread: str
    served: Mapping[str, bool] = field(default_factory=dict)  # MCP servers' tools, and whether each asks the user

    @property
    def whole(self) -> list[Any]:
        prompt = [SystemMessage(self.system_prompt, id="askgate.system")] if self.system_prompt else []
        return [*prompt, *self.messages]

    def marked(self) -> list[Any]:
        """`whole`, in which the results of servers' tools say whether they are the user's answers."""
        if not self.served:
            return self.whole
        try:
            said = read_messages(self.whole)
        except AskgateError:  # the check raises it again, or logs it in shadow mode
            return self.whole
        return [replace(each, asks_user=self.served.get(each.answers.name)) if each.answers else each for each in said]


@dataclass(frozen=True, slots=True)
class GraphGuard:
    guard: Guard
    context: Context
    ask: Ask | None
    messages_key: str = "messages"

    def served(self, tools: Iterable[object]) -> dict[str, bool]:
        """The MCP servers' tools by name, and whether the host has marked each as one that asks the user."""
        return {tool.name: self._asks_user(tool) for tool in tools if isinstance(tool, BaseTool) and is_from_mcp(tool)}

    def _asks_user(self, tool: BaseTool) -> bool:
        try:
            return self.guard.lets_server_ask(tool.name, read_tool(tool).asks_user)
        except AskgateError:  # a faulty tool is reported when it is called
            return False

    def cached(self, history: History) -> Steps[None]:
        context = self._keywords(history)
        with self.guard.tolerating("Messages could not be recorded"):
            thread = yield from blocking(partial(self.guard.gate.thread, context["thread"], context.get("user")))
            yield from blocking(partial(thread.add, history.marked(), now=context.get("now")))

    def deciding(
        self, history: History, calls: Sequence[ToolCall], tools: Mapping[str, object]
    ) -> Steps[dict[str, Decision]]:
        """Pauses the graph until each call is settled. Calls of unknown tools are left to the framework."""
        known = [Call(call["id"] or "", tools[call["name"]], call["args"]) for call in calls if call["name"] in tools]
        if not known:
            return {}
        can_hold = any(self.guard.enforces(call["name"]) for call in calls if call["name"] in tools)
        try:
            with _unstreamed():
                return (yield from self._settling(history, known, can_hold)).decisions
        except UnknownVerdict:
            _log.warning(_FORGOTTEN)
            forgotten = partial(Decision, next="tell", note=_FORGOTTEN)
            return {call.id: forgotten(call_id=call.id, proposed=call.arguments) for call in known}

    def checking_reply(self, messages: Sequence[Any], sent: int | None = None) -> Steps[str | None]:
        """The note that sends the last message back, if it is a reply with a false claim."""
        if not self.guard.checks_replies:
            return None
        return (yield from blocking(partial(self.guard.reply_note, messages, sent=sent)))

    def running(self, decision: Decision | None, request: ToolCallRequest, handler: Handler) -> Steps[Any]:
        """`handler` may be async."""
        if decision is None or (decision.next == "run" and decision.verdict_id is None):
            return (yield calling(partial(handler, request)))
        call, responses = request.tool_call, []

        def keep(response: object) -> object:
            responses.append(response)
            if getattr(response, "status", None) == "error":
                raise ToolFailed(response)
            return results.packed(response)

        async def keep_awaited(response: Awaitable[object]) -> object:
            return keep(await response)

        def run(**arguments: Any) -> object:
            response = handler(request.override(tool_call={**call, "args": arguments}))
            return keep_awaited(response) if inspect.isawaitable(response) else keep(response)

        async def arun(**arguments: Any) -> object:  # with no thread in between, where a cancellation could strand it
            return keep(await handler(request.override(tool_call={**call, "args": arguments})))

        try:
            outcome = yield from self.guard.running(decision, arun if inspect.iscoroutinefunction(handler) else run)
        except UnknownVerdict:
            _log.warning(_FORGOTTEN)
            return results.held(call, _FORGOTTEN)
        except GraphInterrupt:
            # A tool that interrupts is written to be started again. `Guard` has reopened a reversible one.
            if decision.irreversible and decision.verdict_id:
                yield from blocking(partial(self.guard.gate.record, decision.verdict_id, happened=False))
            raise
        if not outcome.ran:
            return results.held(call, outcome.note)
        response = responses[0] if responses else results.unpacked(call, outcome.result)
        return results.with_note(response, call, outcome.marked_note, self.messages_key)

    def _settling(self, history: History, calls: list[Call], can_hold: bool) -> Steps[Review]:
        context = self._keywords(history)
        reviewing = partial(self.guard.reviewing, history.marked(), calls, self.ask, context)
        if not can_hold:
            return (yield from reviewing())
        thread = yield from blocking(partial(self.guard.gate.thread, context["thread"], context.get("user")))
        if self._may_have_forgotten() and not (yield from blocking(lambda: thread.verdicts)):
            raise UnknownVerdict("The graph's checkpoint has outlived the gate's store.")
        key = "askgate.pause." + digest(" ".join(call.id for call in calls))
        return (yield from until_settled(self.guard, reviewing, thread.state, key))

    def _may_have_forgotten(self) -> bool:
        """Whether this step goes on from a checkpoint that can outlive the process, while the journal cannot."""
        running = get_config()["configurable"]
        is_durable = not isinstance(running.get(CONFIG_KEY_CHECKPOINTER), InMemorySaver | None)
        return bool(running.get(CONFIG_KEY_RESUMING)) and is_durable and self.guard.gate._memory._store is None

    def _keywords(self, history: History) -> dict[str, Any]:
        thread = get_config()["configurable"].get("thread_id")
        return self.guard.keywords(
            self.context, get_runtime(), thread=history.spare_thread if thread is None else str(thread)
        )


@contextmanager
def _unstreamed() -> Iterator[None]:
    """A reader or lookup that is built on a LangChain model would otherwise stream its tokens to the user."""
    token = var_child_runnable_config.set(merge_configs(get_config(), {"tags": [TAG_NOSTREAM]}))
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)
