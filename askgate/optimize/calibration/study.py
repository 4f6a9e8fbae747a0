"""The Optuna study. A trial draws a starting point and descends from it.

What a trial finds depends on the seed and its number alone. So the result is the same however many workers share
the study, and any of them can finish a trial that a killed one left running.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event, Lock
from typing import Any

import numpy as np
import optuna
from optuna.distributions import BaseDistribution
from optuna.exceptions import UpdateFinishedTrialError
from optuna.samplers import RandomSampler
from optuna.storages import BaseStorage
from optuna.trial import FrozenTrial, TrialState

from askgate.errors import InputError
from askgate.optimize.calibration.search import Search
from askgate.optimize.calibration.space import HIGH, LOW, NAMES, WEIGHTS, Floats

_DIGEST = "askgate.digest"
_FOUND = "found"


class _ByTrialNumber(RandomSampler):
    def __init__(self, seed: int) -> None:
        super().__init__()
        self._seed = seed

    def sample_independent(
        self, study: optuna.Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        seed = np.random.SeedSequence([self._seed, trial.number, *param_name.encode()]).generate_state(1)[0]
        return RandomSampler(int(seed)).sample_independent(study, trial, param_name, param_distribution)


class Study:
    def __init__(self, search: Search, storage: BaseStorage, name: str, digest: str, seed: int) -> None:
        self._search = search
        self._storage = storage
        self._asking = Lock()
        self._study = optuna.create_study(
            storage=storage, sampler=_ByTrialNumber(seed), study_name=name, direction="minimize", load_if_exists=True
        )
        is_used = bool(self._trials())  # read first: whoever added a trial had set the digest by then
        stored = self._study.user_attrs.get(_DIGEST)
        if stored is None and not is_used:
            self._study.set_user_attr(_DIGEST, digest)
        elif stored != digest:
            raise InputError(
                f"The study {name!r} was started with other tasks, starting settings, objective, holdout or seed. "
                "Give the same ones to resume it, or another study name."
            )

    def best(self, trials: int, workers: int) -> Floats:
        """Runs what is missing of the first `trials` trials, and gives the best point that they found."""
        stop = Event()
        with ThreadPoolExecutor(workers) as pool:
            try:
                for worker in [pool.submit(self._work, trials, stop) for _ in range(workers)]:
                    worker.result()
            finally:
                stop.set()  # after Ctrl-C or a failure, the other workers end too
        study_id = self._storage.get_study_id_from_name(self._study.study_name)
        for left in self._trials():
            if left.state == TrialState.RUNNING:
                trial_id = self._storage.get_trial_id_from_study_id_trial_number(study_id, left.number)
                self._run(optuna.Trial(self._study, trial_id))
        found = [trial.user_attrs[_FOUND] for trial in self._trials()[:trials] if _FOUND in trial.user_attrs]
        # Scored again here, as a language model may have read the tasks differently for another process.
        return min((np.array([point[name] for name in NAMES]) for point in found), key=self._search.loss)

    def _work(self, trials: int, stop: Event) -> None:
        while not stop.is_set():
            with self._asking:
                if len(self._trials()) >= trials:
                    return
                trial = self._study.ask()
            self._run(trial)

    def _run(self, trial: optuna.Trial) -> None:
        with suppress(UpdateFinishedTrialError):  # another process got there first, with the same result
            vector = np.array([trial.suggest_float(f"start.{name}", 0.02, 0.98) for name in NAMES])
            vector[WEIGHTS] /= vector[WEIGHTS].sum()
            vector[LOW] *= vector[HIGH]
            found = self._search.descend(vector)
            trial.set_user_attr(_FOUND, dict(zip(NAMES, found.tolist(), strict=True)))
            self._study.tell(trial, self._search.loss(found), skip_if_finished=True)

    def _trials(self) -> list[FrozenTrial]:
        return self._study.get_trials(deepcopy=False)
