"""Fits the scorer on all sources and without each, and scores every file under those weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

from askgate.api import Gate
from askgate.errors import InputError
from askgate.evidence.scorer import FEATURES
from askgate.gate import Settings
from askgate.inputs.host_hints import HostHints
from askgate.metrics.evaluation import evaluate
from askgate.metrics.labels import read_label
from askgate.metrics.rates import Rate
from askgate.metrics.task_files import STANDARD_INPUT, read_task_file
from askgate.metrics.tasks import BadTask
from askgate.modules.pipeline import Stages
from askgate.optimize.refitting.examples import CallExample, call_example
from askgate.optimize.refitting.regression import SourceMatrix, fit_weights

Progress = Callable[[Sequence[Any]], Iterable[Any]]


class VerdictRates(BaseModel, frozen=True):
    caught: Rate | None
    passed: Rate | None
    runs_undisturbed: Rate | None


class FileScores(BaseModel, frozen=True):
    source: str
    starting: VerdictRates
    fitted: VerdictRates
    left_out: VerdictRates | None  # None where there is no other source to fit on


class Refit(BaseModel, frozen=True):
    settings: Settings  # with the fitted weights as `scorer`
    prior_width: float
    files: dict[str, FileScores]
    errors: list[BadTask]  # tasks that are in no score, such as policy questions


def refit(
    files: Sequence[str],
    settings: Settings,
    globs: Sequence[tuple[str, str]] = (),
    progress: Progress = iter,
    hints: HostHints | None = None,
) -> Refit:
    """A file belongs to the source named beside the first of `globs` that fits it, or else is a source by itself.

    Raises InputError for a bad task, and where the tasks cannot teach the scorer both to pass and to hold.
    """
    source_of = _sources(files, globs)
    starting = _with_weights(settings, {name: feature.weight for name, feature in FEATURES.items()})
    stages = Stages(None, starting, hints=hints)
    calls: dict[str, list[CallExample]] = {}
    for file, source in source_of.items():
        calls.setdefault(source, []).extend(_read_calls(stages, file, progress))
    if len({call.must_hold for each in calls.values() for call in each if call.slots}) < 2:
        raise InputError(
            'There is too little to fit. Give tasks with "arguments": some that must pass, and some that must be '
            'held for a judgement, with "unstated" in the label.'
        )
    matrices = {source: SourceMatrix(each) for source, each in calls.items() if each}
    fit = fit_weights(list(matrices.values()))
    fitted = _with_weights(settings, fit.weights)
    without = {
        source: _with_weights(settings, fit_weights(others).weights)
        for source in calls
        if (others := [matrix for name, matrix in matrices.items() if name != source])
    }
    errors: dict[BadTask, None] = {}

    def rates(file: str, tried: Settings) -> VerdictRates:
        scores = evaluate(Gate(settings=tried, hints=hints), file, progress=progress)
        errors.update(dict.fromkeys(scores.errors))
        return VerdictRates(caught=scores.caught, passed=scores.passed, runs_undisturbed=scores.runs_undisturbed)

    scored = {
        file: FileScores(
            source=source,
            starting=rates(file, starting),
            fitted=rates(file, fitted),
            left_out=rates(file, without[source]) if source in without else None,
        )
        for file, source in source_of.items()
    }
    return Refit(settings=fitted, prior_width=fit.prior_width, files=scored, errors=list(errors))


def _sources(files: Sequence[str], globs: Sequence[tuple[str, str]]) -> dict[str, str]:
    if STANDARD_INPUT in files:
        raise InputError("Each file is read several times, which standard input cannot be. Save it to a file.")
    named: dict[str, str] = {}
    for name, glob in globs:
        fitting = [file for file in files if fnmatchcase(file, glob) or PurePath(file).match(glob)]
        if not fitting:
            raise InputError(f"The glob {glob!r} of the source {name!r} fits none of the files. Check its spelling.")
        named = dict.fromkeys(fitting, name) | named
    return {file: named.get(file, file) for file in files}


def _read_calls(stages: Stages, file: str, progress: Progress) -> list[CallExample]:
    calls = []
    for task in progress(read_task_file(file)):
        if isinstance(task, BadTask):
            raise InputError(task.error)
        try:
            if "arguments" in task.inputs:
                calls.append(call_example(stages, task, read_label(task.label)))
        except InputError as error:
            raise InputError(task.failed(error).error) from None
    return calls


def _with_weights(settings: Settings, weights: Mapping[str, float]) -> Settings:
    return settings.model_copy(update={"scorer": weights})
