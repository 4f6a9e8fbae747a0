"""Caught against passed, as the thresholds move."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pydantic import BaseModel

from askgate.gate import Settings
from askgate.metrics.readings import Reading
from askgate.metrics.scores import caught, passed
from askgate.modules.threshold_shift import STEPS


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
    fixed = _hits([each for each in readings if each.is_fixed], settings)
    weighed = [each for each in readings if not each.is_fixed and not each.reader_thresholds]
    sensitive = [each for each in readings if each.reader_thresholds]
    steps = sorted({settings.reader_threshold, *_either_side(sensitive)})
    points = []
    for thresholds in _thresholds(settings):
        steady = _hits(weighed, thresholds)
        for step in steps:
            candidate = thresholds.model_copy(update={"reader_threshold": step})
            held, cleared = map(sum, zip(fixed, steady, _hits(sensitive, candidate), strict=True))
            points.append(Point(caught=held / to_hold, passed=cleared / (len(readings) - to_hold), settings=candidate))
    return unbeaten(sorted(points, key=lambda each: _distance(each.settings, settings)))


def unbeaten(points: Sequence[Point]) -> list[Point]:
    """Those that no other beats on both, from the most caught to the most passed. Of equal ones, the first."""
    best: list[Point] = []
    for point in sorted(points, key=lambda each: (-each.caught, -each.passed)):
        if not best or point.passed > best[-1].passed:
            best.append(point)
    return best


def _either_side(readings: Sequence[Reading]) -> set[float]:
    changes = {step for reading in readings for step in reading.reader_thresholds}
    return changes | {below for below, step in pairwise(STEPS) if step in changes}


def _thresholds(settings: Settings) -> Iterator[Settings]:
    """`high` decides between asking and going on. `low` only gives way to it."""
    for high in dict.fromkeys([settings.high, *STEPS, 1.0]):
        yield settings.model_copy(update={"high": high, "low": settings.low if settings.low < high else high / 2})


def _distance(one: Settings, other: Settings) -> float:
    return abs(one.high - other.high) + abs(one.reader_threshold - other.reader_threshold)


def _hits(readings: Sequence[Reading], settings: Settings) -> tuple[int, int]:
    held = cleared = 0
    for reading in readings:
        outcome = reading.outcome(settings)
        held += caught.count(reading.label, outcome)[0]
        cleared += passed.count(reading.label, outcome)[0]
    return held, cleared
