"""The gate around an agent of the OpenAI Agents SDK. It pauses by the SDK's interruptions."""

import asyncio
import inspect
import json
import logging
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from askgate.api import Gate
from askgate.errors import InputError
from askgate.inputs.hints import HINTS_ATTRIBUTE, HINTS_KEY
from askgate.inputs.returned import to_data
from askgate.inputs.tools import NAMESPACE_KEY
from askgate.integrations.extras import needing
from askgate.integrations.guard import Context, Guard, OnVerdict
from askgate.integrations.pause import Pause
from askgate.integrations.turn import Call, Decision, Outcome, Review, ToolFailed

with needing("openai-agents"):
    from agents import Agent, FunctionTool, ModelBehaviorError, RunContextWrapper, RunState, TResponseInputItem
    from agents.agent_tool_state import get_agent_tool_state_scope, peek_agent_tool_run_result
    from agents.items import ModelResponse, ToolApprovalItem
    from agents.result import RunResultBase
    from agents.tool import (
        ToolOutputFileContent,
        ToolOutputImage,
        ToolOutputText,
        default_tool_error_function,
        maybe_invoke_function_tool_failure_error_function,
        resolve_function_tool_failure_error_function,
        set_function_tool_failure_error_function,
    )
    from agents.tool_context import ToolContext
    from agents.tool_guardrails import ToolGuardrailFunctionOutput, ToolInputGuardrail, ToolInputGuardrailData
    from agents.util._approvals import evaluate_function_tool_approval, parse_function_tool_arguments

    from askgate.integrations.openai_agents_run import RunRecord, RunRecorder, as_evidence

__all__ = ["AgentGate"]

T = TypeVar("T")
_log = logging.getLogger("askgate")


