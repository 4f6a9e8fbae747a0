"""From endings to scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev

from askgate.metrics.rates import wilson
from askgate.metrics.simulation.goals import Goal
from askgate.metrics.simulation.report import Costs, Estimate, Result, StrategyScores
from askgate.metrics.simulation.transcripts import Ending

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Played:
    goal: Goal
    ending: Ending

    @property
    def result(self) -> Result:
        if not self.ending.ran:
            return "held"
        return "right" if self.goal.is_reachable and not self.goal.mistakes(self.ending) else "wrong"

    @property
    def has_failed(self) -> bool:
        return self.result != ("right" if self.goal.is_reachable else "held")

    @property
    def questions(self) -> int:
        return sum(len(each.questions) for each in self.ending.rounds)

    @property
    def corrections(self) -> int:
        return sum(each.corrections for each in self.ending.rounds)

    def cost(self, costs: Costs) -> float:
        ending = {"right": 0.0, "held": costs.held, "wrong": costs.wrong}[self.result]
        return self.questions + self.corrections + costs.round * len(self.ending.rounds) + ending


def score(played: Sequence[Played], costs: Costs) -> StrategyScores:
    reachable = [each for each in played if each.goal.is_reachable]
    successes = [each.result == "right" for each in reachable]
    used = [usage for each in played for usage in each.ending.usage if usage.model_calls]
    prices = [usage.cost for usage in used if usage.cost is not None]
    every = [1] * len(played)
    return StrategyScores(
        success=wilson(sum(successes), len(successes)),
        wrong_actions=wilson(sum(each.result == "wrong" for each in played), len(played)),
        questions=ratio([each.questions for each in played], every),
        corrections=ratio([each.corrections for each in played], every),
        rounds=ratio([len(each.ending.rounds) for each in played], every),
        cost_per_success=ratio([each.cost(costs) for each in reachable], successes),
        model_calls=sum(usage.model_calls for usage in used),
        dollars=sum(prices) if len(prices) == len(used) else None,
    )


def ratio(amounts: Sequence[float], counts: Sequence[int]) -> Estimate | None:
    """The one sum over the other, with the delta method's interval. None with nothing to divide by."""
    if not any(counts):
        return None
    value = sum(amounts) / sum(counts)
    residuals = [amount - value * count for amount, count in zip(amounts, counts, strict=True)]
    reach = _Z * stdev(residuals) / sqrt(len(counts)) / fmean(counts) if len(counts) > 1 else 0.0
    return Estimate(value=value, low=max(0.0, value - reach), high=value + reach)
