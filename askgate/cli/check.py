"""`askgate check`: a verdict for each task."""

from collections.abc import Iterator
from contextlib import closing

import typer

from askgate.api import Gate
from askgate.cli.batch import run_each
from askgate.cli.hints import watched
from askgate.cli.options import (
    HintsOption,
    JsonOption,
    PolicyOption,
    ProgramOption,
    ReaderOption,
    SettingsOption,
    StoreOption,
    TasksArgument,
)
from askgate.cli.rows import Row
from askgate.cli.terminal import errors_as_messages, plain
from askgate.cli.verdicts import verdict_rows
from askgate.gate import Verdict
from askgate.metrics.text import as_json


@errors_as_messages()
def run(
    context: typer.Context,
    files: TasksArgument,
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    store: StoreOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
) -> None:
    """Give a verdict for each task.

    The exit status is 0 whatever the verdicts are, and 2 if any task was bad.
    """
    with closing(
        Gate(reader, settings=settings, program=program, policy=policy, hints=watched(context, hints), store=store)
    ) as gate:
        raise typer.Exit(run_each(files, lambda task: task.run(gate), _rows, json))


def _rows(verdict: Verdict) -> Iterator[Row]:
    if verdict.arguments:
        yield "arguments", plain(as_json(verdict.masked().arguments))
    yield from verdict_rows(verdict)
