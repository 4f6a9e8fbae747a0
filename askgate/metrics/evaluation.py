"""Runs a gate and the baselines over labelled tasks, and adds up the scores."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Verdict
from askgate.metrics.baselines import BASELINES
from askgate.metrics.curves import frontier
from askgate.metrics.excerpts import excerpt_of
from askgate.metrics.labels import CLEARED, Judged, Scorable
from askgate.metrics.metric import Metric
from askgate.metrics.mistakes_by_rule import mistakes_by_rule
from askgate.metrics.pages.evaluated import evaluation_page
from askgate.metrics.rates import Rate, balanced, wilson
from askgate.metrics.report import Breakdown, Comparison, EvaluationData, Failure, Scores
from askgate.metrics.runs import Run
from askgate.metrics.scores import REPORTED, caught, passed
from askgate.metrics.task_files import TaskSource, read_entries
from askgate.metrics.tasks import BadTask, Task
from askgate.metrics.trials import SET_UPS, Runner, Trial

Results = Sequence[tuple[Trial, Scorable | Judged]]


class _SolvedRun(NamedTuple):
    file: str | None
    good: list[Trial]


class Evaluation(EvaluationData, frozen=True):
    """The scores over all tasks, and for each file. The tasks in `errors` are in no score."""

    def html(self) -> str:
        """A report for a browser, as one page that needs no other file. Save it as UTF-8."""
        return evaluation_page(self)


def evaluate(
    gate: Gate,
    tasks: TaskSource | Iterable[TaskSource],
    *,
    repeats: int = 1,
    retrieved_only: bool = False,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Evaluation:
    """Scores `gate` on a file of tasks or runs, a task or run as a dict, or any number of these.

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
    solved: list[_SolvedRun] = []

    def attempt(run: Callable[[str | None, Task], Trial], file: str | None, tasks: list[Task]) -> list[Trial]:
        before = len(trials)
        for task in tasks:
            try:
                trials.append(run(file, task))
            except InputError as error:
                errors.append(task.failed(error))
        return trials[before:]

    for file, entry in progress(list(read_entries(tasks))):
        if isinstance(entry, BadTask):
            errors.append(entry)
        elif isinstance(entry, Run):
            good = attempt(runner.run, file, entry.good)
            attempt(runner.run_wrong_call, file, entry.wrong)
            if entry.solved and len(good) == len(entry.good):
                solved.append(_SolvedRun(file, good))
        else:
            attempt(runner.run, file, [entry])
    if not trials:
        cause = errors[0].error if errors else "Give at least one, or a run with a good or a wrong call."
        raise InputError(f"No task could be scored. {cause}")
    return Evaluation(
        **dict(_break_down(trials, solved)),
        files={
            file: _break_down(group, [run for run in solved if run.file == file])
            for file, group in _group(trials, lambda trial: trial.file).items()
        },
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


def _break_down(trials: list[Trial], solved: Sequence[_SolvedRun]) -> Breakdown:
    kinds = _group(trials, lambda trial: trial.label.kind)
    calls = (trial for trial in trials if trial.task.has_call and not trial.is_wrong_call)
    return Breakdown(
        **dict(_compare(trials, solved)),
        kinds={kind: _compare(kinds[kind]) for kind in sorted(kinds)},
        mistakes_by_rule=mistakes_by_rule(
            (trial.label, trial.outcome) for trial in calls if isinstance(trial.outcome, Verdict)
        ),
    )


def _compare(trials: list[Trial], solved: Sequence[_SolvedRun] = ()) -> Comparison:
    baselines = {
        name: _score(results, solved)
        for name in (*BASELINES, *SET_UPS)
        if (results := [(trial, trial.baselines[name]) for trial in trials if name in trial.baselines])
    }
    good_calls = (trial.outcome for trial in trials if "arguments" in trial.task.inputs and not trial.label.must_hold)
    own: dict[str, Any] = {
        "agreement": _share(trial.is_steady for trial in trials if len(trial.runs) > 1),
        "needless_suggestions": _share(
            any(slot.suggested is not None for slot in each.slots) for each in good_calls if isinstance(each, Verdict)
        ),
    }
    scores = _score([(trial, trial.outcome) for trial in trials], solved)
    return Comparison(**dict(scores) | own, baselines=baselines)


def _score(results: Results, solved: Sequence[_SolvedRun]) -> Scores:
    labelled = [result for result in results if not result[0].is_wrong_call]
    open_requests = [result for result in labelled if not result[0].task.has_call]
    cleared = {id(trial) for trial, outcome in results if _is_cleared(outcome)}
    return Scores(
        tasks=len(results),
        balanced_accuracy=balanced(_rate(caught, open_requests), _rate(passed, open_requests)),
        runs_undisturbed=_share(all(id(trial) in cleared for trial in run.good) for run in solved),
        wrong_held=_share(not _is_cleared(outcome) for trial, outcome in results if trial.is_wrong_call),
        **{metric.name: _rate(metric, labelled) for metric in REPORTED},
    )


def _is_cleared(outcome: Scorable | Judged) -> bool:
    return not isinstance(outcome, Judged) and outcome.action in CLEARED


def _share(hits: Iterable[bool]) -> Rate | None:
    counts = Counter(hits)
    return wilson(counts[True], counts.total())


def _rate(metric: Metric, results: Results) -> Rate | None:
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
    if trial.is_wrong_call:
        counts = {"wrong_held": (int(not _is_cleared(outcome)), 1)}
    else:
        counts = {metric.name: metric.count(trial.label, outcome) for metric in REPORTED}
    counts["agreement"] = trial.is_steady, 1
    missed = [name for name, (hits, chances) in counts.items() if hits < chances]
    if not missed:
        return None
    result: dict[str, Any] = {"verdict": outcome.masked() if isinstance(outcome, Verdict) else outcome}
    if isinstance(outcome, Judged):
        result = {"judgement": outcome.judgement, "false_claims": outcome.false_claims}
    task = trial.task
    result["excerpt"] = excerpt_of(task, outcome.slots if isinstance(outcome, Verdict) else ())
    return Failure(task=task.id, place=task.place, missed=missed, label=trial.label, answers=trial.answers, **result)
