"""What a store holds, for people to read and for files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from askgate.cli.rows import Row, labelled
from askgate.cli.terminal import json_line, plain, show, show_json
from askgate.errors import InputError
from askgate.metrics.text import as_json


def show_overview(found: Mapping[str, Sequence[Mapping[str, Any]]]) -> None:
    rows = list(_rows(found))
    show(labelled(rows) if rows else plain("Nothing is stored."))


def write_records(records: Sequence[object], out: Path | None) -> None:
    if out is None:
        for record in records:
            show_json(record)
        return
    try:
        # Never over a file: it may be the store, or the only copy of threads that have since expired.
        with out.open("xb") as file:
            file.writelines(json_line(record) + b"\n" for record in records)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}. Give --out the name of a new file that you may write.") from None


def _rows(found: Mapping[str, Sequence[Mapping[str, Any]]]) -> Iterator[Row]:
    for each in found["threads"]:
        yield "threads", plain(f"{_whose(each)}: {each['messages']} messages, last used {each['updated_at']}")
    for each in found["preferences"]:
        yield "preferences", plain(f"{each['user']}: {each['name']} = {as_json(each['value'])}")
    for each in found["waiting"]:
        yield "waiting", plain(f"{each['verdict']} {each['reason']}", "bold")
        yield "waiting", plain(f"{each['tool'] or 'a request'} {as_json(each['arguments'] or {})} in {_whose(each)}")


def _whose(record: Mapping[str, Any]) -> str:
    return str(record["thread"] or "(no name)") + ("" if record["user"] is None else f" of {record['user']}")
