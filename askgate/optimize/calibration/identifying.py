"""Finds the settings that the tasks say nothing about, and puts them back."""

from collections.abc import Iterator

from askgate.gate import Settings
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.calibration.space import NAMES, THRESHOLDS, WEIGHTS, moved, reweighted, value_of
from askgate.optimize.calibration.sweeps import along


def simplest(tasks: RescoredTasks, tuned: Settings) -> Settings:
    """`tuned` with no more changes and no more digits than the tasks ask for. Each task's outcome stays."""
    start, mistakes = tasks.start, tasks.mistakes(tuned)

    def first_alike(*candidates: Settings) -> Settings:
        valid = (each for each in candidates if each.low < each.high and min(each.weights.values()) > 0)
        return next((each for each in valid if each == tuned or tasks.mistakes(each) == mistakes), tuned)

    tuned = first_alike(start)
    # `low` and `high` come again, as one may have had no room until the other was back.
    for name in (*THRESHOLDS, "low", "high"):
        tuned = first_alike(tuned.model_copy(update={name: value_of(start, name)}))
    free = {kind: tuned.weights[kind] for name, kind in WEIGHTS.items() if _matters(tasks, tuned, name)}
    weights = (start.weights, *([reweighted(start, free)] if free else []))
    tuned = first_alike(*(tuned.model_copy(update={"weights": each}) for each in weights))
    return first_alike(*_rounded(tuned, start))


def unidentified(tasks: RescoredTasks, tuned: Settings) -> list[str]:
    """The settings that were left as they were, and that no task turns on."""
    kept = (name for name in NAMES if name in WEIGHTS or value_of(tuned, name) == value_of(tasks.start, name))
    return [name for name in kept if not _matters(tasks, tuned, name)]


def _matters(tasks: RescoredTasks, settings: Settings, name: str) -> bool:
    if name not in tasks.space.axes:
        return False
    mistakes = tasks.mistakes(settings)
    return any(tasks.mistakes(each) != mistakes for each in along(tasks.space, settings, name))


def _rounded(tuned: Settings, start: Settings) -> Iterator[Settings]:
    changed = [name for name in NAMES if value_of(tuned, name) != value_of(start, name)]
    for digits in range(3, 9):
        values = {name: round(value_of(tuned, name), digits) for name in changed}
        if weights := [name for name in changed if name in WEIGHTS]:
            heaviest = max(weights, key=values.__getitem__)
            values[heaviest] = round(values[heaviest] + 1 - sum(moved(tuned, values).weights.values()), 12)
        yield moved(tuned, values)
