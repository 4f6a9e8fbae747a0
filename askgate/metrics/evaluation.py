"""Runs a gate and the baselines over labelled tasks, and adds up the scores."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from askgate.api import Gate
from askgate.errors import InputError
from askgate.metrics.baselines import BASELINES
from askgate.metrics.curves import frontier
from askgate.metrics.excerpts import excerpt_of
from askgate.metrics.labels import Judged, Outcome
from askgate.metrics.metric import Metric
from askgate.metrics.rates import Rate, balanced, wilson
from askgate.metrics.report import Breakdown, Comparison, Evaluation, Failure, Scores
from askgate.metrics.scores import REPORTED, caught, passed
from askgate.metrics.task_files import TaskSource, read_tasks
from askgate.metrics.tasks import BadTask
from askgate.metrics.trials import SET_UPS, Runner, Trial


def evaluate(
    gate: Gate,
    tasks: TaskSource | Iterable[TaskSource],
    *,
    repeats: int = 1,
    retrieved_only: bool = False,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Evaluation:
    """Scores `gate` on a task file, a task as a dict, or any number of either.

    A bad task is left out and listed in `errors`. InputError is raised for a file that cannot be read, and when no
    task can be scored. `progress` wraps the list of work, as `tqdm` does.

    With `repeats`, each task runs that often: the first run is scored, and all count for `agreement`. Where the pack
    has prose clauses, a policy question is also judged with all of them and with none, unless `retrieved_only`.

    The gate's store is neither read nor written. Tasks that share a `thread` see one another within this run only.
    """
    if not isinstance(repeats, int) or repeats < 1:
        raise InputError(f"repeats is {repeats!r}. Give a whole number, 1 or more.")
    runner = Runner(gate, repeats, retrieved_only)
    trials: list[Trial] = []
    errors: list[BadTask] = []
    for file, task in progress(list(read_tasks(tasks))):
        if isinstance(task, BadTask):
            errors.append(task)
            continue
        try:
            trials.append(runner.run(file, task))
        except InputError as error:
            errors.append(task.failed(error))
    if not trials:
        raise InputError(f"No task could be scored. {errors[0].error if errors else 'Give at least one.'}")
    return Evaluation(
        **dict(_break_down(trials)),
        files={file: _break_down(group) for file, group in _group(trials, lambda trial: trial.file).items()},
        failures=[failure for trial in trials if (failure := _failure(trial))],
        errors=errors,
        warnings=Counter(warning for trial in trials for warning in _warnings(trial)),
        model_calls=sum(run.usage.model_calls for trial in trials for run in (*trial.runs, *trial.set_ups.values())),
        seconds=sum(trial.runs[0].usage.seconds for trial in trials),
        settings=gate.settings,
        curve=frontier([trial.reading for trial in trials if trial.reading], gate.settings),
    )


def _group(trials: list[Trial], key: Callable[[Trial], str | None]) -> dict[str, list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        if (name := key(trial)) is not None:
            groups[name].append(trial)
    return groups


def _break_down(trials: list[Trial]) -> Breakdown:
    kinds = _group(trials, lambda trial: trial.label.kind)
    return Breakdown(**dict(_compare(trials)), kinds={kind: _compare(kinds[kind]) for kind in sorted(kinds)})


def _compare(trials: list[Trial]) -> Comparison:
    baselines = {
        name: _score(results)
        for name in (*BASELINES, *SET_UPS)
        if (results := [(trial, trial.baselines[name]) for trial in trials if name in trial.baselines])
    }
    repeated = [trial for trial in trials if len(trial.runs) > 1]
    agreement = wilson(sum(trial.is_steady for trial in repeated), len(repeated))
    scores = _score([(trial, trial.outcome) for trial in trials])
    return Comparison(**{**dict(scores), "agreement": agreement}, baselines=baselines)


def _score(results: Sequence[tuple[Trial, Outcome | Judged]]) -> Scores:
    open_requests = [result for result in results if not result[0].task.has_call]
    return Scores(
        tasks=len(results),
        balanced_accuracy=balanced(_rate(caught, open_requests), _rate(passed, open_requests)),
        **{metric.name: _rate(metric, results) for metric in REPORTED},
    )


def _rate(metric: Metric, results: Sequence[tuple[Trial, Outcome | Judged]]) -> Rate | None:
    counts = [metric.count(trial.label, outcome) for trial, outcome in results]
    return wilson(sum(hits for hits, _ in counts), sum(chances for _, chances in counts))


def _warnings(trial: Trial) -> Iterable[str]:
    """Each once. A reader that fails in another set-up spoils the comparison, so that shows too."""
    own = [warning for run in trial.runs for warning in run.warnings]
    others = [
        f"With {name}: {warning}"
        for name, judgement in trial.set_ups.items()
        for warning in judgement.warnings
        if warning not in own
    ]
    return list(dict.fromkeys([*own, *others]))


def _failure(trial: Trial) -> Failure | None:
    outcome = trial.outcome
    counts = {metric.name: metric.count(trial.label, outcome) for metric in REPORTED}
    counts["agreement"] = trial.is_steady, 1
    missed = [name for name, (hits, chances) in counts.items() if hits < chances]
    if not missed:
        return None
    result: dict[str, Any] = {"verdict": outcome}
    if isinstance(outcome, Judged):
        result = {"judgement": outcome.judgement, "false_claims": outcome.false_claims}
    task = trial.task
    result["excerpt"] = excerpt_of(task)
    return Failure(task=task.id, place=task.place, missed=missed, label=trial.label, answers=trial.answers, **result)
