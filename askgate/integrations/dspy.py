"""`dspy.ReAct` with a gate. ReAct swallows a tool's exceptions, so the pause is a prediction instead."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self
from uuid import uuid4

import dspy
from dspy.adapters.types.tool import ToolCallResults
from dspy.utils.exceptions import AdapterParseError, ContextWindowExceededError, format_error_for_lm
from pydantic import BaseModel, ValidationError, field_serializer

from askgate.api import Gate
from askgate.errors import InputError, StoreError
from askgate.inputs.returned import to_data
from askgate.integrations.dspy_history import SUBMIT, messages_of, tool_of, with_typed_calls
from askgate.integrations.guard import Ask, Context, Guard, OnVerdict
from askgate.integrations.pause import Pause
from askgate.integrations.turn import Call, Decision, Outcome
from askgate.modules.jobs import Job, Steps, acomplete, blocking, complete, prediction

__all__ = ["Checkpoint", "ReAct"]

_TOO_EARLY = Outcome(False, note="Not submitted: first read the results of this turn's other calls.")


class Checkpoint(BaseModel):
    """A run's place. It holds the conversation, so keep it on the server; `model_dump_json()` saves it."""

    version: Literal[1] = 1
    id: str  # the thread, unless the host names one
    inputs: dict[str, Any]
    max_iters: int
    turn: int = 0
    sent_back: int = 0  # outputs with a false claim
    events: list[dict[str, Any]]
    waiting: dict[str, Any] = {}  # the event whose "tool_calls" have no results yet
    pause: Pause | None = None

    @field_serializer("inputs", "events", "waiting", when_used="json")
    def to_data(self, value: object) -> Any:
        return to_data(value)


@dataclass(frozen=True)
class _Gating:
    """Shared by an optimiser's copies, and left out of a saved program."""

    guard: Guard
    context: Context
    ask: Ask | None

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()


