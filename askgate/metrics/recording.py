"""Runs checks, and keeps what the gate's rules weighed."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

from askgate.api import Gate
from askgate.gate import Settings, Slot, Verdict
from askgate.gate.rules import BUDGET, must_be_asked, slot_uncertainty
from askgate.metrics.tasks import Task
from askgate.modules.case import Case, Meter
from askgate.modules.caution import ALL_STEPS
from askgate.modules.conclusion import docket_of
from askgate.modules.docket import Docket


@dataclass(frozen=True, slots=True)
class Record:
    docket: Docket
    verdict: Verdict  # under the settings that it was checked with
    steps: frozenset[float] = ALL_STEPS  # of `reader_threshold`, at which the reader would have said the same

    @property
    def is_fixed(self) -> bool:
        docket = self.docket
        return all(_is_fixed(slots, docket.irreversible) for slots in (docket.slots, docket.estimated or ()))


class Recorder:
    """The gate under `settings`, with an empty memory of its own."""

    def __init__(self, gate: Gate, settings: Settings) -> None:
        self._pipeline = copy(gate.pipeline)
        self._pipeline.settings = settings
        self._records: dict[str, Record] = {}  # by verdict, since a thread may give an earlier one again
        self.gate = gate._detached()
        self.gate.pipeline = copy(self._pipeline)
        self.gate.pipeline.conclude = self._conclude  # type: ignore[method-assign]

    def record_of(self, task: Task, verdict: Verdict) -> Record:
        """For a verdict that `self.gate` gave on the task."""
        if "slots" in task.inputs:
            return Record(_trimmed(Docket(verdict.slots, task.inputs.get("irreversible", True))), verdict)
        return self._records[verdict.id]

    def run(self, task: Task) -> Record:
        return self.record_of(task, task.run(self.gate))

    def _conclude(self, case: Case, meter: Meter, budget: int = BUDGET) -> Verdict:
        verdict = self._pipeline.conclude(case, meter, budget)
        docket = _trimmed(docket_of(case, self.gate.policy, budget))
        self._records[verdict.id] = Record(docket, verdict, case.caution.alike)
        return verdict


def _trimmed(docket: Docket) -> Docket:
    def counting(slots: Sequence[Slot]) -> list[Slot]:
        return [slot for slot in slots if slot_uncertainty(slot) > 0 or must_be_asked(slot, docket.irreversible)]

    slots, estimated = counting(docket.slots), counting(docket.estimated or docket.slots)
    return replace(docket, slots=slots, estimated=None if estimated == slots else estimated)


def _is_fixed(slots: Sequence[Slot], irreversible: bool) -> bool:
    """Beside a slot that is always asked, a risk changes nothing. Alone, it may turn `execute` into `assume`."""
    optional = [slot for slot in slots if not must_be_asked(slot, irreversible)]
    return not optional or (len(optional) < len(slots) and all(slot.kind == "aleatoric" for slot in optional))
