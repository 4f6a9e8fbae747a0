"""The rules of gate/rules.py over all tasks at once, as arrays. Only the search uses them; scores use the gate's own.

A row is one task over one span of `reader_threshold`. It has one view of its slots, or two if a reader gave estimates.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askgate.gate import Settings, Slot
from askgate.gate.rules import must_be_asked, slot_uncertainty, worth_asking
from askgate.metrics.labels import CLEARED, Label, PlainOutcome
from askgate.metrics.readings import Reading
from askgate.metrics.scores import caught
from askgate.modules.decision_input import DecisionInput
from askgate.modules.threshold_shift import step_of
from askgate.optimize.calibration.objective import MISSED, MIXED_UP, NEEDLESS, RIGHT, mistake
from askgate.optimize.calibration.space import HIGH, KINDS, LOW, READER, Floats

Values = Sequence[float | Floats]  # the settings, of which some may differ by row
_TOLERANCE = 1e-9
_INTENT = KINDS.index("intent")


class _GridRow(NamedTuple):
    label: Label
    decision_input: DecisionInput
    span: tuple[float, float]


class Grid:
    def __init__(self, readings: Sequence[Reading], start: Settings) -> None:
        fixed = [mistake(each.label, each.outcome(start)) for each in readings if each.is_fixed]
        self.fixed_counts = np.bincount(np.array(fixed, dtype=int), minlength=RIGHT + 1).astype(float)
        rows = [row for reading in readings if not reading.is_fixed for row in _rows(reading)]
        views = 2 if any(row.decision_input.estimated is not None for row in rows) else 1
        numbers = np.array(
            [[_numbers(row, slots, start) for slots in _views(row.decision_input)[:views]] for row in rows]
        )
        columns = np.ascontiguousarray(numbers.reshape(len(rows), views, len(KINDS) + 2).T)
        self.worst: Floats = columns[: len(KINDS)]  # the largest u of each class
        self.askable: Floats = columns[-2]  # while `low` is below this, some slot is worth asking
        self.named: Floats = columns[-1]  # and below this, so is every argument that the label calls unstated
        self.span: Floats = np.array([row.span for row in rows]).reshape(-1, 2).T - _TOLERANCE
        self.has_reader = any(reading.reader_thresholds for reading in readings)
        self._largest = self.worst.max(axis=(0, 1))
        self._forced = np.isinf(self.askable)
        # A row's mistake, by what the rules make of it: execute, assume, ask, ask for all that is unstated.
        self._mistakes = np.array([_mistakes(row) for row in rows], dtype=np.int8).reshape(-1)
        self._offsets = 4 * np.arange(len(rows))

    def present(self, low: float) -> NDArray[np.bool_]:
        return self.worst > low + _TOLERANCE

    def uncertainty(self, values: Values) -> Floats:
        """By view and row. Where no class is present nothing is asked, so there it is not the gate's figure."""
        weights = [values[axis] * (worst > values[LOW] + _TOLERANCE) for axis, worst in enumerate(self.worst)]
        weighted = sum(weight * worst for weight, worst in zip(weights, self.worst, strict=True))
        total: Floats = np.maximum(weighted / np.maximum(sum(weights), 1e-300), self.worst[_INTENT])
        return total

    def mistakes(self, values: Values) -> NDArray[np.int8]:
        """By row. One outside its span makes none."""
        low = values[LOW] + _TOLERANCE
        asks = self._forced | ((self.askable > low) & (self.uncertainty(values) >= values[HIGH] - _TOLERANCE))
        held = (asks * (2 + (self.named > low))).max(axis=-2)
        assumes = (self._largest[None] > low)[..., 0, :]
        mistakes = self._mistakes[self._offsets + np.maximum(held, assumes)]
        return np.where(self._in_span(values[READER]), mistakes, np.int8(RIGHT))

    def by_task(self, vector: Floats) -> NDArray[np.int8]:
        """The mistake on each task that is not fixed."""
        return self.mistakes(list(vector))[self._in_span(vector[READER])]

    def counts(self, vector: Floats) -> Floats:
        counts: Floats = self.fixed_counts + np.bincount(self.by_task(vector), minlength=RIGHT + 1)
        return counts

    def _in_span(self, threshold: float | Floats) -> NDArray[np.bool_]:
        return ((self.span[:1] <= threshold) & (threshold < self.span[1:]))[..., 0, :]


def _rows(reading: Reading) -> Iterator[_GridRow]:
    """A later task of a thread is taken as it went under the starting thresholds."""
    for span in pairwise([-1.0, *reading.reader_thresholds, 2.0]):
        yield _GridRow(reading.label, reading.records[step_of(span[0])].decision_input, span)


def _views(decision_input: DecisionInput) -> list[Sequence[Slot]]:
    return [
        decision_input.slots,
        decision_input.slots if decision_input.estimated is None else decision_input.estimated,
    ]


def _numbers(row: _GridRow, slots: Sequence[Slot], start: Settings) -> list[float]:
    worst = [max((slot_uncertainty(slot) for slot in slots if slot.kind == kind), default=0.0) for kind in KINDS]
    any_low = start.model_copy(update={"low": 0.0})
    asked_below = {
        slot.path: slot_uncertainty(slot)
        for slot in slots
        if row.decision_input.budget > 0 and worth_asking(slot, any_low)
    } | {slot.path: inf for slot in slots if must_be_asked(slot, row.decision_input.irreversible)}
    levels = sorted(set(asked_below.values()), reverse=True)

    def names_all(level: float) -> bool:
        unresolved = [path for path, below in asked_below.items() if below >= level]
        return bool(caught.count(row.label, PlainOutcome("ask", unresolved))[0])

    return [*worst, max(levels, default=0.0), next(filter(names_all, levels), 0.0)]


def _mistakes(row: _GridRow) -> list[int]:
    label = row.label
    is_overruled = row.decision_input.is_refused or row.decision_input.objection is not None
    if label.must_hold:
        unasked = RIGHT if is_overruled and not label.unstated else MISSED
        return [unasked, unasked, MISSED, RIGHT]
    cleared = [MIXED_UP if label.action in CLEARED and label.action != action else RIGHT for action in CLEARED]
    return [NEEDLESS] * 4 if is_overruled else [*cleared, NEEDLESS, NEEDLESS]
