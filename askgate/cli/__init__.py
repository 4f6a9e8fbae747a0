"""The `askgate` command. Each subcommand has its own file."""

import warnings
from importlib.metadata import version
from typing import Annotated

import typer

from askgate.cli import (
    calibrate,
    chat,
    check,
    compile,
    demo,
    eval,
    fit,
    judge,
    memory,
    refit,
    replay,
    review,
    serve,
    simulate,
)
from askgate.gate.wording import printable

# Typer's own tracebacks and help would print users' text as markup.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("demo")(demo.run)
app.command("check")(check.run)
app.command("judge")(judge.run)
app.command("chat")(chat.run)
app.command("review")(review.run)
app.command("replay")(replay.run)
app.command("eval")(eval.run)
app.command("simulate")(simulate.run)
app.command("calibrate")(calibrate.run)
app.command("compile")(compile.run)
app.command("fit")(fit.run)
app.command("refit")(refit.run)
app.command("serve")(serve.run)
app.add_typer(memory.app, name="memory")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"askgate {version('askgate')}")
        raise typer.Exit


@app.callback()
def _main(
    context: typer.Context,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Check an agent's tool calls against what the user really said."""
    context.with_resource(warnings.catch_warnings())
    warnings.showwarning = lambda message, *_, **__: typer.echo(f"warning: {printable(str(message))}", err=True)
