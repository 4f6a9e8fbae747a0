"""All output goes through here, so that users' text is never markup or an escape code."""

import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import typer
from pydantic_core import to_json
from rich.console import Console, Group, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn
from rich.text import Text

from askgate.errors import AskgateError, InputError

BAD_INPUT = 2
# Controls, line separators, the marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

T = TypeVar("T")


def plain(words: object, style: str = "") -> Text:
    """`words` on one line, with anything that a terminal would obey spelt out."""
    return Text(_UNSAFE.sub(lambda unsafe: ascii(unsafe[0])[1:-1], str(words)), style, overflow="fold")


def show(*parts: RenderableType, stderr: bool = False) -> None:
    console = _console(stderr=stderr)
    with console.capture() as capture:
        console.print(Group(*parts))
    # Tables pad their lines, which would wrap when the window narrows.
    print(*(line.rstrip(" ") for line in capture.get().splitlines()), sep="\n", file=console.file, flush=True)


def show_json(value: object) -> None:
    typer.echo(json_line(value))


def json_line(value: object) -> bytes:
    """One line of JSON, in UTF-8 whatever the terminal's encoding."""
    line = to_json(value, inf_nan_mode="null").decode()
    return _UNSAFE.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", line).encode()


def show_problem(message: str, severity: str = "error") -> None:
    colour = "red" if severity == "error" else "yellow"
    _console(stderr=True).print(Text.assemble((f"{severity}: ", colour), plain(message)), soft_wrap=True)


@contextmanager
def errors_as_messages() -> Iterator[None]:
    try:
        yield
    except AskgateError as error:
        show_problem(str(error))
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else 1) from None


def with_progress(work: Sequence[T]) -> Iterable[T]:
    """`work`, with a bar on standard error if that is a terminal. The bar goes when the work is done."""
    console = _console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), "tasks", TimeRemainingColumn()
    hidden = not console.is_interactive
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden) as progress:
        yield from progress.track(work)


def with_count(work: Iterable[T], unit: str, *, is_hidden: bool = False) -> Iterator[T]:
    """`with_progress` for work of unknown length: a running count, and the time so far."""
    console = _console(stderr=True)
    columns = BarColumn(), "{task.completed:,}", unit, TimeElapsedColumn()
    hidden = is_hidden or not console.is_interactive
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden) as progress:
        counter = progress.add_task(unit, total=None)
        for count, item in enumerate(work, 1):
            progress.update(counter, completed=count)
            yield item


def _console(*, stderr: bool = False) -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Chinese must not crash a Latin-1 terminal
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
