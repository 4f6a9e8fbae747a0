"""`askgate compile`: better prompts for a language-model reader, from your own tasks."""

import os
from pathlib import Path
from typing import Annotated

import typer

from askgate.api import Gate
from askgate.cli.hints import watched
from askgate.cli.options import (
    HintsOption,
    JsonOption,
    PolicyOption,
    ProgramOption,
    ReaderOption,
    SettingsOption,
    TasksArgument,
)
from askgate.cli.terminal import BAD_INPUT, errors_as_messages, plain, show, show_json, show_problem, with_progress
from askgate.errors import InputError
from askgate.optimize.compilation.report import DEFAULT_HOLDOUT, DEFAULT_MAX_CALLS


@errors_as_messages()
def run(
    context: typer.Context,
    files: TasksArgument,
    out: Annotated[Path | None, typer.Option(metavar="PROGRAM.json", help="Where to write the program.")] = None,
    reader: ReaderOption = "none",
    optimizer: Annotated[str, typer.Option(metavar="NAME", help='"bootstrap", "mipro" or "gepa".')] = "bootstrap",
    signature: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help='"extract", "annotate" or "judge"; may be repeated. By default, all.'),
    ] = None,
    max_calls: Annotated[int, typer.Option(metavar="N", help="The most model calls, in all.")] = DEFAULT_MAX_CALLS,
    holdout: Annotated[float, typer.Option(metavar="SHARE", help="The share of tasks to score on.")] = DEFAULT_HOLDOUT,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the split and the search.")] = 0,
    teacher: Annotated[str | None, typer.Option(metavar="NAME", help="A model to write the prompts.")] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="For one model call; 60 by default.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="State the model calls, and make none.")] = False,
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
) -> None:
    """Compile a language-model reader's prompts on labelled tasks.

    The exit status is 0 whatever the scores are, 1 if the model failed throughout, and 2 if any task was bad.
    """
    # Imported late: it loads DSPy.
    from askgate.optimize.compilation.compiler import Compiler

    destination = None if dry_run else _writable(out, files)
    gate = Gate(
        reader, settings=settings, program=program, policy=policy, hints=watched(context, hints), timeout=timeout
    )
    compiler = Compiler(gate, files, optimizer, signature or None, max_calls, holdout, seed, teacher)
    for bad in compiler.errors:
        show_problem(bad.error)
    show(*map(plain, str(compiler.plan).splitlines()), stderr=json)
    if destination:
        compilation = compiler.run(with_progress)
        compilation.save(destination)
        if json:
            show_json(compilation.model_dump(mode="json", exclude={"program"}) | {"conclusion": compilation.conclusion})
        else:
            show("", *map(plain, str(compilation).splitlines()))
            show(plain(f"Wrote {destination}, for --program. It may hold text from your tasks.", "dim"))
    elif json:
        show_json({"plan": compiler.plan, "calls_planned": compiler.plan.calls, "errors": compiler.errors})
    raise typer.Exit(BAD_INPUT if compiler.errors else 0)


def _writable(out: Path | None, files: list[str]) -> Path:
    """Checked first, so that no call is paid for in vain."""
    if out is None:
        raise InputError("Say where to write the program, with --out PROGRAM.json.")
    if out.resolve() in (Path(file).resolve() for file in files):
        raise InputError(f"{out} is one of the task files. Give --out another name.")
    if out.is_dir() or not out.parent.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
        raise InputError(f"{out}: cannot write the program there. Give --out a file in a folder that you can write to.")
    return out
