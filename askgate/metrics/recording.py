"""Runs a check, and keeps what the gate's rules weighed."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from askgate.api import Gate
from askgate.gate import Slot, Verdict
from askgate.gate.rules import BUDGET, must_be_asked, slot_uncertainty
from askgate.metrics.tasks import Task
from askgate.modules.case import Case, Meter
from askgate.modules.conclusion import docket_of
from askgate.modules.docket import Docket


@dataclass(frozen=True, slots=True)
class Record:
    docket: Docket
    arguments: Mapping[str, Any]
    verdict: Verdict = field(compare=False)  # under the settings of the run

    @property
    def is_fixed(self) -> bool:
        docket = self.docket
        return all(_is_fixed(slots, docket.irreversible) for slots in (docket.slots, docket.estimated or ()))


def record(gate: Gate, task: Task) -> Record:
    """The check is made in this gate's own memory, so pass a detached one."""
    dockets = []
    original, watched = gate.pipeline, copy(gate)

    def conclude(case: Case, meter: Meter, budget: int = BUDGET) -> Verdict:
        dockets.append(docket_of(case, gate.policy, budget))
        return original.conclude(case, meter, budget)

    watched.pipeline = copy(original)
    watched.pipeline.conclude = conclude  # type: ignore[method-assign]
    verdict = task.run(watched)
    docket = dockets[-1] if dockets else Docket(verdict.slots, task.inputs.get("irreversible", True))
    return Record(_trimmed(docket), verdict.arguments, verdict)


def _trimmed(docket: Docket) -> Docket:
    def counting(slots: Sequence[Slot]) -> list[Slot]:
        return [slot for slot in slots if slot_uncertainty(slot) > 0 or must_be_asked(slot, docket.irreversible)]

    slots, estimated = counting(docket.slots), counting(docket.estimated or docket.slots)
    return replace(docket, slots=slots, estimated=None if estimated == slots else estimated)


def _is_fixed(slots: Sequence[Slot], irreversible: bool) -> bool:
    """Beside a slot that is always asked, a risk changes nothing. Alone, it may turn `execute` into `assume`."""
    optional = [slot for slot in slots if not must_be_asked(slot, irreversible)]
    return not optional or (len(optional) < len(slots) and all(slot.kind == "aleatoric" for slot in optional))
