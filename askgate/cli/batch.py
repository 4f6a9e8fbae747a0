"""Runs the tasks of some files in order, and prints each result or error in its place."""

import sys
from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel

from askgate.cli.rows import Row, labelled
from askgate.cli.terminal import BAD_INPUT, plain, show, show_json, show_problem, with_progress
from askgate.errors import InputError
from askgate.gate import Verdict
from askgate.metrics.task_files import read_task_file
from askgate.metrics.tasks import BadTask, Task

Result = TypeVar("Result", bound=BaseModel)


def run_each(
    files: list[str], run: Callable[[Task], Result], rows: Callable[[Result], Iterable[Row]], json: bool
) -> int:
    """Gives the exit status."""
    tasks = [task for file in files for task in read_task_file(file)]
    status = 0
    # On a terminal, the results themselves show the progress.
    for task in tasks if sys.stdout.isatty() else with_progress(tasks):
        if bad := task if isinstance(task, BadTask) else _run_one(task, run, rows, json):
            status = BAD_INPUT
            if json:
                show_json(bad)
            else:
                show_problem(bad.error)
    return status


def show_record(task: Task, result: BaseModel) -> None:
    shown = result.masked() if isinstance(result, Verdict) else result
    show_json({"task": task.id, **shown.model_dump(mode="json")})


def _run_one(
    task: Task, run: Callable[[Task], Result], rows: Callable[[Result], Iterable[Row]], json: bool
) -> BadTask | None:
    try:
        result = run(task)
    except InputError as error:
        return task.failed(error)
    if json:
        show_record(task, result)
    else:
        show(plain(task.id, "bold"), labelled(rows(result)), "")
    return None
