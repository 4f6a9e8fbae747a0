"""`askgate memory`: an operator's view of a store. Its parts are imported late, so that --help needs no SQLAlchemy."""

import re
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic_core import from_json

from askgate.api import Gate
from askgate.cli.options import STORE_HELP, JsonOption, ThreadOption, UserOption
from askgate.cli.stored import show_overview, write_records
from askgate.cli.terminal import errors_as_messages, plain, show, show_json, show_problem
from askgate.errors import InputError
from askgate.inputs.names import read_optional_name

if TYPE_CHECKING:
    from askgate.memory.listing import ThreadFilter
    from askgate.memory.store.database import Database

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="List, export and forget what a store holds.")
Store = Annotated[str, typer.Option("--store", metavar="URL", help=STORE_HELP)]

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_AGE = re.compile(r"([0-9]{1,7}(?:\.[0-9]+)?) ?([smhdw])")


@app.command("list")
@errors_as_messages()
def list_(store: Store, thread: ThreadOption = None, user: UserOption = None, json: JsonOption = False) -> None:
    """List threads, preferences, and the calls that wait for `record`."""
    from askgate.memory.listing import overview

    with _opened(store) as database, database.transaction(write=False) as connection:
        found = overview(connection, _selection(thread, user))
    (show_json if json else show_overview)(found)


@app.command()
@errors_as_messages()
def export(
    store: Store,
    thread: ThreadOption = None,
    user: UserOption = None,
    tasks: Annotated[bool, typer.Option("--tasks", help="Write labelled tasks for `eval`, as JSON Lines.")] = False,
    out: Annotated[Path | None, typer.Option("--out", metavar="FILE", help="A new file to write to.")] = None,
    _: Annotated[bool, typer.Option("--json", help="An export is always JSON.")] = False,
) -> None:
    """Export all that is stored for a thread, a user or everyone; or what happened, as labelled tasks."""
    from askgate.memory import listing, outcomes

    selection = _selection(thread, user)
    with _opened(store) as database, database.transaction(write=False) as connection:
        records = (
            list(outcomes.labelled_tasks(connection, selection)) if tasks else [listing.export(connection, selection)]
        )
    if not records:
        show_problem("no user has corrected, supplied or confirmed a value here, so there are no tasks.", "warning")
    elif not (tasks or records[0]["threads"] or records[0]["preferences"]):
        show_problem("nothing is stored for this selection.", "warning")
    write_records(records, out)


@app.command()
@errors_as_messages()
def forget(store: Store, thread: ThreadOption = None, user: UserOption = None, json: JsonOption = False) -> None:
    """Remove one thread, or with only --user, all of a user's threads and preferences."""
    from askgate.memory.listing import overview
    from askgate.memory.store.erasure import forget_thread, forget_user

    selection = _selection(thread, user)
    if thread is None and user is None:
        raise InputError("Say what to forget: --thread NAME, or --user NAME.")
    with _opened(store) as database:
        with database.transaction(write=False) as connection:
            found = overview(connection, selection)
        if thread is None:
            removed = forget_user(database, str(user))
        else:
            owner = found["threads"][0]["user"] if found["threads"] else user
            removed = int(forget_thread(database, thread, owner))
    if not (removed or found["preferences"]):
        show_problem("nothing is stored under that name. `askgate memory list` shows the names.", "warning")
    _show_removed({"threads": removed, "preferences": len(found["preferences"])}, json)


@app.command()
@errors_as_messages()
def expire(
    store: Store,
    older_than: Annotated[str, typer.Option("--older-than", metavar="AGE", help="Such as 12h, 30d or 8w.")],
    json: JsonOption = False,
) -> None:
    """Remove every user's threads that were last used longer ago than this, except those with an unknown outcome."""
    from askgate.memory.store import erasure

    if not (age := _AGE.fullmatch(older_than.strip())):
        raise InputError(f"--older-than is {older_than!r}. Give a number with s, m (minutes), h, d or w, such as 30d.")
    with _opened(store) as database:
        removed = erasure.expire(database, timedelta(**{_UNITS[age[2]]: float(age[1])}))
    _show_removed({"threads": removed}, json)


@app.command()
@errors_as_messages()
def record(
    verdict: Annotated[str, typer.Argument(metavar="VERDICT", help="An id that `list` shows as waiting.")],
    store: Store,
    happened: Annotated[bool, typer.Option("--happened/--not-happened", help="Whether the action took place.")],
    result: Annotated[str, typer.Option(metavar="JSON", help="What a repeat of the call is to return.")] = "null",
    note: Annotated[str, typer.Option(metavar="TEXT", help="Who checked, and how.")] = "",
    json: JsonOption = False,
) -> None:
    """Record how a call with an unknown outcome, or a handoff, ended."""
    try:
        value = from_json(result, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"--result is not valid JSON ({error}). Put plain text in double quotes.") from None
    with _opened(store), closing(Gate(store=store)) as gate:
        gate.record(verdict, happened=happened, result=value, note=note)
    if json:
        show_json({"verdict": verdict, "happened": happened})
    else:
        show(plain(f"Recorded: it {'happened' if happened else 'did not happen'}."))


def _opened(store: str) -> "closing[Database]":
    from askgate.memory.store.existing import open_existing

    return closing(open_existing(store))


def _selection(thread: str | None, user: str | None) -> "ThreadFilter":
    from askgate.memory.listing import ThreadFilter

    return ThreadFilter(read_optional_name("--thread", thread), read_optional_name("--user", user))


def _show_removed(counts: dict[str, int], json: bool) -> None:
    if json:
        show_json(counts)
    else:
        show(plain(" ".join(f"{name.capitalize()} removed: {count}." for name, count in counts.items())))
