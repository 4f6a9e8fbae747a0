"""Shares, with their 95% confidence intervals."""

from math import hypot, sqrt
from statistics import NormalDist

from pydantic import BaseModel

_Z = NormalDist().inv_cdf(0.975)


class Rate(BaseModel, frozen=True):
    """A share from 0 to 1, its 95% interval, and the counts behind it."""

    value: float
    low: float
    high: float
    hits: int
    total: int


class Mean(BaseModel, frozen=True):
    """A mean over tasks, and its 95% interval."""

    value: float
    low: float
    high: float


def wilson(hits: int, total: int) -> Rate | None:
    """Wilson's score interval, which stays honest for few tasks and at 0 or 100%. None with nothing to count."""
    if not total:
        return None
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    low, high = centre - reach if hits else 0.0, centre + reach if hits < total else 1.0
    return Rate(value=hits / total, low=low, high=high, hits=hits, total=total)


def balanced(first: Rate | None, second: Rate | None) -> Rate | None:
    """The mean of two independent shares. Their distances to each bound add as squares."""
    if first is None or second is None:
        return None
    value = (first.value + second.value) / 2
    return Rate(
        value=value,
        low=value - hypot(first.value - first.low, second.value - second.low) / 2,
        high=value + hypot(first.high - first.value, second.high - second.value) / 2,
        hits=first.hits + second.hits,
        total=first.total + second.total,
    )
