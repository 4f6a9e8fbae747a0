"""The gate in a hand-written loop over OpenAI's or Anthropic's messages, which may be dicts or their SDKs' objects."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, wraps
from io import IOBase
from itertools import takewhile
from typing import Any, Literal

from askgate.api import Gate
from askgate.errors import InputError
from askgate.inputs.messages import Message, read_messages
from askgate.inputs.plain import getter
from askgate.inputs.tools import Tool, read_tool
from askgate.integrations.guard import Ask, Context, Guard, OnVerdict, require_thread
from askgate.integrations.pause import Pause
from askgate.integrations.turn import Call, Decision, Outcome
from askgate.modules.jobs import Steps, acomplete, blocking, complete

__all__ = ["Step", "ToolRunner"]

Function = Callable[..., Any]
Saved = Pause | Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Step:
    """Either a `pause`, and nothing has run; or the `messages` to add to the history, none for a final reply."""

    pause: Pause | None = None
    messages: list[dict[str, Any]] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Proposal:
    api: Literal["chat", "responses", "anthropic"]
    id: str
    name: str
    arguments: Any


class ToolRunner:
    """Runs the calls that a history ends in, through a gate. It keeps nothing itself, so any worker can resume.

    Args:
        tools: typed functions, or pairs of a schema and its function.
        gate: by default `Gate()`.
        shadow: check and record every call, but run it as the model proposed it.
        on_verdict: is given each new verdict.
        context: keywords of `Gate.check`, or a function of the history that returns them.
        ask: is given each pause, and returns the reply. With it, no step has a pause.
        reply_retries: how often in a turn a reply that claims what no call bears out is sent back to the agent.
    """

    def __init__(
        self,
        tools: Iterable[Function | tuple[object, Function]],
        gate: Gate | None = None,
        *,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        context: Context = None,
        ask: Ask | None = None,
        reply_retries: int = 0,
    ) -> None:
        self._tools = _read_tools(tools)
        self._guard = Guard(gate, shadow=shadow, on_verdict=on_verdict, reply_retries=reply_retries)
        self._guard.match_hints(tool for tool, _ in self._tools.values())
        self._context = context
        self._ask = ask

    def run(self, messages: Sequence[Any], *, system: object = None, **context: Any) -> Step:
        """Check the model's last calls, and run those that clear. Doing it again runs no tool twice.

        Args:
            messages: the whole history, ending in the model's turn.
            system: the system prompt, where the API takes it apart from the messages.
            context: keywords of `Gate.check`. `thread` is needed, here or in the runner's `context`.
        """
        return complete(self._running(messages, system, context))

    async def arun(self, messages: Sequence[Any], *, system: object = None, **context: Any) -> Step:
        """`run`, without blocking the event loop. Tools and `ask` may be async."""
        return await acomplete(self._running(messages, system, context))

    def resume(
        self, messages: Sequence[Any], pause: Saved, reply: object, *, system: object = None, **context: Any
    ) -> Step:
        """Store the user's reply to a pause, then `run` the same history."""
        return complete(self._resuming(messages, pause, reply, system, context))

    async def aresume(
        self, messages: Sequence[Any], pause: Saved, reply: object, *, system: object = None, **context: Any
    ) -> Step:
        """`resume`, without blocking the event loop."""
        return await acomplete(self._resuming(messages, pause, reply, system, context))

    def _resuming(
        self, messages: Sequence[Any], pause: Saved, reply: object, system: object, given: Mapping[str, Any]
    ) -> Steps[Step]:
        context = self._guard.keywords(given, messages, **self._guard.keywords(self._context, messages))
        require_thread(context)
        yield from self._guard.answering(pause, reply, context)
        return (yield from self._running(messages, system, context))

    def _running(self, messages: Sequence[Any], system: object, given: Mapping[str, Any]) -> Steps[Step]:
        if not isinstance(messages, list | tuple):
            raise InputError(f"messages is a {type(messages).__name__}. Pass the whole history, as a list.")
        said = yield from blocking(partial(self._guard.readable, partial(_read_history, system), messages))
        proposals = [each for item in _last_turn(messages) for each in _proposals_in(item)]
        if not proposals and (note := (yield from blocking(partial(self._guard.reply_note, said)))):
            return Step(None, [{"role": "user", "content": note}])
        calls = [
            Call(each.id, self._tools[each.name][0], each.arguments) for each in proposals if each.name in self._tools
        ]
        context = self._guard.keywords(given, messages, **self._guard.keywords(self._context, messages))
        review = yield from self._guard.reviewing(said, calls, self._ask, context)
        if review.pause:
            return Step(review.pause)
        results, assumptions = [], []
        for each in proposals:
            if each.name in self._tools:
                # Shadow mode lets two calls have the same id.
                as_proposed = Decision.as_proposed(Call(each.id, each.name, each.arguments))
                decision = review.decisions[each.id] if self._guard.enforces(each.name) else as_proposed
                outcome = yield from self._guard.running(decision, _draining(self._tools[each.name][1]))
                assumptions += decision.assumptions if outcome.ran else []
            else:
                outcome = Outcome(False, note=f"Not run: no such tool. The tools are: {', '.join(self._tools)}.")
            results.append(_result(each, outcome))
        if proposals and proposals[0].api == "anthropic":
            results = [{"role": "user", "content": results}]
        return Step(None, results, assumptions)


