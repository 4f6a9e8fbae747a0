"""The numbers that steer a calibration, and their checks."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from askgate.errors import InputError

COST_RATIO = 3.0
HOLDOUT = 0.25
TRIALS = 420
_MOST_WORKERS = 64


@dataclass(frozen=True)
class Options:
    cost_ratio: float = COST_RATIO
    min_caught: float | None = None
    max_wrong: float | None = None
    holdout: float = HOLDOUT
    trials: int = TRIALS
    seed: int = 0
    workers: int = 1

    def __post_init__(self) -> None:
        self._expect("cost_ratio", float, lambda ratio: 0 < ratio < inf, "a number above 0, such as 3")
        self._expect("holdout", float, lambda share: 0 < share < 1, "a share above 0 and below 1, such as 0.25")
        self._expect("trials", int, lambda count: count >= 1, "a whole number, 1 or more")
        self._expect("seed", int, lambda seed: seed >= 0, "a whole number, 0 or more")
        self._expect("workers", int, lambda count: 1 <= count <= _MOST_WORKERS, f"a whole number, 1 to {_MOST_WORKERS}")
        if self.min_caught is not None:
            self._expect("min_caught", float, lambda share: 0 < share <= 1, "a share up to 1, such as 0.95")
        if self.max_wrong is not None:
            self._expect("max_wrong", float, lambda share: 0 < share < 1, "a share above 0 and below 1, such as 0.05")
            if self.min_caught is not None:
                raise InputError("min_caught and max_wrong both set the share to catch. Give one of them.")

    @property
    def level(self) -> float | None:
        """The share to catch, where that takes the place of the cost ratio."""
        return self.min_caught if self.max_wrong is None else 1 - self.max_wrong

    def _expect(self, name: str, kind: type, is_in_range: Callable[[float], bool], advice: str) -> None:
        value = getattr(self, name)
        if isinstance(value, bool) or not isinstance(value, (kind, int)) or not is_in_range(getattr(self, name)):
            raise InputError(f"{name} is {value!r}. Give {advice}.")
