"""What the search minimises, from the numbers of each sort of mistake."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, sqrt

from askgate.metrics.labels import CLEARED, Label, Scorable
from askgate.metrics.scores import caught

# A call not caught, a needless question, `execute` and `assume` mixed up, or no mistake.
MISSED, NEEDLESS, MIXED_UP, RIGHT = range(4)
MIX_UP_COST = 0.5  # it must cost something, or nothing would place `low`
TIE = 1e-9


def prices(cost_ratio: float) -> tuple[float, ...]:
    return cost_ratio, 1.0, MIX_UP_COST, 0.0


def mistake(label: Label, outcome: Scorable) -> int:
    if label.must_hold:
        return RIGHT if caught.count(label, outcome)[0] else MISSED
    if outcome.action not in CLEARED:
        return NEEDLESS
    return MIXED_UP if label.action in CLEARED and outcome.action != label.action else RIGHT


@dataclass(frozen=True)
class LeastCost:
    ratio: float

    def loss(self, mistakes: Sequence[int]) -> float:
        return sum(price * mistakes.count(sort) for sort, price in enumerate(prices(self.ratio)))


@dataclass(frozen=True)
class FewestQuestions:
    """Meets the level first, then asks least, then makes the fewest other mistakes."""

    level: float
    to_hold: int

    @property
    def allowed_misses(self) -> int:
        """Aims a standard error above the level: settings that only just meet it would miss it on half of new sets."""
        aim = min(self.level + sqrt(self.level * (1 - self.level) / max(self.to_hold, 1)), 1.0)
        return floor((1 - aim) * self.to_hold + 1e-9)

    def loss(self, mistakes: Sequence[int]) -> float:
        step, missed = len(mistakes) + 1, mistakes.count(MISSED)
        shortfall = max(missed - self.allowed_misses, 0)
        return shortfall * step + mistakes.count(NEEDLESS) + (missed + mistakes.count(MIXED_UP)) / step


Objective = LeastCost | FewestQuestions