def _read_history(system: object, messages: object) -> list[Message]:
    return read_messages([{"role": "system", "content": system}] if system else []) + read_messages(messages)


def _draining(function: Function) -> Function:
    """The model gets text, so a generator or a file is read as part of the run, and is stored with it."""

    async def awaited(result: Any) -> Any:
        result = await result if inspect.isawaitable(result) else result
        return [item async for item in result] if isinstance(result, AsyncIterator) else _drained(result)

    @wraps(function)
    def run(**arguments: Any) -> Any:
        result = function(**arguments)
        return awaited(result) if inspect.isawaitable(result) or isinstance(result, AsyncIterator) else _drained(result)

    @wraps(function)
    async def arun(**arguments: Any) -> Any:
        return await awaited(function(**arguments))

    return arun if inspect.iscoroutinefunction(function) else run


def _drained(result: Any) -> Any:
    if isinstance(result, IOBase) and not result.closed and result.readable():
        return result.read()
    return list(result) if isinstance(result, Iterator) and not isinstance(result, IOBase) else result


def _read_tools(tools: Iterable[Any]) -> dict[str, tuple[Tool, Function]]:
    read: dict[str, tuple[Tool, Function]] = {}
    for place, given in enumerate(tools):
        schema, function = given if isinstance(given, tuple) and len(given) == 2 else (given, given)
        if not callable(function):
            raise InputError(f"tools[{place}] has no function. Pass a typed function, or a pair (schema, function).")
        tool = read_tool(schema)
        if tool.name in read:
            raise InputError(f"tools[{place}] is a second tool named {tool.name!r}. Give each its own name.")
        read[tool.name] = tool, function
    return read


def _last_turn(messages: Sequence[Any]) -> list[Any]:
    """In OpenAI's Responses a turn is several items, and most have no role."""

    def is_the_models(item: object) -> bool:
        role, kind = getter(item)("role"), getter(item)("type")
        return role == "assistant" if role else isinstance(kind, str) and not kind.endswith("_output")

    return list(takewhile(is_the_models, reversed(messages)))[::-1]


def _proposals_in(item: object) -> list[_Proposal]:
    get = getter(item)
    found = []
    if get("type") == "function_call":
        found.append(_Proposal("responses", get("call_id"), get("name"), get("arguments")))
    for call in map(getter, get("tool_calls") or ()):
        function = getter(call("function") or call("custom"))
        found.append(_Proposal("chat", call("id"), function("name"), function("arguments") or function("input") or ""))
    for block in map(getter, get("content") if isinstance(get("content"), list | tuple) else ()):
        if block("type") == "tool_use":
            found.append(_Proposal("anthropic", block("id"), block("name"), block("input")))
    if not all(isinstance(text, str) and text for each in found for text in (each.id, each.name)):
        raise InputError("A call in the last turn lacks its id or its name. Add the model's message as it came.")
    return found


def _result(proposal: _Proposal, outcome: Outcome) -> dict[str, Any]:
    if proposal.api == "chat":
        return {"role": "tool", "tool_call_id": proposal.id, "content": str(outcome)}
    if proposal.api == "responses":
        return {"type": "function_call_output", "call_id": proposal.id, "output": str(outcome)}
    return {"type": "tool_result", "tool_use_id": proposal.id, "content": str(outcome), "is_error": not outcome.ran}
