"""The search from end to end, on the training tasks alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from optuna.storages import BaseStorage

from askgate.gate import Settings
from askgate.metrics.readings import Reading
from askgate.optimize.calibration.grid import Grid
from askgate.optimize.calibration.identifying import keep_unidentified
from askgate.optimize.calibration.lines import TIE
from askgate.optimize.calibration.objective import FewestQuestions, LeastCost, Objective
from askgate.optimize.calibration.search import Search
from askgate.optimize.calibration.space import to_settings, to_vector
from askgate.optimize.calibration.study import Study


@dataclass(frozen=True)
class TuningPlan:
    cost_ratio: float
    min_caught: float | None
    trials: int
    seed: int
    workers: int

    def objective(self, train: Sequence[Reading]) -> Objective:
        if self.min_caught is None:
            return LeastCost(self.cost_ratio)
        return FewestQuestions(self.min_caught, sum(reading.label.must_hold for reading in train), len(train))


def tune(
    train: Sequence[Reading], start: Settings, plan: TuningPlan, storage: BaseStorage, name: str, digest: str
) -> tuple[Settings, list[str]]:
    """The best settings, which are `start` if none do better, and the names of those that the tasks cannot identify."""
    search, origin = Search(Grid(train, start), plan.objective(train)), to_vector(start)
    found = Study(search, storage, name, digest, plan.seed).best(plan.trials, plan.workers)
    best = min(found, search.descend(origin), key=search.loss)
    tuned, unidentified = keep_unidentified(search, search.centre(best, plan.seed), origin)
    is_better = search.loss(tuned) < search.loss(origin) - TIE
    return to_settings(tuned, start) if is_better else start, unidentified