class ReAct(dspy.ReAct):  # type: ignore[misc]
    """`dspy.ReAct`, whose predictions also have a `pause`: None, or the questions to ask before `resume`.

    The keywords after `max_iters` are those of `use_gate`.
    """

    def __init__(
        self,
        signature: Any,
        tools: list[Any],
        max_iters: int = 20,
        *,
        gate: Gate | None = None,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        context: Context = None,
        ask: Ask | None = None,
        reply_retries: int = 0,
    ) -> None:
        super().__init__(signature, tools, max_iters)
        if taken := {"pause", "checkpoint"} & self.signature.output_fields.keys():
            raise InputError(f"The output field {min(taken)!r} is needed for pausing. Rename it in the signature.")
        self.use_gate(gate, shadow=shadow, on_verdict=on_verdict, context=context, ask=ask, reply_retries=reply_retries)

    def use_gate(
        self,
        gate: Gate | None = None,
        *,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        context: Context = None,
        ask: Ask | None = None,
        reply_retries: int = 0,
    ) -> None:
        """Replace the gate and all that goes with it, as is needed after `dspy.load`.

        Args:
            gate: by default `Gate()`.
            shadow: check and record every call, but run it as the model proposed it.
            on_verdict: is given each new verdict.
            context: keywords of `Gate.check`, or a function of the agent's keyword arguments that returns them.
            ask: is given each pause, and returns the reply. With it, no prediction has a pause.
            reply_retries: how often in a run outputs that claim what no call bears out are sent back to the agent.
        """
        guard = Guard(gate, shadow=shadow, on_verdict=on_verdict, reply_retries=reply_retries)
        guard.match_hints(tool_of(tool) for name, tool in self.tools.items() if name != SUBMIT)
        self._gating: _Gating | None = _Gating(guard, context, ask)

    def forward(self, **inputs: Any) -> Any:
        return complete(self._running(inputs, is_async=False))

    async def aforward(self, **inputs: Any) -> Any:
        return await acomplete(self._running(inputs, is_async=True))

    def resume(self, checkpoint: Checkpoint | Mapping[str, Any] | str, reply: object) -> Any:
        """Go on from a paused prediction's `checkpoint`, or its JSON, with the user's reply."""
        return self(_resumed=(checkpoint, reply))

    async def aresume(self, checkpoint: Checkpoint | Mapping[str, Any] | str, reply: object) -> Any:
        """`resume`, as `acall` is to a call."""
        return await self.acall(_resumed=(checkpoint, reply))

    def _running(self, inputs: dict[str, Any], is_async: bool) -> Steps[Any]:
        if (gating := self._gating) is None:
            raise InputError("A saved program holds no gate. Give it one with agent.use_gate(gate).")
        if resumed := inputs.pop("_resumed", None):
            run, pause = _restored(resumed[0])
            history = dspy.History(messages=run.events)
        else:
            history = dspy.History.model_validate(inputs.pop("history", None) or {"messages": []})
            run = Checkpoint(
                id=uuid4().hex, max_iters=inputs.pop("max_iters", self.max_iters), inputs=inputs, events=[]
            )
        context = gating.guard.keywords(gating.context, run.inputs, thread=run.id)
        if resumed:
            yield from gating.guard.answering(pause, resumed[1], context)
        # A named thread may have seen ReAct's own ids in an earlier run. Otherwise they stay, for the model's cache.
        prefix = "call" if context["thread"] == run.id and len(history.messages) == run.turn else f"call_{run.id[:8]}"
        reason = "max_iters"
        while run.turn < run.max_iters:
            event = run.waiting or (yield from self._proposing(run, history, prefix))
            if isinstance(event, str):
                reason = event
                break
            calls = dspy.ToolCalls.model_validate(event["tool_calls"])
            checked = [call for call in calls.tool_calls if call.name in self.tools and call.name != SUBMIT]
            tools = {call.name: gating.guard.readable(tool_of, self.tools[call.name]) for call in checked}
            with dspy.context(usage_tracker=None):  # the reader's tokens are on the verdict
                review = yield from gating.guard.reviewing(
                    messages_of(self.signature, [*history.messages, event]),
                    [Call(call.id, tools[call.name], call.args or {}) for call in checked],
                    gating.ask,
                    context,
                )
            if review.pause:
                saved = run.model_copy(update={"events": [*history.messages], "waiting": event, "pause": review.pause})
                paused = {"termination_reason": "pause", "pause": review.pause, "checkpoint": saved}
                return dspy.Prediction(**dict.fromkeys(self.signature.output_fields), history=history, **paused)
            results, outputs = yield from self._executing(gating.guard, calls, review.decisions, is_async)
            answered = calls.model_copy(update={"tool_call_results": results})
            history.messages.append({**event, "tool_calls": answered, **(outputs or {})})
            if outputs is not None and gating.guard.checks_replies:
                said = messages_of(self.signature, history.messages)
                if note := (yield from blocking(partial(gating.guard.reply_note, said, sent=run.sent_back))):
                    history.messages[-1] = {**event, "tool_calls": _unsubmitted(answered, note)}
                    outputs, run.sent_back = None, run.sent_back + 1
            if outputs is not None:
                return dspy.Prediction(**outputs, history=history, termination_reason="submit", pause=None)
            run.turn, run.waiting = run.turn + 1, {}
        last = (history, self._unsent(run), reason, run.max_iters)
        forced = yield Job(partial(self._forced_submit, *last), partial(self._aforced_submit, *last))
        forced.pause = None
        return forced

    def _unsent(self, run: Checkpoint) -> dict[str, Any]:
        return {name: run.inputs[name] for name in self.signature.input_fields if name in run.inputs and not run.turn}

    def _proposing(self, run: Checkpoint, history: Any, prefix: str) -> Steps[dict[str, Any] | str]:
        """The model's next turn as an event of the history, or ReAct's reason for ending."""
        inputs = self._unsent(run) | self._turn_budget_inputs(run.turn, run.max_iters)
        try:
            turn = yield prediction(self.react, {"history": history, "tools": list(self.tools.values()), **inputs})
            proposed = dspy.ToolCalls.model_validate(getattr(turn, "tool_calls", None)).tool_calls
        except (AdapterParseError, ValueError):
            return "parse_error"
        except ContextWindowExceededError:
            return "context_window_exceeded"
        if not proposed:
            return "empty_tool_calls"
        named = [c.model_copy(update={"id": c.id or f"{prefix}_{run.turn}_{i}"}) for i, c in enumerate(proposed)]
        no_results = ToolCallResults(tool_call_results=[])
        return dict(self._history_event(inputs, turn, dspy.ToolCalls(tool_calls=named), no_results))

    def _executing(
        self, guard: Guard, calls: Any, decisions: Mapping[str, Decision], is_async: bool
    ) -> Steps[tuple[Any, dict[str, Any] | None]]:
        results, outputs = [], None
        # Outputs written beside a call that the gate held or changed would tell the user of what did not happen.
        is_early = any(decision.note for decision in decisions.values())
        for call in calls.tool_calls:
            if call.id in decisions:
                value, failed = yield from _calling(guard, decisions[call.id], self.tools[call.name], is_async)
            elif call.name == SUBMIT and is_early:
                value, failed = str(_TOO_EARLY), True
            else:
                own, submitted = self._execute_tool_calls(dspy.ToolCalls(tool_calls=[call]))
                value, failed = own.tool_call_results[0].value, own.tool_call_results[0].is_error
                outputs = outputs if submitted is None else submitted
            results.append({"call_id": call.id, "name": call.name, "value": value, "is_error": failed})
        return ToolCallResults.model_validate(results), outputs


def _unsubmitted(calls: Any, note: str) -> Any:
    """The turn's calls, with `note` as the result of `submit`."""
    results = [
        each.model_copy(update={"value": note, "is_error": True}) if each.name == SUBMIT else each
        for each in calls.tool_call_results.tool_call_results
    ]
    return calls.model_copy(update={"tool_call_results": ToolCallResults(tool_call_results=results)})


def _restored(saved: object) -> tuple[Checkpoint, Pause]:
    """A copy, so that the host can resume the same checkpoint again."""
    with suppress(ValidationError):
        run = Checkpoint.model_validate_json(saved) if isinstance(saved, str) else Checkpoint.model_validate(saved)
        if run.pause and run.waiting:
            return run.model_copy(update={"events": [*map(with_typed_calls, run.events)]}), run.pause
    raise InputError("This is no checkpoint. Pass a paused prediction's .checkpoint, or its model_dump_json().")


def _calling(guard: Guard, decision: Decision, tool: Any, is_async: bool) -> Steps[tuple[Any, bool]]:
    """What the model is shown for a call, and whether that is an error."""
    try:
        if decision.arguments is not None:  # before the claim, so that a rejection leaves no unknown outcome
            tool._validate_and_parse_args(**decision.arguments)
        outcome = yield from guard.running(decision, tool.acall if is_async else tool)
    except StoreError:
        raise
    except Exception as error:
        return f"Execution error in {tool.name}: {format_error_for_lm(error, traceback_frames=5)}", True
    return str(outcome) if outcome.note else outcome.result, not outcome.ran
