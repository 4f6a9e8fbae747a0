"""`askgate check`: a verdict for each task."""

import sys
from typing import Annotated

import typer

from askgate.api import Gate
from askgate.cli.options import JsonOption, ReaderOption, SettingsOption
from askgate.cli.terminal import BAD_INPUT, errors_as_messages, plain, show, show_json, show_problem, with_progress
from askgate.cli.verdicts import as_json, labelled, verdict_record, verdict_rows
from askgate.errors import InputError
from askgate.metrics.task_files import read_task_file
from askgate.metrics.tasks import BadTask, Task


@errors_as_messages()
def run(
    files: Annotated[list[str], typer.Argument(metavar="TASKS...", help="Task files; - reads standard input.")],
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    json: JsonOption = False,
) -> None:
    """Give a verdict for each task.

    The exit status is 0 whatever the verdicts are, and 2 if any task was bad.
    """
    gate = Gate(reader, settings=settings)
    tasks = [task for file in files for task in read_task_file(file)]
    status = 0
    # On a terminal, the verdicts themselves show the progress.
    for task in tasks if sys.stdout.isatty() else with_progress(tasks):
        if bad := task if isinstance(task, BadTask) else _check(gate, task, json):
            status = BAD_INPUT
            if json:
                show_json(bad)
            else:
                show_problem(bad.error)
    raise typer.Exit(status)


def _check(gate: Gate, task: Task, json: bool) -> BadTask | None:
    try:
        verdict = task.run(gate)
    except InputError as error:
        return task.failed(error)
    if json:
        show_json(verdict_record(task.id, verdict))
    else:
        call = [("arguments", plain(as_json(verdict.arguments)))] if verdict.arguments else []
        show(plain(task.id, "bold"), labelled([*call, *verdict_rows(verdict)]), "")
    return None
