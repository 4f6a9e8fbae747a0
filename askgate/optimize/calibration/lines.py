"""The loss along a line through the settings, exactly. It is constant between the points where some task turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from askgate.optimize.calibration.grid import Grid
from askgate.optimize.calibration.objective import RIGHT, Objective
from askgate.optimize.calibration.space import HIGH, KINDS, LEAST_WEIGHT, LOW, READER, Floats

_SORTS = np.eye(RIGHT + 1)
_NARROWEST = 1e-6  # a narrower stretch is rounding between equal tasks, or too fine to write down
TIE = 1e-9


@dataclass(frozen=True, slots=True)
class Line:
    """Moves one setting. A weight moves at the expense of its `partner`, so that the sum stays."""

    axis: int
    partner: int | None = None

    def bounds(self, vector: Floats) -> tuple[float, float]:
        if self.partner is not None:
            return LEAST_WEIGHT, vector[self.axis] + vector[self.partner] - LEAST_WEIGHT
        return {LOW: (0.0, vector[HIGH]), HIGH: (vector[LOW], 1.0), READER: (0.0, 1.0)}[self.axis]

    def at(self, vector: Floats, value: float | Floats) -> list[float | Floats]:
        moved: list[float | Floats] = list(vector)
        moved[self.axis] = value
        if self.partner is not None:
            moved[self.partner] = vector[self.axis] + vector[self.partner] - value
        return moved

    def turning_points(self, grid: Grid, vector: Floats) -> Floats:
        """For each row of the grid, along the last axis, all the values at which its outcome may change."""
        if self.partner is not None:
            # The mean reaches `high` where the weighted excesses over it sum to 0, which is linear in the weights.
            excess = np.where(grid.present(vector[LOW]), grid.worst - vector[HIGH], 0.0)
            slope = excess[self.axis] - excess[self.partner]
            total = sum(weight * each for weight, each in zip(vector, excess, strict=False))
            points: Floats = vector[self.axis] - total / np.where(slope == 0, np.inf, slope)
            return points
        if self.axis == LOW:
            return np.concatenate([*grid.worst, grid.askable, grid.named])
        return grid.uncertainty(list(vector)) if self.axis == HIGH else grid.span


def lines_through(grid: Grid) -> Iterator[Line]:
    yield Line(HIGH)
    yield Line(LOW)
    occurring = [axis for axis in range(len(KINDS)) if grid.worst[axis].any()]
    yield from (Line(*pair) for pair in combinations(occurring, 2))
    if grid.has_reader:
        yield Line(READER)


@dataclass(frozen=True, slots=True)
class Profile:
    """The stretches of a line, each with its loss. There is only one where no task turns."""

    starts: Floats
    widths: Floats
    losses: Floats

    def best(self) -> float:
        """The middle of the widest stretch that has the least loss."""
        stretch = np.argmax(self.widths * (self.losses <= self.losses.min() + TIE))
        return float(self.starts[stretch] + self.widths[stretch] / 2)

    def draw(self, temperature: float, random: np.random.Generator) -> float:
        """A value by chance: the wider its stretch and the lower its loss, the likelier."""
        excess = self.losses - self.losses.min()
        odds = self.widths * (np.exp(-excess / temperature) if temperature else excess <= TIE)
        stretch = random.choice(len(odds), p=odds / odds.sum())
        return float(self.starts[stretch] + self.widths[stretch] * random.uniform(0.01, 0.99))


def profile(grid: Grid, objective: Objective, vector: Floats, line: Line) -> Profile:
    """Works out each row between its own few turning points, then adds the changes up in one sorted sweep."""
    first, last = line.bounds(vector)
    turns = np.sort(line.turning_points(grid, vector).clip(first, last), axis=0)
    edges = np.concatenate([np.full_like(turns[:1], first), turns, np.full_like(turns[:1], last)])
    mistakes = grid.mistakes(line.at(vector, (edges[:-1, None] + edges[1:, None]) / 2))
    changed = mistakes[:-1] != mistakes[1:]
    order = np.argsort(turns[changed], kind="stable")
    changes = (_SORTS[mistakes[1:][changed]] - _SORTS[mistakes[:-1][changed]])[order]
    counts = np.vstack([grid.fixed_counts + np.bincount(mistakes[0], minlength=RIGHT + 1), changes]).cumsum(axis=0)
    starts = np.concatenate([[first], turns[changed][order]])
    widths = np.diff(starts, append=last)
    if not (wide := widths > _NARROWEST).any():  # no room on this line: stay
        return Profile(vector[[line.axis]], np.array([np.finfo(float).tiny]), objective.loss(grid.counts(vector)[None]))
    return Profile(starts[wide], widths[wide], objective.loss(counts[wide]))
