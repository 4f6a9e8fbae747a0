"""Reads the tasks once, and keeps what went wrong on the way."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from askgate.api import Gate
from askgate.metrics.readings import Reading, read_each
from askgate.metrics.task_files import TaskSource, read_tasks
from askgate.metrics.tasks import BadTask, Task


class Read(NamedTuple):
    readings: list[Reading]
    errors: list[BadTask]
    warnings: Counter[str]  # how many tasks got each


def read_all(
    gate: Gate, sources: TaskSource | Iterable[TaskSource], progress: Callable[[Sequence[Any]], Iterable[Any]]
) -> Read:
    given = [task for _, task in read_tasks(sources)]
    read = Read([], [task for task in given if isinstance(task, BadTask)], Counter())
    for result in read_each(gate, progress([task for task in given if isinstance(task, Task)])):
        if isinstance(result, BadTask):
            read.errors.append(result)
        else:
            read.readings.append(result)
            read.warnings.update(sorted(set(result.first_verdict(gate.settings).warnings)))
    return read
