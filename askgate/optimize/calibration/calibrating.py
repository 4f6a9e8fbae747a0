"""`calibrate`: reads the tasks once, searches on some, and judges the result on the rest."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from logging import getLogger
from typing import Any

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Settings
from askgate.gate.settings import NEW_IN_VERSION_2
from askgate.metrics.labels import CLEARED
from askgate.metrics.readings import Reading
from askgate.metrics.task_files import TaskSource
from askgate.metrics.tasks import BadTask
from askgate.optimize.calibration.options import COST_RATIO, HOLDOUT, TRIALS, Options
from askgate.optimize.calibration.page import calibration_page
from askgate.optimize.calibration.result import CalibrationData
from askgate.optimize.grouping import as_text
from askgate.optimize.splitting import split

_LEAST_TASKS = 8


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
    max_wrong: float | None = None,
    holdout: float = HOLDOUT,
    trials: int = TRIALS,
    seed: int = 0,
    storage: str | None = None,
    study: str | None = None,
    workers: int = 1,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Calibration:
    """Tunes the weights, thresholds and scorer of `gate` on a task file, a task as a dict, or any number of either.

    It minimises the cost of mistakes, where a call that should have been held back costs `cost_ratio` needless
    questions. With `min_caught`, it minimises the needless questions at that share caught instead. The starting
    settings are kept unless beaten on the `holdout` share of the tasks, which the search never sees. With
    `max_wrong`, it gives the quietest settings that miss at most that share of wrong calls, with 95% confidence.

    `storage` is a database URL for Optuna. Runs with the same one share the `study`, whose total is `trials`.
    A bad task is left out and listed in `errors`. The gate is not changed, and its store is neither read nor written.
    """
    # Imported late: DSPy, Optuna and numpy are slow to load.
    from askgate.optimize.calibration.choosing import choose
    from askgate.optimize.calibration.reading import read_all, with_cached_reader
    from askgate.optimize.calibration.storage import opened
    from askgate.optimize.calibration.study import Study

    options = Options(cost_ratio, min_caught, max_wrong, holdout, trials, seed, workers)
    if study is not None and storage is None:
        raise InputError("A study's name needs a storage to keep it in. Give one, such as sqlite:///study.db.")
    gate = with_cached_reader(gate)
    with opened(storage) as trial_storage:  # first, so that a wrong URL costs no model calls
        readings, errors, warnings = read_all(gate, tasks, progress)
        _check_enough(readings, errors, options.level)
        train, held_out = _split(readings, holdout, seed)
        digest = _digest(train, gate.settings, cost_ratio if options.level is None else None, options.level, seed)
        name = study or _default_name(digest, [each.study_name for each in trial_storage.get_all_studies()])
        chosen = choose(gate, train, held_out, options, lambda ending: Study(trial_storage, name + ending, digest))
    return Calibration(
        **chosen,
        cost_ratio=cost_ratio,
        min_caught=min_caught,
        max_wrong=max_wrong,
        seed=seed,
        trials=trials,
        train_tasks=len(train),
        held_out_tasks=len(held_out),
        errors=errors,
        warnings=warnings,
    )


def _default_name(digest: str, taken: Sequence[str]) -> str:
    name, in_version_1 = f"askgate-2-{digest[:12]}", f"askgate-{digest[:12]}"
    if in_version_1 in taken and name not in taken:
        getLogger("askgate").warning(
            "The study %r was begun by an earlier askgate and cannot be resumed. Starting %r.", in_version_1, name
        )
    return name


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
    # As version 1 wrote them, so that a study begun then is recognised.
    at_default = {name for name in NEW_IN_VERSION_2 if getattr(start, name) == Settings.model_fields[name].default}
    begun = start.model_dump(exclude=at_default) | {"version": 1}
    return sha256(as_text([tasks, begun, ratio and float(ratio), level and float(level), seed]).encode()).hexdigest()
