"""What one check knows as it moves through the pipeline. Nothing here is shared between checks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, Literal, Self

from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import ActionFinding, Finding
from askgate.gate import Slot, Usage
from askgate.gate.verdict import Judgement
from askgate.inputs.masking import Secrets
from askgate.inputs.tools import Tool
from askgate.modules.thread_context import NOTHING_RECALLED, ThreadContext
from askgate.modules.threshold_shift import ThresholdShift

Clauses = Literal["retrieved", "all", "none"]  # which prose clauses a reader is shown


@dataclass(slots=True, frozen=True)
class CheckState:
    """A step returns a changed copy, so code's own state is still at hand when a reader fails halfway."""

    conversation: Conversation
    tool: Tool | None = None  # None: an open request
    arguments: dict[str, Any] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    filling: bool = False  # there is no call yet, so the arguments are ours to write
    refusal: str | None = None
    was_extracted: bool = False  # ExtractFacts has run, which it does once in a check
    action: ActionFinding = field(default_factory=ActionFinding)  # whether the user asked for what the tool does
    estimates: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # a reader's kind and numbers, by path
    details: list[Slot] | None = None  # an open request's slots, once a reader has named them
    warnings: tuple[str, ...] = ()
    recalled: ThreadContext = NOTHING_RECALLED
    judgement: Judgement | None = None
    is_repeat: bool = False  # the same irreversible call has run in this thread
    consent: str | None = None  # the user's words, where a thread knows that they agreed to this very call
    threshold_shift: ThresholdShift = field(default_factory=ThresholdShift, compare=False, repr=False)

    @property
    def secrets(self) -> Secrets:
        """The conversation's, and whatever the stages so far have found for a secret argument."""
        found = [
            (each.value, each.suggested, each.options, [rival.value for rival in each.candidates])
            for each in self.findings
            if each.field.is_secret
        ]
        return self.conversation.secrets | Secrets(found) if found else self.conversation.secrets

    def warned(self, warnings: Sequence[str]) -> Self:
        return replace(self, warnings=(*self.warnings, *warnings)) if warnings else self


@dataclass(slots=True)
class Reply:
    """One call of a language-model reader's predictor."""

    name: str  # "extract", "annotate" or "judge"
    answer: Any = None  # None if the model gave no usable answer
    is_rejected: bool = False  # it was in the right form, but code could not use it


@dataclass(slots=True)
class Meter:
    """What a check has used. It is kept apart from the state, because a failed call is paid for too."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    lookups: int = 0
    costs: list[float | None] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    started: float = field(default_factory=perf_counter)

    @property
    def cost(self) -> float | None:
        """In US dollars, if the price of every call is known."""
        known = [cost for cost in self.costs if cost is not None]
        return sum(known) if known and len(known) == self.model_calls else None

    def usage(self) -> Usage:
        return Usage(
            model_calls=self.model_calls,
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            cost=self.cost,
            lookups=self.lookups,
            seconds=perf_counter() - self.started,
        )
