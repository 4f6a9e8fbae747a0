"""Reads the tasks once, and checks the held-out ones again where other settings may change what a check finds."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, NamedTuple

from askgate.api import Gate
from askgate.errors import InputError
from askgate.evidence.scorer import scorer_with
from askgate.gate import Settings
from askgate.metrics.readings import Reading, read_each
from askgate.metrics.task_files import TaskSource, read_tasks
from askgate.metrics.tasks import BadTask, Task
from askgate.modules.cache import cached

Progress = Callable[[Sequence[Any]], Iterable[Any]]


class Read(NamedTuple):
    readings: list[Reading]
    errors: list[BadTask]
    warnings: Counter[str]  # how many tasks got each


def with_cached_reader(gate: Gate) -> Gate:
    """A copy whose reader is asked nothing twice."""
    twin = _under(gate, gate.settings)
    if twin.pipeline.reader:
        twin.pipeline.reader = cached(twin.pipeline.reader)
    return twin


def read_all(gate: Gate, sources: TaskSource | Iterable[TaskSource], progress: Progress) -> Read:
    given = [task for _, task in read_tasks(sources)]
    read = Read([], [task for task in given if isinstance(task, BadTask)], Counter())
    for result in read_each(gate, progress([task for task in given if isinstance(task, Task)]), keep_state=True):
        if isinstance(result, BadTask):
            read.errors.append(result)
        else:
            read.readings.append(result)
            read.warnings.update(sorted(set(result.first_verdict(gate.settings).warnings)))
    return read


class HeldOutTasks:
    def __init__(self, gate: Gate, readings: Sequence[Reading]) -> None:
        self._gate, self._first = gate, readings
        self._last = gate.settings, readings

    def under(self, settings: Settings) -> Sequence[Reading]:
        """Readings whose outcomes under `settings` are those of real checks."""
        for read_with, readings in (self._gate.settings, self._first), self._last:
            if _evidence_settings(read_with) == _evidence_settings(settings):
                return readings
        readings = []
        for result in read_each(_under(self._gate, settings), [each.task for each in self._first], keep_state=True):
            if isinstance(result, BadTask):
                raise InputError(result.error)
            readings.append(result)
        self._last = settings, readings
        return readings


def _evidence_settings(settings: Settings) -> tuple[object, ...]:
    return settings.accept_irreversible, settings.accept_reversible, settings.scorer


def _under(gate: Gate, settings: Settings) -> Gate:
    twin = copy(gate)
    twin.pipeline = copy(gate.pipeline)
    if settings.scorer != gate.settings.scorer:
        twin.pipeline.scorer = scorer_with(settings.scorer)
    twin.pipeline.settings = settings
    return twin
