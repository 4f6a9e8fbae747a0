"""`askgate refit`: the scorer's weights, fitted on labelled tasks and runs."""

from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from askgate.cli.hints import watched
from askgate.cli.options import HintsOption, JsonOption, SettingsOption
from askgate.cli.score_tables import start_table
from askgate.cli.terminal import errors_as_messages, plain, show, show_json, show_problem, with_progress
from askgate.errors import InputError
from askgate.gate.settings import read_settings
from askgate.metrics.rates import Rate

if TYPE_CHECKING:
    from askgate.optimize.refitting import FileScores


@errors_as_messages()
def run(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="TASKS...", help="Files of labelled tasks or runs.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The settings file to write.")],
    source: Annotated[
        list[str] | None, typer.Option("--source", metavar="NAME=GLOB", help="Count these files as one source.")
    ] = None,
    settings: SettingsOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
) -> None:
    """Refit the scorer, and score each file before, after, and with its source left out of the fit."""
    from askgate.optimize.refitting import refit  # late: other commands need not wait for numpy

    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"{out}: cannot write the settings file there. Name a file in a folder that exists.")
    globs = [_name_and_glob(each) for each in source or ()]
    result = refit(files, read_settings(settings), globs, with_progress, watched(context, hints))
    result.settings.save(out)
    if json:
        show_json(result)
    else:
        show(
            _table(result.files),
            "",
            plain("Caught / passed, in percent. Left out: fitted without the file's source.", "dim"),
            plain(f"Wrote {out}. The prior's standard deviation was {result.prior_width}.", "dim"),
        )
    if result.errors:
        show_problem(f"tasks in no score: {len(result.errors)}. The first is {result.errors[0].error}", "warning")


def _name_and_glob(option: str) -> tuple[str, str]:
    name, _, glob = option.partition("=")
    if not (name and PurePath(glob).parts):
        raise InputError(f"--source is {option!r}. Write NAME=GLOB, such as 'support=tickets-*.jsonl'.")
    return name, glob


def _table(files: "dict[str, FileScores]") -> Table:
    table = start_table("", "starting", "fitted", "left out")
    for file, scores in files.items():
        ways = scores.starting, scores.fitted, scores.left_out
        cells = [f"{_percent(way.caught)} / {_percent(way.passed)}" if way else "-" for way in ways]
        table.add_row(plain(file), *cells)
        if scores.starting.runs_undisturbed:
            table.add_row("  runs undisturbed", *(_percent(way.runs_undisturbed if way else None) for way in ways))
    return table


def _percent(rate: Rate | None) -> str:
    return f"{100 * rate.value:5.1f}" if rate else "    -"
