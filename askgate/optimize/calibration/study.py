"""The study that workers share and that a later run resumes.

Each process runs its own sampler through the same rounds, and takes from the study the losses that are there. So the
result is the same however many share the work, and any of them can finish a trial that a killed one left running.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Lock

import optuna
from optuna.distributions import FloatDistribution
from optuna.exceptions import UpdateFinishedTrialError
from optuna.storages import BaseStorage
from optuna.trial import FrozenTrial, TrialState

from askgate.errors import InputError
from askgate.optimize.calibration.sampling import Point, RoundSampler

Loss = Callable[[Point], float]

_DIGEST = "askgate.digest.2"
_VERSION_1_DIGEST = "askgate.digest"
_UNIT = FloatDistribution(0, 1)
_SAME_POINT = 1e-6  # a database may round


class Study:
    def __init__(self, storage: BaseStorage, name: str, digest: str) -> None:
        self._storage = storage
        self._claiming = Lock()
        self._study = optuna.create_study(storage=storage, study_name=name, direction="minimize", load_if_exists=True)
        self._id = storage.get_study_id_from_name(name)
        is_used = bool(self._trials())  # read first: whoever added a trial had set the digest by then
        notes = self._study.user_attrs
        if _VERSION_1_DIGEST in notes:
            raise InputError(
                f"The study {name!r} was begun by an earlier askgate, whose search was another, and cannot be "
                "resumed. It is left as it was. Give another study name."
            )
        if _DIGEST not in notes and not is_used:
            self._study.set_user_attr(_DIGEST, digest)
        elif notes.get(_DIGEST) != digest:
            raise InputError(
                f"The study {name!r} was started with other tasks, starting settings, objective, holdout or seed. "
                "Give the same ones to resume it, or another study name."
            )

    def run(self, sampler: RoundSampler, loss: Loss, trials: int, workers: int) -> list[tuple[Point, float]]:
        """The first `trials` points with their losses, of which it works out those that the study lacks."""
        points: list[Point] = []
        losses: list[float] = []
        with ThreadPoolExecutor(workers) as pool:
            # Processes that reach for the last trial at once begin one too many, which is finished too.
            while len(losses) < (total := max([trials, *(each.number + 1 for each in self._running())])):
                if len(losses) == len(points):
                    points += sampler.next_round(losses)
                due = points[:total]
                for worker in [pool.submit(self._work, due, loss) for _ in range(workers)]:
                    worker.result()
                for left in self._running():
                    self._finish(left.number, due, loss)
                stored = self._trials()
                losses += [_loss_of(stored[number], due[number], loss) for number in range(len(losses), len(due))]
        return list(zip(points, losses, strict=False))[:trials]

    def _work(self, due: Sequence[Point], loss: Loss) -> None:
        while True:
            with self._claiming:
                if len(self._trials()) >= len(due):
                    return
                number = self._study.ask().number
            self._finish(number, due, loss)

    def _finish(self, number: int, due: Sequence[Point], loss: Loss) -> None:
        if number >= len(due):
            return  # it belongs to a later round
        trial_id = self._storage.get_trial_id_from_study_id_trial_number(self._id, number)
        found = loss(due[number])
        with suppress(UpdateFinishedTrialError):  # another process got there first, with the same result
            for name, value in due[number].items():
                self._storage.set_trial_param(trial_id, name, value, _UNIT)
            self._storage.set_trial_state_values(trial_id, TrialState.COMPLETE, [found])

    def _running(self) -> list[FrozenTrial]:
        return [trial for trial in self._trials() if trial.state == TrialState.RUNNING]

    def _trials(self) -> list[FrozenTrial]:
        return self._study.get_trials(deepcopy=False)


def _loss_of(trial: FrozenTrial, point: Point, loss: Loss) -> float:
    """The stored one, unless it is of another point, as when a model read the tasks differently for another process."""
    is_same = trial.params.keys() == point.keys() and all(
        abs(trial.params[name] - value) < _SAME_POINT for name, value in point.items()
    )
    return trial.value if is_same and trial.value is not None else loss(point)
