"""`reader_threshold` at work: it moves a fitted head's own threshold, in log-odds, the way that holds more back."""

from collections.abc import Callable
from math import log
from typing import TypeVar

Answer = TypeVar("Answer", bool, float)

_PARTS = 20
STEPS = tuple(part / _PARTS for part in range(1, _PARTS))
ALL_STEPS = frozenset(STEPS)
_UNIT = 2.0  # the log-odds in one unit of a feature's strength
_STRONGEST = 3.0


def step_of(threshold: float) -> float:
    """The setting counts in steps, so that a few readings of a task cover every value of it."""
    return STEPS[min(max(int(threshold * _PARTS + 1e-9), 1), len(STEPS)) - 1]


class ThresholdShift:
    """Made for one check. `alike` holds the steps at which every answer so far would have been the same."""

    def __init__(self, threshold: float = 0.5) -> None:
        self.step = step_of(threshold)
        self.alike = ALL_STEPS

    def believes(self, chance: float, threshold: float) -> bool:
        """For a head whose yes lets a call through."""
        return self._answer(lambda step: chance >= _moved(threshold, step / (1 - step)))

    def suspects(self, chance: float, threshold: float) -> bool:
        """For a head whose yes holds a call back."""
        return self._answer(lambda step: chance >= _moved(threshold, (1 - step) / step))

    def strength(self, chance: float, threshold: float, *, against: bool) -> float:
        """A head's chance as a feature of the scorer: 1 at its threshold, and 0 well below it."""
        lead, side = _log_odds(chance) - _log_odds(threshold), 1 if against else -1
        return self._answer(lambda step: min(max(1 + (lead + side * _log_odds(step)) / _UNIT, 0.0), _STRONGEST))

    def _answer(self, at: Callable[[float], Answer]) -> Answer:
        answer = at(self.step)
        self.alike = frozenset(step for step in self.alike if at(step) == answer)
        return answer


def _log_odds(chance: float) -> float:
    return log(max(chance, 1e-12) / max(1 - chance, 1e-12))


def _moved(threshold: float, odds: float) -> float:
    return threshold * odds / (threshold * odds + (1 - threshold))
