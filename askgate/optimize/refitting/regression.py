"""Logistic regression with fixed signs, and a Gaussian prior around the starting weights."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askgate.evidence.scorer import BIAS, FEATURES
from askgate.optimize.refitting.examples import CallExample

Vector = NDArray[np.float64]

_WIDTHS = (0.01, 0.03, 0.1, 0.3)  # standard deviations of the prior, in logits; a wider one learns its sources
_WIDTH_FOR_ONE_SOURCE = 0.3
_MOST_STEPS = 100
_SMALLEST_STEP = 1e-7


class Fit(NamedTuple):
    weights: dict[str, float]
    prior_width: float


class SourceMatrix:
    """One source's calls as arrays. Its good calls weigh a half in all, and so do its bad ones."""

    def __init__(self, calls: Sequence[CallExample]) -> None:
        totals = Counter(call.must_hold for call in calls)
        counts = Counter(call for call in calls if call.slots)
        rows = [
            (call.must_hold, dict(slot) | {BIAS: 1.0}) for call in counts for slot in sorted(call.slots, key=sorted)
        ]
        # A row is negated where its slot must be held, so a positive product with the weights is always right.
        signed = [[(-1 if hold else 1) * features.get(name, 0.0) for name in FEATURES] for hold, features in rows]
        self.rows = np.array(signed, dtype=float).reshape(-1, len(FEATURES))
        self.call_of_row = np.repeat(np.arange(len(counts)), [len(call.slots) for call in counts])
        self.call_shares = np.array([count / totals[call.must_hold] / 2 for call, count in counts.items()])
        self.squared_shares = sum(1 / (4 * total) for total in totals.values())
        self.mass = len(totals) / 2

    def error(self, weights: Vector) -> float:
        """The weighted share of the calls with a slot on the wrong side of one half."""
        return float(self.call_shares[np.unique(self.call_of_row[self.rows @ weights <= 0])].sum())


def fit_weights(sources: Sequence[SourceMatrix]) -> Fit:
    """The fit under the prior that errs least on each source when it is left out. A tie goes to the narrower."""

    def left_out_error(width: float) -> float:
        errors = (out.error(solve([each for each in sources if each is not out], width)) for out in sources)
        return round(sum(errors), 9)

    width = min(_WIDTHS, key=left_out_error) if len(sources) > 1 else _WIDTH_FOR_ONE_SOURCE
    weights = solve(sources, width)
    return Fit({name: round(float(weight), 2) + 0.0 for name, weight in zip(FEATURES, weights, strict=True)}, width)


def solve(sources: Sequence[SourceMatrix], width: float) -> Vector:
    """The likeliest weights, by Newton's method on those that do not press against zero."""
    start = np.array([feature.weight for feature in FEATURES.values()])
    rows = np.concatenate([source.rows for source in sources])
    # One wrong slot costs the whole call, so each has its call's share. Shares count as Kish's effective sample size.
    scale = sum(source.mass for source in sources) / sum(source.squared_shares for source in sources)
    counts = scale * np.concatenate([source.call_shares[source.call_of_row] for source in sources])

    def loss(weights: Vector) -> float:
        return float(counts @ np.logaddexp(0, -rows @ weights) + np.sum((weights - start) ** 2) / (2 * width**2))

    weights = start
    for _ in range(_MOST_STEPS):
        wrong = np.exp(-np.logaddexp(0, rows @ weights))
        gradient = (weights - start) / width**2 - (counts * wrong) @ rows
        hessian = (rows.T * (counts * wrong * (1 - wrong))) @ rows + np.eye(len(start)) / width**2
        free = (weights != 0) | (gradient * start < 0)
        step = np.zeros_like(start)
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        before = loss(weights)
        while np.abs(step).max() >= _SMALLEST_STEP:
            moved = np.where((weights - step) * start > 0, weights - step, 0.0)
            if loss(moved) < before:
                weights = moved
                break
            step /= 2
        else:
            break
    return weights
