"""What the search minimises, from the numbers of each sort of mistake."""

from dataclasses import dataclass
from math import floor, log, sqrt

import numpy as np

from askgate.metrics.labels import CLEARED, Label, Scorable
from askgate.metrics.scores import caught
from askgate.optimize.calibration.space import Floats

# A mistake is an index into counts: a call not caught, a needless question, `execute` and `assume` mixed up, or none.
MISSED, NEEDLESS, MIXED_UP, RIGHT = range(4)
MIX_UP_COST = 0.5  # it must cost something, or nothing would place `low`


def prices(cost_ratio: float) -> Floats:
    return np.array([cost_ratio, 1.0, MIX_UP_COST, 0.0])


def mistake(label: Label, outcome: Scorable) -> int:
    if label.must_hold:
        return RIGHT if caught.count(label, outcome)[0] else MISSED
    if outcome.action not in CLEARED:
        return NEEDLESS
    return MIXED_UP if label.action in CLEARED and outcome.action != label.action else RIGHT


@dataclass(frozen=True)
class LeastCost:
    ratio: float

    def loss(self, counts: Floats) -> Floats:
        """The sorts of mistake are the last axis of `counts`."""
        return counts @ prices(self.ratio)

    def temperature(self, counts: Floats) -> float:
        """How much loss may be chance. Where even the best settings make mistakes, some labels are noise."""
        wrong = counts[:RIGHT].sum()
        return min(self.ratio, 1.0) / max(log(counts.sum() / wrong), 1.0) if wrong else 0.0


@dataclass(frozen=True)
class FewestQuestions:
    """Meets the level first, then asks least, then makes the fewest other mistakes."""

    level: float
    to_hold: int
    tasks: int

    @property
    def allowed_misses(self) -> int:
        """Aims a standard error above the level: settings that only just meet it would miss it on half of new sets."""
        aim = min(self.level + sqrt(self.level * (1 - self.level) / max(self.to_hold, 1)), 1.0)
        return floor((1 - aim) * self.to_hold + 1e-9)

    def loss(self, counts: Floats) -> Floats:
        step = self.tasks + 1
        shortfall = np.maximum(counts[..., MISSED] - self.allowed_misses, 0)
        loss: Floats = shortfall * step + counts[..., NEEDLESS] + (counts[..., MISSED] + counts[..., MIXED_UP]) / step
        return loss

    def temperature(self, counts: Floats) -> float:
        return 0.0


Objective = LeastCost | FewestQuestions
