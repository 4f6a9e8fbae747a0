"""Runs checks, and keeps what the gate's rules weighed."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from askgate.api import Gate
from askgate.gate import Settings, Slot, Verdict
from askgate.gate.rules import BUDGET, must_be_asked, slot_uncertainty
from askgate.metrics.tasks import Task
from askgate.modules.conclusion import decision_input_of
from askgate.modules.decision_input import DecisionInput
from askgate.modules.state import CheckState, Meter
from askgate.modules.threshold_shift import ALL_STEPS


@dataclass(frozen=True, slots=True)
class RecordedCheck:
    decision_input: DecisionInput
    verdict: Verdict  # under the settings that it was checked with
    steps: frozenset[float] = ALL_STEPS  # of `reader_threshold`, at which the reader would have said the same
    state: CheckState | None = field(default=None, compare=False, repr=False)  # large, so only kept on request

    @property
    def is_fixed(self) -> bool:
        decision_input = self.decision_input
        return all(
            _is_fixed(slots, decision_input.irreversible)
            for slots in (decision_input.slots, decision_input.estimated or ())
        )


class Recorder:
    """The gate under `settings`, with an empty memory of its own."""

    def __init__(self, gate: Gate, settings: Settings, *, keep_state: bool = False) -> None:
        self._keep_state = keep_state
        self._pipeline = copy(gate.pipeline)
        self._pipeline.settings = settings
        self._records: dict[str, RecordedCheck] = {}  # by verdict, since a thread may give an earlier one again
        self.gate = gate._detached()
        self.gate.pipeline = copy(self._pipeline)
        self.gate.pipeline.conclude = self._conclude  # type: ignore[method-assign]

    def record_of(self, task: Task, verdict: Verdict) -> RecordedCheck:
        """For a verdict that `self.gate` gave on the task."""
        if "slots" in task.inputs:
            return RecordedCheck(trimmed(DecisionInput(verdict.slots, task.inputs.get("irreversible", True))), verdict)
        return self._records[verdict.id]

    def run(self, task: Task) -> RecordedCheck:
        return self.record_of(task, task.run(self.gate))

    def _conclude(self, state: CheckState, meter: Meter, budget: int = BUDGET) -> Verdict:
        verdict = self._pipeline.conclude(state, meter, budget)
        decision_input = trimmed(decision_input_of(state, self.gate.policy, budget))
        kept = state if self._keep_state else None
        self._records[verdict.id] = RecordedCheck(decision_input, verdict, state.threshold_shift.alike, kept)
        return verdict


def trimmed(decision_input: DecisionInput) -> DecisionInput:
    """Without the slots that no weights, `low` or `high` could make count."""

    def counting(slots: Sequence[Slot]) -> list[Slot]:
        return [
            slot for slot in slots if slot_uncertainty(slot) > 0 or must_be_asked(slot, decision_input.irreversible)
        ]

    slots, estimated = counting(decision_input.slots), counting(decision_input.estimated or decision_input.slots)
    return replace(decision_input, slots=slots, estimated=None if estimated == slots else estimated)


def _is_fixed(slots: Sequence[Slot], irreversible: bool) -> bool:
    """Beside a slot that is always asked, a risk changes nothing. Alone, it may turn `execute` into `assume`."""
    optional = [slot for slot in slots if not must_be_asked(slot, irreversible)]
    return not optional or (len(optional) < len(slots) and all(slot.kind == "aleatoric" for slot in optional))
