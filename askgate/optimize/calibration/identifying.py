"""Finds the settings that the tasks say nothing about, and puts them back."""

import numpy as np

from askgate.modules.threshold_shift import step_of
from askgate.optimize.calibration.lines import Line, profile
from askgate.optimize.calibration.search import Search
from askgate.optimize.calibration.space import HIGH, KINDS, LOW, NAMES, READER, THRESHOLDS, WEIGHTS, Floats

_EXTREMES = (1e-6, 1e6)


def keep_unidentified(search: Search, tuned: Floats, start: Floats) -> tuple[Floats, list[str]]:
    """`tuned` with no more changes than the tasks ask for, and the names of the settings that no task turns on."""
    vector, left = np.array(Line(READER).at(tuned, step_of(tuned[READER]))), []
    # `high` comes again, as it may have had no room until `low` was back.
    for axis in (*THRESHOLDS, LOW, HIGH):
        restored = np.array(Line(axis).at(vector, start[axis]))
        if _same_outcomes(search, restored, vector):
            vector = restored
    for axis in THRESHOLDS:
        if vector[axis] == start[axis] and len(profile(search.grid, search.objective, vector, Line(axis)).losses) == 1:
            left.append(axis)
    free = [axis for axis in range(len(KINDS)) if _weight_matters(search, vector, axis)]
    restored = vector.copy()
    restored[WEIGHTS] = start[WEIGHTS]
    if len(free) > 1:  # only ratios count, so they share what they had between them
        restored[free] = vector[free] * start[free].sum() / vector[free].sum()
    if _same_outcomes(search, restored, vector):
        vector = restored
        left += [axis for axis in range(len(KINDS)) if axis not in free or len(free) == 1]
    return _rounded(search, vector, start), [NAMES[axis] for axis in sorted(left)]


def _weight_matters(search: Search, vector: Floats, axis: int) -> bool:
    light, heavy = (search.grid.mistakes(Line(axis).at(vector, weight)) for weight in _EXTREMES)
    return not np.array_equal(light, heavy)


def _rounded(search: Search, vector: Floats, start: Floats) -> Floats:
    """In as few digits, from three, as change no task's outcome."""
    moved = vector != start
    for digits in range(3, 9):
        rounded = np.where(moved, vector.round(digits), vector)
        if moved[WEIGHTS].any():
            rounded[np.argmax((moved * vector)[WEIGHTS])] += 1 - rounded[WEIGHTS].sum()
        if _same_outcomes(search, rounded, vector):
            return rounded
    return vector


def _same_outcomes(search: Search, changed: Floats, vector: Floats) -> bool:
    is_valid = changed[LOW] < changed[HIGH] and changed[WEIGHTS].min() > 0
    return bool(is_valid) and np.array_equal(search.grid.by_task(changed), search.grid.by_task(vector))
