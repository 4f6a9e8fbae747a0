"""Settings from lax to strict around some given ones, and the curve of caught against passed that they trace."""

from collections.abc import Iterator, Sequence

from askgate.gate import Settings
from askgate.metrics.curves import Point
from askgate.modules.threshold_shift import STEPS
from askgate.optimize.calibration.objective import MISSED, NEEDLESS
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.calibration.space import ACCEPTS, LEAST_HIGH, WEIGHTS, Space, moved, value_of

_HIGHS = (LEAST_HIGH, *(percent / 100 for percent in range(2, 101, 2)))
_EXTREME_WEIGHTS = (1e-6, 1e6)
_MOST_STEPS = 60


def along(space: Space, settings: Settings, name: str) -> Iterator[Settings]:
    """With one setting moved over its range."""
    values: Sequence[float]
    if name in WEIGHTS:
        values = [value_of(settings, name) * factor for factor in _EXTREME_WEIGHTS]
    elif name == "low":
        values = [settings.high * share for share in (0, *STEPS)]
    else:
        values = _HIGHS if name == "high" else spread(space.steps[name], _MOST_STEPS)
    return (moved(settings, {name: value}) for value in values)


def around(space: Space, settings: Settings) -> Iterator[Settings]:
    """`settings`, each threshold moved alone, and then the scorer's two together."""
    yield settings
    for name in "high", *space.steps:
        yield from along(space, settings, name)
    accepts = {name: space.steps[name] for name in ACCEPTS if name in space.steps}
    for level in spread(sorted({step for steps in accepts.values() for step in steps}), _MOST_STEPS):
        # A doubt holds a reversible call only if `high` is low enough.
        yield moved(settings, {name: max(level, steps[0]) for name, steps in accepts.items()} | {"high": LEAST_HIGH})


def trace(tasks: RescoredTasks, settings: Settings) -> list[Point]:
    """A point for each of the settings `around` these. None unless some tasks must be held back and some must not."""
    points = []
    for each in around(tasks.space, settings):
        mistakes = tasks.mistakes(each)
        if tasks.to_hold in (0, len(mistakes)):
            break
        to_pass = len(mistakes) - tasks.to_hold
        caught, passed = tasks.to_hold - mistakes.count(MISSED), to_pass - mistakes.count(NEEDLESS)
        points.append(Point(caught=caught / tasks.to_hold, passed=passed / to_pass, settings=each))
    return points


def spread(values: Sequence[float], most: int) -> Sequence[float]:
    """At most `most` of them, with both ends."""
    if len(values) <= most:
        return values
    return [values[index * (len(values) - 1) // (most - 1)] for index in range(most)]
