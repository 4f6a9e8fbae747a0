"""Optuna's samplers, asked in rounds, so that what they propose depends only on the seed and the earlier losses."""

import warnings
from collections.abc import Sequence

import optuna
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.exceptions import ExperimentalWarning
from optuna.samplers import CmaEsSampler, RandomSampler

Point = dict[str, float]

ROUND = 12
_RANDOM_TRIALS = 8 * ROUND  # the loss is flat in most places, and CMA-ES needs a slope to start on
_SEEDS = 2**32


class RoundSampler:
    """Samples at random at first, and then by CMA-ES from the best of those. Its study is in memory."""

    def __init__(self, axes: Sequence[str], seed: int) -> None:
        self._distributions: dict[str, BaseDistribution] = {name: FloatDistribution(0, 1) for name in axes}
        self._seed = seed % _SEEDS
        self._study = optuna.create_study(sampler=RandomSampler(self._seed))
        self._asked: list[optuna.Trial] = []

    def next_round(self, losses: Sequence[float]) -> list[Point]:
        """`losses` are those of all the points proposed so far."""
        for trial in self._asked:
            self._study.tell(trial, losses[trial.number])
        if len(losses) == _RANDOM_TRIALS:
            with warnings.catch_warnings(action="ignore", category=ExperimentalWarning):
                self._study.sampler = CmaEsSampler(seed=self._seed, popsize=ROUND, source_trials=self._study.trials)
        self._asked = [self._study.ask(self._distributions) for _ in range(ROUND)]
        return [trial.params for trial in self._asked]
