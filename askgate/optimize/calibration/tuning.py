"""The search from end to end, on the training tasks alone."""

from collections.abc import Sequence
from math import dist
from statistics import fmean

from askgate.gate import Settings
from askgate.optimize.calibration.identifying import simplest
from askgate.optimize.calibration.objective import TIE, FewestQuestions, LeastCost, Objective
from askgate.optimize.calibration.options import Options
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.calibration.sampling import Point, RoundSampler
from askgate.optimize.calibration.study import Study


def tune(train: RescoredTasks, options: Options, study: Study) -> Settings:
    """The best settings that the sampler finds, or `train.start` if none do better."""
    space, objective = train.space, _objective(options, train.to_hold)

    def loss(point: Point) -> float:
        return objective.loss(train.mistakes(space.settings_at(point)))

    trials = study.run(RoundSampler(space.axes, options.seed), loss, options.trials, options.workers)
    least = min(found for _, found in trials)
    best = _most_central([point for point, found in trials if found <= least + TIE])
    if loss(best) < objective.loss(train.mistakes(train.start)) - TIE:
        return simplest(train, space.settings_at(best))
    return train.start


def _objective(options: Options, to_hold: int) -> Objective:
    return LeastCost(options.cost_ratio) if options.level is None else FewestQuestions(options.level, to_hold)


def _most_central(points: Sequence[Point]) -> Point:
    """Many settings fit the same tasks, and those in the middle are likeliest to fit the next ones."""
    centre = [fmean(point[name] for point in points) for name in points[0]]
    return min(points, key=lambda point: dist(list(point.values()), centre))
