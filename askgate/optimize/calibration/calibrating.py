"""`calibrate`: reads the tasks once, searches on some, and judges the result on the rest."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from math import inf
from typing import Any

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Settings
from askgate.gate.settings import NEW_IN_VERSION_2
from askgate.metrics.curves import frontier
from askgate.metrics.labels import CLEARED
from askgate.metrics.readings import Reading
from askgate.metrics.scores import caught
from askgate.metrics.task_files import TaskSource
from askgate.metrics.tasks import BadTask
from askgate.optimize.calibration.page import calibration_page
from askgate.optimize.calibration.result import CalibrationData
from askgate.optimize.grouping import as_text
from askgate.optimize.splitting import split

COST_RATIO = 3.0
HOLDOUT = 0.25
TRIALS = 40
_LEAST_TASKS = 8
_MOST_WORKERS = 64


class Calibration(CalibrationData, frozen=True):
    """`settings` are `after.settings` if those beat the starting ones, and else `before.settings`."""

    def html(self) -> str:
        """A report for a browser, as one page that needs no other file. Save it as UTF-8."""
        return calibration_page(self)


def calibrate(
    gate: Gate,
    tasks: TaskSource | Iterable[TaskSource],
    *,
    cost_ratio: float = COST_RATIO,
    min_caught: float | None = None,
    holdout: float = HOLDOUT,
    trials: int = TRIALS,
    seed: int = 0,
    storage: str | None = None,
    study: str | None = None,
    workers: int = 1,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Calibration:
    """Tunes the weights and thresholds of `gate` on a task file, a task as a dict, or any number of either.

    It minimises the cost of mistakes, where a call that should have been held back costs `cost_ratio` needless
    questions. With `min_caught`, it minimises the needless questions at that share caught instead. The starting
    settings are kept unless beaten on the `holdout` share of the tasks, which the search never sees.

    `storage` is a database URL for Optuna. Runs with the same one share the `study`, whose total is `trials`.
    A bad task is left out and listed in `errors`. The gate is not changed, and its store is neither read nor written.
    """
    # Imported late: DSPy, Optuna and numpy are slow to load.
    from askgate.optimize.calibration import scoring, tuning
    from askgate.optimize.calibration.conclusion import SettingsComparison
    from askgate.optimize.calibration.reading import read_all
    from askgate.optimize.calibration.storage import opened

    _check_numbers(cost_ratio, min_caught, holdout, trials, seed, workers)
    if study is not None and storage is None:
        raise InputError("A study's name needs a storage to keep it in. Give one, such as sqlite:///study.db.")
    start = gate.settings
    with opened(storage) as trial_storage:  # first, so that a wrong URL costs no model calls
        readings, errors, warnings = read_all(gate, tasks, progress)
        _check_enough(readings, errors, min_caught)
        train, held_out = _split(readings, holdout, seed)
        plan = tuning.TuningPlan(cost_ratio, min_caught, trials, seed, workers)
        digest = _digest(train, start, cost_ratio if min_caught is None else None, min_caught, seed)
        tuned, unidentified = tuning.tune(train, start, plan, trial_storage, study or f"askgate-{digest[:12]}", digest)
    contest = SettingsComparison(
        before=scoring.score(held_out, start, cost_ratio),
        after=scoring.score(held_out, tuned, cost_ratio),
        saving=scoring.mean(scoring.costs(held_out, start, cost_ratio) - scoring.costs(held_out, tuned, cost_ratio)),
        tasks=len(held_out),
        min_caught=min_caught,
        trained_before=scoring.rate(caught, train, start),
        trained_after=scoring.rate(caught, train, tuned),
    )
    settings = tuned if contest.beaten else start
    return Calibration(
        settings=settings,
        beaten=contest.beaten,
        before=contest.before,
        after=contest.after,
        saving=contest.saving,
        unidentified=unidentified,
        conclusion=list(contest.sentences(unidentified)),
        cost_ratio=cost_ratio,
        min_caught=min_caught,
        seed=seed,
        trials=trials,
        train_tasks=len(train),
        held_out_tasks=len(held_out),
        curve=frontier(held_out, settings),
        failures=list(scoring.failures(held_out, settings)),
        errors=errors,
        warnings=warnings,
    )


def _check_numbers(
    ratio: float, min_caught: float | None, holdout: float, trials: int, seed: int, workers: int
) -> None:
    _expect("cost_ratio", ratio, float, lambda: 0 < ratio < inf, "a number above 0, such as 3")
    _expect("holdout", holdout, float, lambda: 0 < holdout < 1, "a share above 0 and below 1, such as 0.25")
    _expect("trials", trials, int, lambda: trials >= 1, "a whole number, 1 or more")
    _expect("seed", seed, int, lambda: seed >= 0, "a whole number, 0 or more")
    _expect("workers", workers, int, lambda: 1 <= workers <= _MOST_WORKERS, f"a whole number, 1 to {_MOST_WORKERS}")
    if min_caught is not None:
        _expect("min_caught", min_caught, float, lambda: 0 < min_caught <= 1, "a share up to 1, such as 0.95")


def _expect(name: str, value: object, kind: type, is_in_range: Callable[[], bool], advice: str) -> None:
    if isinstance(value, bool) or not isinstance(value, (kind, int)) or not is_in_range():
        raise InputError(f"{name} is {value!r}. Give {advice}.")


def _check_enough(readings: Sequence[Reading], errors: Sequence[BadTask], min_caught: float | None) -> None:
    bad = f" Bad tasks left out: {len(errors)}. The first: {errors[0].error}" if errors else ""
    if len(readings) < _LEAST_TASKS:
        raise InputError(
            f"Too few tasks to calibrate on: {len(readings)}. Give at least {_LEAST_TASKS}, at best a few hundred.{bad}"
        )
    labels = [reading.label for reading in readings]
    if all(label.must_hold for label in labels):
        raise InputError(f"Every task must be held back, so always asking would win. Add some that should run.{bad}")
    if not any(label.must_hold for label in labels) and (
        min_caught is not None or not {label.action for label in labels}.issuperset(CLEARED)
    ):
        raise InputError(f"No task must be held back, so never asking would win. Add some that should be asked.{bad}")


def _split(readings: Sequence[Reading], holdout: float, seed: int) -> tuple[list[Reading], list[Reading]]:
    by_task = {id(reading.task): reading for reading in readings}
    train, held_out = split([reading.task for reading in readings], holdout, seed)
    return [by_task[id(task)] for task in train], [by_task[id(task)] for task in held_out]


def _digest(train: Sequence[Reading], start: Settings, ratio: float | None, level: float | None, seed: int) -> str:
    """Of all that the trials depend on, and not of file names or the order of tasks, which differ between hosts."""
    tasks = sorted(as_text([each.task.inputs, each.label.model_dump(exclude_defaults=True)]) for each in train)
    # As version 1 wrote them, so that a study begun then can be resumed.
    at_default = {name for name in NEW_IN_VERSION_2 if getattr(start, name) == Settings.model_fields[name].default}
    begun = start.model_dump(exclude=at_default) | {"version": 1}
    return sha256(as_text([tasks, begun, ratio and float(ratio), level and float(level), seed]).encode()).hexdigest()
