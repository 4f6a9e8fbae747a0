"""`askgate judge`: a judgement for each task."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from askgate.api import Gate
from askgate.cli.batch import run_each
from askgate.cli.hints import watched
from askgate.cli.judgements import judgement_rows
from askgate.cli.options import (
    PACK_HELP,
    HintsOption,
    JsonOption,
    ProgramOption,
    ReaderOption,
    SettingsOption,
    StoreOption,
    TasksArgument,
)
from askgate.cli.terminal import errors_as_messages


@errors_as_messages()
def run(
    context: typer.Context,
    files: TasksArgument,
    policy: Annotated[Path, typer.Option("--policy", metavar="PACK", help=PACK_HELP)],
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    store: StoreOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
) -> None:
    """Judge each task's request against a pack of rules.

    The exit status is 0 whatever the decisions are, and 2 if the pack or any task was bad.
    """
    with closing(
        Gate(reader, settings=settings, program=program, policy=policy, hints=watched(context, hints), store=store)
    ) as gate:
        raise typer.Exit(run_each(files, lambda task: task.judge(gate), judgement_rows, json))
