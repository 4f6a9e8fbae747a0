"""Reads the tasks once, and keeps what went wrong on the way."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, NamedTuple

from askgate.api import Gate
from askgate.gate import Verdict
from askgate.gate.rules import BUDGET
from askgate.metrics.readings import Reading, read_each
from askgate.metrics.task_files import TaskSource, read_tasks
from askgate.metrics.tasks import BadTask, Task
from askgate.modules.case import Case, Meter
from askgate.modules.pipeline import Pipeline


class Read(NamedTuple):
    readings: list[Reading]
    errors: list[BadTask]
    warnings: Counter[str]  # how many tasks got each


class _Heard(Pipeline):
    """A reading holds no warnings, and settings that were tuned while the reader failed must not pass unremarked."""

    def __init__(self, like: Pipeline) -> None:
        self.__dict__.update(vars(like))
        self.warnings: set[str] = set()

    def conclude(self, case: Case, meter: Meter, budget: int = BUDGET) -> Verdict:
        self.warnings.update(case.warnings)
        return super().conclude(case, meter, budget)


def read_all(
    gate: Gate, sources: TaskSource | Iterable[TaskSource], progress: Callable[[Sequence[Any]], Iterable[Any]]
) -> Read:
    given = [task for _, task in read_tasks(sources)]
    read = Read([], [task for task in given if isinstance(task, BadTask)], Counter())
    gate = copy(gate)
    gate.pipeline = heard = _Heard(gate.pipeline)
    for result in read_each(gate, progress([task for task in given if isinstance(task, Task)])):
        if isinstance(result, BadTask):
            read.errors.append(result)
        else:
            read.readings.append(result)
            read.warnings.update(sorted(heard.warnings))
        heard.warnings.clear()
    return read
