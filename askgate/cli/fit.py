"""`askgate fit`: the local reader's heads, fitted on your own tasks."""

from pathlib import Path
from typing import Annotated

import typer

from askgate.cli.hints import watched
from askgate.cli.options import HintsOption, PolicyOption
from askgate.cli.terminal import errors_as_messages, plain, show, with_progress
from askgate.optimize.fitting import fit


@errors_as_messages()
def run(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="TASKS...", help="Labelled task files; - is standard input.")],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to write the heads.")],
    reader: Annotated[str, typer.Option("--reader", metavar="NAME", help='"local" or "local:FOLDER".')] = "local",
    policy: PolicyOption = None,
    hints: HintsOption = None,
) -> None:
    """Fit the local reader's heads on labelled tasks."""
    for fitted in fit(files, out, reader, with_progress, policy, watched(context, hints)):
        show(plain(f"{fitted.job.replace('_', ' ')}: {fitted.tasks} tasks", "bold"))
        if fitted.path:
            show(plain(f"  fitted {', '.join(fitted.heads)}, in {fitted.path}"))
        if fitted.kept:
            show(plain(f"  too few examples for {', '.join(fitted.kept)}; the shipped ones stay in use"))
    show(plain(f"Use them with --reader local:{out}, and compare with `askgate eval` on other tasks.", "dim"))
