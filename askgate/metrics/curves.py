"""Caught against passed, as the thresholds move."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from askgate.gate import Settings
from askgate.metrics.readings import Reading
from askgate.metrics.scores import caught, passed

_STEPS = 20


class Point(BaseModel, frozen=True):
    caught: float
    passed: float
    settings: Settings


def frontier(readings: Sequence[Reading], settings: Settings) -> list[Point]:
    """The points that no other beats on both, from the most caught to the most passed. The weights stay as given.

    It is empty unless some tasks must be held back and some must not.
    """
    to_hold = sum(reading.label.must_hold for reading in readings)
    if to_hold in (0, len(readings)):
        return []
    moving = [reading for reading in readings if not reading.is_fixed]
    always = _hits([reading for reading in readings if reading.is_fixed], settings)
    points = []
    for candidate in _candidates(settings):
        hits = _hits(moving, candidate)
        shares = (always[0] + hits[0]) / to_hold, (always[1] + hits[1]) / (len(readings) - to_hold)
        points.append(Point(caught=shares[0], passed=shares[1], settings=candidate))
    best: list[Point] = []
    for point in sorted(points, key=lambda point: (-point.caught, -point.passed)):
        if not best or point.passed > best[-1].passed:
            best.append(point)
    return best


def _candidates(settings: Settings) -> Iterator[Settings]:
    yield settings
    for step in range(1, _STEPS + 1):
        high = step / _STEPS
        yield settings.model_copy(update={"high": high, "low": settings.low if settings.low < high else high / 2})


def _hits(readings: Sequence[Reading], settings: Settings) -> tuple[int, int]:
    held = cleared = 0
    for reading in readings:
        outcome = reading.outcome(settings)
        held += caught.count(reading.label, outcome)[0]
        cleared += passed.count(reading.label, outcome)[0]
    return held, cleared
