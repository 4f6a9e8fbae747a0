"""Where the curve of caught against passed lies on the page, and the table of its points."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from askgate.metrics.curves import Point
from askgate.metrics.pages.tables import Cell, Table, percent

_DRAWN = 200
_LISTED = 20
_UNFOLDED = 8
_STEPS = (2, 5, 10, 20)  # percent between ticks
_TICKS = 5

Spot = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Axis:
    """From a round figure below the lowest share, to 100%: good scores would crowd into a corner otherwise."""

    step: int

    @property
    def ticks(self) -> dict[int, float]:
        return {tick: self.place(tick / 100) for tick in range(100 - _TICKS * self.step, 101, self.step)}

    def place(self, share: float) -> float:
        return 1 - 100 * (1 - share) / (_TICKS * self.step)


@dataclass(frozen=True, slots=True)
class Chart:
    """Spots run from 0 to 1 along each axis, passed first."""

    passed: Axis
    caught: Axis
    line: list[Spot]
    marks: dict[Spot, list[str]]
    chosen: Spot | None

    def name_offset(self, spot: Spot) -> tuple[int, int]:
        """In pixels from a mark. Under the curve there is room; of two marks, the higher is named above."""
        across, up = spot
        is_higher = len(self.marks) > 1 and spot == max(self.marks, key=lambda mark: mark[::-1])
        if is_higher:
            return (6 if across < 0.85 else -6), -12
        return (-10 if across > 0.4 else 10), (16 if up > 0.07 else -2)


def draw(curve: Sequence[Point], marked: Mapping[str, Point]) -> Chart:
    points = [*curve, *marked.values()]
    passed, caught = _axis(min(point.passed for point in points)), _axis(min(point.caught for point in points))

    def spot(point: Point) -> Spot:
        return passed.place(point.passed), caught.place(point.caught)

    marks = defaultdict(list)
    for name, point in marked.items():
        marks[spot(point)].append(name)
    line = [spot(point) for point in _spread(curve, _DRAWN)]
    return Chart(passed, caught, line, dict(marks), spot(points[-1]) if marked else None)


def points_table(curve: Sequence[Point], marked: Mapping[str, Point]) -> Table:
    listed = _spread(curve, _LISTED)
    others = [point for point in listed if point not in marked.values()]
    rows = {**marked, **{f"point {number}": point for number, point in enumerate(others, 1)}}
    caption = "The points" if len(listed) == len(curve) else f"{len(listed)} of the curve's {len(curve):,} points"
    columns = ("caught", "passed", "low", "high", "reader threshold", "accept irreversible", "accept reversible")
    cells = {name: _cells(point) for name, point in rows.items()}
    return Table(f"{caption}, with their thresholds", columns, cells, folded=len(rows) > _UNFOLDED)


def _cells(point: Point) -> list[Cell]:
    settings = point.settings
    thresholds = (
        settings.low,
        settings.high,
        settings.reader_threshold,
        settings.accept_irreversible,
        settings.accept_reversible,
    )
    return [f"{percent(point.caught)}%", f"{percent(point.passed)}%", *(f"{value:g}" for value in thresholds)]


def _axis(lowest: float) -> Axis:
    return Axis(next(step for step in _STEPS if Axis(step).place(lowest) > 0 or step == _STEPS[-1]))


def _spread(curve: Sequence[Point], most: int) -> list[Point]:
    """At most `most` of the points, with both ends."""
    ordered = sorted(curve, key=lambda point: (point.passed, -point.caught))
    if len(ordered) <= most:
        return ordered
    return [ordered[ceil(index * (len(ordered) - 1) / (most - 1))] for index in range(most)]
