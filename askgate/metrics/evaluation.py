"""Runs a gate and the baselines over labelled tasks, and adds up the scores."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Verdict
from askgate.metrics.baselines import BASELINES
from askgate.metrics.labels import Label, Outcome, read_label
from askgate.metrics.rates import Rate, balanced, wilson
from askgate.metrics.report import Breakdown, Comparison, Evaluation, Failure, Scores
from askgate.metrics.scores import REPORTED, Metric, caught, passed
from askgate.metrics.task_files import file_name, read_task_file
from askgate.metrics.tasks import BadTask, Task, read_task

TaskSource = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Trial:
    file: str | None
    task: Task
    label: Label
    verdict: Verdict
    baselines: dict[str, Outcome]


def evaluate(
    gate: Gate,
    tasks: TaskSource | Iterable[TaskSource],
    *,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Evaluation:
    """Scores `gate` on a task file, a task as a dict, or any number of either.

    A bad task is left out and listed in `errors`. InputError is raised for a file that cannot be read, and when no
    task can be scored. `progress` wraps the list of work, as `tqdm` does.
    """
    trials: list[_Trial] = []
    errors: list[BadTask] = []
    for file, task in progress(list(_read(tasks))):
        if isinstance(task, BadTask):
            errors.append(task)
            continue
        try:
            trials.append(_try(gate, file, task))
        except InputError as error:
            errors.append(task.failed(error))
    if not trials:
        raise InputError(f"No task could be scored. {errors[0].error if errors else 'Give at least one.'}")
    return Evaluation(
        **dict(_break_down(trials)),
        files={file: _break_down(group) for file, group in _group(trials, lambda trial: trial.file).items()},
        failures=[failure for trial in trials if (failure := _failure(trial))],
        errors=errors,
        warnings=Counter(warning for trial in trials for warning in dict.fromkeys(trial.verdict.warnings)),
        model_calls=sum(trial.verdict.usage.model_calls for trial in trials),
        seconds=sum(trial.verdict.usage.seconds for trial in trials),
    )


def _read(sources: TaskSource | Iterable[TaskSource]) -> Iterator[tuple[str | None, Task | BadTask]]:
    if isinstance(sources, str | os.PathLike | Mapping) or not isinstance(sources, Iterable):
        sources = [sources]
    files = set()
    for number, source in enumerate(sources, 1):
        if not isinstance(source, str | os.PathLike):
            yield None, read_task(source, f"task {number}")
        elif (name := file_name(source)) not in files:  # counting a file twice would narrow the intervals
            files.add(name)
            yield from ((name, task) for task in read_task_file(source))


def _try(gate: Gate, file: str | None, task: Task) -> _Trial:
    label = read_label(task.label)
    verdict = task.run(gate)
    baselines: dict[str, Outcome] = {name: outcome for name, check in BASELINES.items() if (outcome := check(task))}
    return _Trial(file, task, label, verdict, baselines)


def _group(trials: list[_Trial], key: Callable[[_Trial], str | None]) -> dict[str, list[_Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        if (name := key(trial)) is not None:
            groups[name].append(trial)
    return groups


def _break_down(trials: list[_Trial]) -> Breakdown:
    kinds = _group(trials, lambda trial: trial.label.kind)
    return Breakdown(**dict(_compare(trials)), kinds={kind: _compare(kinds[kind]) for kind in sorted(kinds)})


def _compare(trials: list[_Trial]) -> Comparison:
    baselines = {
        name: _score(results)
        for name in BASELINES
        if (results := [(trial, trial.baselines[name]) for trial in trials if name in trial.baselines])
    }
    return Comparison(**dict(_score([(trial, trial.verdict) for trial in trials])), baselines=baselines)


def _score(results: Sequence[tuple[_Trial, Outcome]]) -> Scores:
    open_requests = [result for result in results if result[0].task.inputs.keys().isdisjoint(("tool", "slots"))]
    return Scores(
        tasks=len(results),
        balanced_accuracy=balanced(_rate(caught, open_requests), _rate(passed, open_requests)),
        **{metric.name: _rate(metric, results) for metric in REPORTED},
    )


def _rate(metric: Metric, results: Sequence[tuple[_Trial, Outcome]]) -> Rate | None:
    counts = [metric.count(trial.label, outcome) for trial, outcome in results]
    return wilson(sum(hits for hits, _ in counts), sum(chances for _, chances in counts))


def _failure(trial: _Trial) -> Failure | None:
    counts = {metric.name: metric.count(trial.label, trial.verdict) for metric in REPORTED}
    if missed := [name for name, (hits, chances) in counts.items() if hits < chances]:
        task = trial.task
        return Failure(task=task.id, place=task.place, missed=missed, label=trial.label, verdict=trial.verdict)
    return None
