"""The gate as a Pydantic AI capability. It pauses by the framework's deferred approvals."""

import asyncio
import json
from copy import copy
from dataclasses import replace
from typing import Any, Self

from askgate.api import Gate
from askgate.errors import InputError
from askgate.inputs.hints import HINTS_ATTRIBUTE, HINTS_KEY
from askgate.integrations.extras import needing
from askgate.integrations.guard import Context, Guard, OnVerdict
from askgate.integrations.pause import Pause, deal
from askgate.integrations.turn import Call, Decision, Outcome, Review
from askgate.modules.jobs import acomplete

with needing("pydantic-ai"):
    from pydantic_ai import ApprovalRequired, DeferredToolRequests, DeferredToolResults, RunContext, ToolApproved
    from pydantic_ai._run_context import get_current_run_context
    from pydantic_ai.capabilities import (
        AbstractCapability,
        WrapRunHandler,
        WrapToolExecuteHandler,
        WrapToolValidateHandler,
    )
    from pydantic_ai.messages import TextContent, ToolCallPart, ToolReturn, ToolReturnPart
    from pydantic_ai.tools import ToolDefinition

    from askgate.integrations import pydantic_ai_authors as authors
    from askgate.integrations.pydantic_ai_history import evidence

__all__ = ["GateCapability"]

_KEY = "askgate"  # in a deferred call's metadata, which hosts store
_FRAMEWORKS_OWN = ("tool-search", "capability-load")


class GateCapability(AbstractCapability[Any]):
    """Checks an agent's tool calls. Put it in `capabilities`, and `DeferredToolRequests` in `output_type`.

    Args:
        gate: by default `Gate()`.
        shadow: check and record every call, but run it as the agent proposed it.
        on_verdict: is given each new verdict.
        context: keywords of `Gate.check`, or a function of the `RunContext` that gives them.
        reply_retries: how often in a turn a reply that claims what no call bears out is sent back to the agent.
    """

    def __init__(
        self,
        gate: Gate | None = None,
        *,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        context: Context = None,
        reply_retries: int = 0,
    ) -> None:
        self._guard = Guard(gate, shadow=shadow, on_verdict=on_verdict, reply_retries=reply_retries)
        self._context = context
        self._turn = _ResponseCalls(step=-1)
        self._sent_back = 0  # replies, in this run
        self._parent: RunContext[Any] | None = None  # of the run that has started this one

    @staticmethod
    def pause(output: object) -> Pause | None:
        """The questions that a run's `output` waits on, if any."""
        for waiting in _waiting(output).values():
            return Pause.model_validate(waiting["pause"])
        return None

    @classmethod
    def resume(cls, output: object, reply: object) -> DeferredToolResults:
        """The `deferred_tool_results` that carry the user's reply: answers by question id, their words, or None."""
        if (pause := cls.pause(output)) is None:
            raise InputError("This output has no questions. Pass the output of a run for which pause() gives some.")
        deal(pause, reply)  # a reply that does not fit fails here, and not in the middle of a run
        results = DeferredToolResults()
        for call_id, waiting in _waiting(output).items():
            results.approvals[call_id] = ToolApproved(override_args=waiting["edit"])
            results.metadata[call_id] = {_KEY: {**waiting, "reply": reply}}
        return results

    @staticmethod
    def from_user(text: str) -> TextContent:
        """Words that the user really said, to enqueue or to put in a sub-agent's prompt. Never give it a model's."""
        if not isinstance(text, str):
            raise InputError(f"from_user takes the user's words as a string, not a {type(text).__name__}.")
        return authors.by("user", text)

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        own, outer = copy(self), get_current_run_context()
        own._parent = outer if outer is not None and outer.run_id != ctx.run_id else None
        return own

    async def wrap_run(self, ctx: RunContext[Any], *, handler: WrapRunHandler) -> Any:
        with authors.marking_enqueued(ctx):
            return await handler()

    async def before_model_request(self, ctx: RunContext[Any], request_context: Any) -> Any:
        offered = request_context.model_request_parameters.function_tools
        self._guard.match_hints(_definition(ctx, tool, self._guard) for tool in offered)
        if self._parent is not None:
            authors.mark_delegated(ctx, self._parent)
            self._parent = None  # once: what comes later is enqueued
        return request_context

    async def after_model_request(self, ctx: RunContext[Any], *, request_context: Any, response: Any) -> Any:
        """Enqueues the note, since `ModelRetry` would spend the agent's own retries and then fail the run."""
        if self._guard.checks_replies and not response.tool_calls:
            earlier = [each for each in ctx.messages if each is not response]
            said = list(evidence(ctx, [*earlier, response]))
            if note := await asyncio.to_thread(self._guard.reply_note, said, sent=self._sent_back):
                self._sent_back += 1
                ctx.enqueue(authors.by("tool", note))
        return response

    async def wrap_tool_validate(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: str | dict[str, Any],
        handler: WrapToolValidateHandler,
    ) -> dict[str, Any]:
        """Checks ahead of validation, which would turn a missing argument away and not ask for it."""
        if tool_def.kind == "external" or tool_def.tool_kind in _FRAMEWORKS_OWN:
            return await handler(args)
        if self._turn.step != ctx.run_step:
            self._turn = _ResponseCalls(ctx.run_step)
        turn, id = self._turn, call.tool_call_id
        resumed = ctx.tool_call_metadata.get(_KEY) if isinstance(ctx.tool_call_metadata, dict) else None
        if resumed:
            # A reply travels as an approval, and must not pass for one that the tool itself asks for.
            # Hooks get a copy of the context; this is the one that the tool will see.
            (get_current_run_context() or ctx).tool_call_approved = resumed["approved"]
            if resumed["pause"] not in turn.answered:
                turn.answered.append(resumed["pause"])
                await acomplete(self._guard.answering(resumed["pause"], resumed["reply"], self._keywords(ctx)))
        turn.calls[id] = Call(id, _definition(ctx, tool_def, self._guard), args)
        decision = turn.decisions[id] = (await self._review(ctx, [turn.calls[id]])).decisions[id]
        if decision.next != "run":
            return decision.proposed if isinstance(decision.proposed, dict) else {}
        if decision.arguments in (None, decision.proposed):
            return await handler(args)
        return await handler(json.dumps(decision.arguments))  # as a model sends them, so strict types parse too

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
        handler: WrapToolExecuteHandler,
    ) -> Any:
        turn = self._turn
        decision = turn.decisions.get(call.tool_call_id)
        if decision is None or self._guard.shadow:
            return await handler(args)
        # The framework validates all of a turn's calls before it runs one, so they are all known here.
        waiting = [turn.calls[id] for id, each in turn.decisions.items() if each.next == "wait"]
        if waiting and (pause := (await self._review(ctx, waiting)).pause):
            edit = None if decision.is_for(_as_proposed(ctx, call)) else decision.proposed
            held = {"pause": pause.model_dump(mode="json"), "edit": edit, "approved": ctx.tool_call_approved}
            raise ApprovalRequired({_KEY: held})
        return await (self._run(decision, args, handler) if self._guard.enforces(tool_def.name) else handler(args))

    def _keywords(self, ctx: RunContext[Any]) -> dict[str, Any]:
        return self._guard.keywords(self._context, ctx, thread=ctx.conversation_id, user=ctx.user_id)

    async def _review(self, ctx: RunContext[Any], calls: list[Call]) -> Review:
        context = self._keywords(ctx)
        return await self._guard.areview(list(evidence(ctx)), calls, **context)

    async def _run(self, decision: Decision, args: dict[str, Any], handler: WrapToolExecuteHandler) -> Any:
        whole: ToolReturn[Any] | None = None

        async def tool(**_: Any) -> Any:  # `args` are these same arguments, in the tool's own types
            nonlocal whole
            result = await handler(args)
            whole = result if isinstance(result, ToolReturn) else None
            return whole.return_value if whole else result

        try:
            outcome = await self._guard.arun(decision, tool)
        except ApprovalRequired:
            if decision.irreversible and decision.verdict_id:
                await asyncio.to_thread(self._guard.gate.record, decision.verdict_id, happened=False)
            raise
        return replace(whole, return_value=_with_note(outcome)) if whole else _with_note(outcome)


