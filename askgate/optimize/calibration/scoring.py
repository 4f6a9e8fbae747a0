"""Scores settings on the held-out tasks, by the gate's own rules."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from askgate.gate import Settings, decide
from askgate.metrics.excerpts import excerpt_of
from askgate.metrics.metric import Metric
from askgate.metrics.rates import Mean, Rate, wilson
from askgate.metrics.readings import Reading
from askgate.metrics.report import Failure
from askgate.metrics.scores import caught, exact_action, passed
from askgate.optimize.calibration.objective import mistake, prices
from askgate.optimize.calibration.result import HeldOut

Floats = NDArray[np.float64]

_METRICS = caught, passed, exact_action
_RESAMPLES = 2000


def score(readings: Sequence[Reading], settings: Settings, cost_ratio: float) -> HeldOut:
    rates = {metric.name: rate(metric, readings, settings) for metric in _METRICS}
    return HeldOut(settings=settings, cost=mean(costs(readings, settings, cost_ratio)), **rates)


def rate(metric: Metric, readings: Sequence[Reading], settings: Settings) -> Rate | None:
    counts = [metric.count(reading.label, reading.outcome(settings)) for reading in readings]
    return wilson(sum(hits for hits, _ in counts), sum(chances for _, chances in counts))


def costs(readings: Sequence[Reading], settings: Settings, cost_ratio: float) -> Floats:
    return np.array(prices(cost_ratio))[[mistake(reading.label, reading.outcome(settings)) for reading in readings]]


def mean(values: Floats) -> Mean:
    """With a percentile bootstrap's interval. There are few distinct values, so a resample is a count of each."""
    distinct, counts = np.unique(values, return_counts=True)
    resamples = np.random.default_rng(0).multinomial(len(values), counts / len(values), _RESAMPLES)
    low, high = np.quantile(resamples @ distinct / len(values), [0.025, 0.975])
    return Mean(value=round(values.mean(), 9), low=round(low, 9), high=round(high, 9))


def failures(readings: Sequence[Reading], settings: Settings) -> Iterator[Failure]:
    for reading in readings:
        task, label, outcome = reading.task, reading.label, reading.outcome(settings)
        counts = {metric.name: metric.count(label, outcome) for metric in _METRICS}
        if missed := [name for name, (hits, chances) in counts.items() if hits < chances]:
            verdict = decide(reading.slots(settings), reading.irreversible, settings)
            if (first := reading.first_verdict(settings)).action == outcome.action:
                verdict = first.model_copy(update={"uncertainty": verdict.uncertainty, "usage": verdict.usage})
            ruled = {"action": outcome.action, "unresolved": outcome.unresolved, "arguments": outcome.arguments}
            yield Failure(
                task=task.id,
                place=task.place,
                missed=missed,
                label=label,
                verdict=verdict.model_copy(
                    update={**ruled, "slots": first.slots, "id": ""}
                ).masked(),  # no store holds it
                answers=[outcome.action],
                excerpt=excerpt_of(task, first.slots),
            )