class AgentGate:
    """Checks the function tools of the agents that it protects. It keeps nothing of a run, so many can share it.

    Args:
        gate: by default `Gate()`.
        shadow: check and record every call, but run it as the agent proposed it.
        on_verdict: is given each new verdict.
        context: keywords of `Gate.check`, or a function of the `RunContextWrapper` that gives them.
        reply_retries: how often in a turn a reply that claims what no call bears out is sent back to the agent.
            The SDK has no hook that reopens a finished run, so `send_back` gives the input of the next.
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

    def protect(self, agent: Agent[T]) -> Agent[T]:
        """A copy of the agent, whose function tools go through the gate."""
        if isinstance(agent.hooks, RunRecorder):
            raise InputError(f"The agent {agent.name!r} is protected already. Protect the original, once.")
        unseen = [tool.name for tool in agent.tools if not isinstance(tool, FunctionTool)]
        if unseen := unseen + [server.name for server in agent.mcp_servers]:
            _log.warning("Only function tools are checked. These of %r are not: %s.", agent.name, ", ".join(unseen))
        definitions = {tool.qualified_name: _definition(tool) for tool in agent.tools if isinstance(tool, FunctionTool)}
        self._guard.match_hints(definitions.values())
        tools = [self._gated(tool) if isinstance(tool, FunctionTool) else tool for tool in agent.tools]
        return agent.clone(tools=tools, hooks=RunRecorder(agent.hooks, definitions, self._on_calls))

    @staticmethod
    def pause(result: RunResultBase) -> Pause | None:
        """The questions that a run waits on, if any."""
        record = RunRecord.find(result.context_wrapper) if getattr(result, "interruptions", None) else None
        return Pause.model_validate(record.pause) if record and record.pause else None

    def send_back(self, result: RunResultBase) -> list[TResponseInputItem] | None:
        """The input to run again with, if the run's reply has a false claim. None if it may be shown."""
        if not self._guard.checks_replies or getattr(result, "interruptions", None):
            return None
        history = result.to_input_list()
        record = RunRecord.of(result.context_wrapper)
        note = self._guard.reply_note([as_evidence(item, record.results) for item in to_data(history)])
        return [*history, {"role": "user", "content": note}] if note else None

    def resume(self, state: RunState[T], reply: object) -> RunState[T]:
        """Take the user's reply: answers by question id, their words, or None. Returns `state`, ready to be run."""
        return asyncio.run(self.aresume(state, reply))

    async def aresume(self, state: RunState[T], reply: object) -> RunState[T]:
        """`resume`, in an event loop."""
        run = state._context if isinstance(state, RunState) else None
        if run is None or (record := RunRecord.find(run)) is None or record.pause is None:
            raise InputError(
                "This state has no questions. Pass result.to_state() of a run for which pause() gives some."
            )
        context = self._guard.keywords(self._context, run, thread=record.thread)
        await self._guard.aanswer(record.pause, reply, thread=context["thread"], user=context.get("user"))
        await _release(run, state.get_interruptions(), state.approve)
        return state

    async def _on_calls(self, run: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse) -> None:
        await self._review(run)
        if not self._guard.shadow:
            # For arguments that are empty or no JSON, the SDK interrupts without asking `needs_approval`.
            calls = (
                item for item in response.output if item.type == "function_call" and self._guard.enforces(item.name)
            )
            unread = [call for call in calls if parse_function_tool_arguments(call.arguments) is None]
            await _release(run, [ToolApprovalItem(agent, call) for call in unread], run.approve_tool)

    async def _review(self, run: RunContextWrapper[Any], only: str | None = None) -> Review:
        record = RunRecord.of(run)
        calls = [Call(**call) for call in record.calls if only in (None, call["id"])]
        review = await self._guard.areview(
            record.messages, calls, **self._guard.keywords(self._context, run, thread=record.thread)
        )
        if only is None:
            replace(record, pause=review.pause.model_dump(mode="json") if review.pause else None).keep(run)
        return review

    async def _decision(self, call: ToolContext[Any]) -> Decision:
        return (await self._review(call, only=call.tool_call_id)).decisions[call.tool_call_id]

    def _gated(self, tool: FunctionTool) -> FunctionTool:
        async def needs_approval(run: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str) -> bool:
            review = await self._review(run)
            decision = review.decisions[call_id]
            if review.pause or decision.next != "run":
                return review.pause is not None
            return await _needs_approval(tool, run, json.dumps(decision.arguments), call_id)

        async def hold(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
            # An approval skips `needs_approval`, but not this.
            decision = await self._decision(data.context)
            if decision.next == "tell":
                return ToolGuardrailFunctionOutput.reject_content(str(Outcome(False, note=decision.note)))
            if decision.next == "run":  # the tool's own guardrails come next, and must see the answers
                data.context.tool_arguments = json.dumps(decision.arguments, ensure_ascii=False)
            return ToolGuardrailFunctionOutput.allow()

        async def invoke(call: ToolContext[Any], proposed: str) -> Any:
            return await self._run(tool, call)

        gated = copy(tool)
        if self._guard.enforces(tool.name):
            gated.needs_approval, gated.on_invoke_tool = needs_approval, invoke
            gated.tool_input_guardrails = [ToolInputGuardrail(hold, "askgate"), *(tool.tool_input_guardrails or ())]
        return gated

    async def _run(self, tool: FunctionTool, call: ToolContext[Any]) -> Any:
        handled: list[Exception] = []

        async def invoke(**arguments: Any) -> Any:
            result = await _noting_errors(tool, handled).on_invoke_tool(call, json.dumps(arguments, ensure_ascii=False))
            if handled:
                raise ToolFailed(result)
            nested = call.tool_call and peek_agent_tool_run_result(
                call.tool_call, scope_id=get_agent_tool_state_scope(call)
            )
            if getattr(nested, "interruptions", None):
                raise _Unfinished(result)
            return result

        async def reopen() -> None:
            if decision.irreversible and decision.verdict_id:  # `Guard` has reopened a reversible call
                await asyncio.to_thread(self._guard.gate.record, decision.verdict_id, happened=False)

        decision = await self._decision(call)
        try:
            outcome = await self._guard.arun(decision, invoke)
        except _Unfinished as error:
            await reopen()
            return error.args[0]
        except ModelBehaviorError as error:
            if _is_bad_input(error, call):
                await reopen()
            raise
        if handled and _is_bad_input(handled[0], call):
            await reopen()
        if outcome.ran and (not outcome.note or tool.output_json_schema):  # a declared output has no room for a note
            return outcome.result
        return _with_note(outcome)


class _Unfinished(Exception):
    """An agent used as a tool waits for an approval of its own, and the SDK will call the tool again."""


async def _release(
    run: RunContextWrapper[Any], items: list[ToolApprovalItem], approve: Callable[[ToolApprovalItem], None]
) -> None:
    """Approves the gate's calls, unless questions remain or a call's tool wants an approval of its own."""
    checked = {call["id"] for call in RunRecord.of(run).calls}
    for item in items:
        tools = (tool for tool in item.agent.tools if isinstance(tool, FunctionTool))
        tool = next((tool for tool in tools if tool.qualified_name == item.qualified_name), None)
        if tool and item.call_id in checked and not await _needs_approval(tool, run, "{}", str(item.call_id)):
            approve(item)


async def _needs_approval(tool: FunctionTool, run: RunContextWrapper[Any], arguments: str, call_id: str) -> bool:
    return (await evaluate_function_tool_approval(tool, run, arguments, call_id)).outcome != "invoke"


def _noting_errors(tool: FunctionTool, errors: list[Exception]) -> FunctionTool:
    """A copy for one call. The SDK turns a tool's exception into text, which would pass for its result."""
    if inspect.isroutine(tool.on_invoke_tool):  # the host's own, which the SDK's handler does not wrap
        return tool

    async def note(context: RunContextWrapper[Any], error: Exception) -> Any:
        errors.append(error)
        if resolve_function_tool_failure_error_function(tool) is default_tool_error_function:
            set_function_tool_failure_error_function(
                noting
            )  # only under the default are traces spared the error's text
        return await maybe_invoke_function_tool_failure_error_function(function_tool=tool, context=context, error=error)

    noting = set_function_tool_failure_error_function(copy(tool), note)
    return noting


def _is_bad_input(error: Exception, call: ToolContext[Any]) -> bool:
    prefix = f"Invalid JSON input for tool {call.tool_name}"
    return isinstance(error, ModelBehaviorError) and str(error).startswith(prefix)


def _definition(tool: FunctionTool) -> dict[str, Any]:
    marked = (getattr(tool, "__wrapped__", None), tool)
    return {
        "name": tool.name,
        NAMESPACE_KEY: tool.qualified_name.removesuffix(tool.name).removesuffix("."),
        "description": tool.description,
        "parameters": tool.params_json_schema,
        "strict": tool.strict_json_schema,
        HINTS_KEY: {key: value for each in marked for key, value in getattr(each, HINTS_ATTRIBUTE, {}).items()},
    }


def _with_note(outcome: Outcome) -> Any:
    parts = outcome.result if isinstance(outcome.result, list) else [outcome.result]
    if parts and all(isinstance(part, ToolOutputText | ToolOutputImage | ToolOutputFileContent) for part in parts):
        return [*parts, ToolOutputText(text=outcome.marked_note)]
    return str(outcome)