class _ResponseCalls:
    """The calls of one model response, as validation meets them."""

    def __init__(self, step: int) -> None:
        self.step = step
        self.calls: dict[str, Call] = {}
        self.decisions: dict[str, Decision] = {}
        self.answered: list[object] = []


def _waiting(output: object) -> dict[str, dict[str, Any]]:
    metadata = output.metadata if isinstance(output, DeferredToolRequests) else {}
    return {call_id: each[_KEY] for call_id, each in metadata.items() if _KEY in each}


def _as_proposed(ctx: RunContext[Any], call: ToolCallPart) -> object:
    """The model's own arguments. The history keeps these, so an edit must be carried over a second pause."""
    parts = (part for message in reversed(ctx.messages) for part in message.parts if isinstance(part, ToolCallPart))
    return next((part.args or {} for part in parts if part.tool_call_id == call.tool_call_id), None)


def _definition(ctx: RunContext[Any], tool: ToolDefinition, guard: Guard) -> dict[str, Any]:
    # A toolset's tool keeps its function only as the owner of the method that calls it.
    found = (ctx.tool_manager.tools or {}).get(tool.name) if ctx.tool_manager else None
    while hasattr(found, "source_tool"):
        found = found.source_tool  # type: ignore[union-attr]
    function = getattr(getattr(getattr(found, "call_func", None), "__self__", None), "function", None)
    hints = {**(tool.metadata or {}).get(HINTS_KEY, {}), **getattr(function, HINTS_ATTRIBUTE, {})}
    # By the module's name, since importing it needs the MCP extra.
    if any(each.__module__ == "pydantic_ai.mcp" for each in type(getattr(found, "toolset", None)).__mro__):
        hints["asks_user"] = guard.lets_server_ask(tool.name)
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters_json_schema,
        "annotations": {"readOnlyHint": tool.annotations.read_only if tool.annotations else None},
        HINTS_KEY: hints,
    }


def _with_note(outcome: Outcome) -> Any:
    if not outcome.note:
        return outcome.result
    part: ToolReturnPart[Any, Any] = ToolReturnPart("", outcome.result)
    text = str(replace(outcome, result=part.model_response_str()))
    return [text, *part.files] if part.files else text
