"""The calls in logs, spans and stores, one at a time."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from askgate.errors import InputError
from askgate.inputs.messages import Message, read_messages
from askgate.metrics.task_files import STANDARD_INPUT, file_name
from askgate.metrics.tasks import BadTask, misspelt_field, read_task
from askgate.rollout.calls import LoggedCall, Tools, calls_in, read_tools
from askgate.rollout.json_stream import read_values
from askgate.rollout.spans import calls_in_spans, is_telemetry

__all__ = ["LoggedCall", "read_calls", "read_tool_file"]

_SHARED = ("id", "group", "messages", "now", "facts", "scope", "access", "user")
_SQLITE_HEADER = b"SQLite format 3\0"


def read_calls(sources: Iterable[str], tools: Tools | None = None) -> Iterator[LoggedCall | BadTask]:
    """Every call in order, with a BadTask in the place of each line or call that cannot be read.

    Args:
        sources: the paths of logs, "-" for standard input, and the paths or URLs of stores.
        tools: definitions for the tools that a log does not define.

    Raises:
        InputError: for a source that cannot be opened.
    """
    sources = list(dict.fromkeys(sources))
    for source in sources:  # now, and not after an hour's work on the others
        if source != STANDARD_INPUT and "://" not in source and not os.path.lexists(source):
            raise InputError(
                f"{file_name(source)} does not exist. Give the path of a log or a store, or - for standard input."
            )
    for source in sources:
        if is_store(source):
            from askgate.rollout.stored_calls import calls_in_store  # late, as it loads SQLAlchemy

            yield from calls_in_store(source)
            continue
        for value in read_values(source):
            yield from [value] if isinstance(value, BadTask) else _calls_in_record(*value, tools or {})


def read_tool_file(path: str) -> Tools:
    """The definitions in a file that holds a list of tools, or one on each line."""
    tools: dict[str, object] = {}
    for value in read_values(path):
        if isinstance(value, BadTask):
            raise InputError(value.error)
        place, given = value
        try:
            tools |= read_tools(given if isinstance(given, Mapping) and "tools" in given else [given])
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not tools:
        raise InputError(f'{path} defines no tool. Write a list such as [{{"name": ..., "inputSchema": ...}}].')
    return tools


def is_store(source: str) -> bool:
    if "://" in source:
        return True
    try:
        if not Path(source).is_file():  # a pipe can be read only once
            return False
        with Path(source).open("rb") as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError:
        return False


def _calls_in_record(place: str, record: object, tools: Tools) -> Iterable[LoggedCall | BadTask]:
    if isinstance(record, Mapping) and is_telemetry(record):
        return calls_in_spans(record, place, tools)
    problem = misspelt_field(record, (*_SHARED, "tools")) if isinstance(record, Mapping) else None
    if problem or not isinstance(record, Mapping) or not isinstance(record.get("messages"), list):
        problem = problem or 'a run must be an object such as {"id": ..., "messages": [...], "tools": [...]}.'
        return [BadTask(place, f"{place}: {problem}")]
    run = read_task({name: record.get(name) for name in _SHARED}, place)
    if isinstance(run, BadTask):
        return [run]
    try:
        return calls_in(run, _conversation(record), {**tools, **read_tools(record.get("tools"))})
    except InputError as error:
        return [run.failed(error)]


def _conversation(record: Mapping[str, Any]) -> list[Message]:
    """Anthropic's and Bedrock's requests keep the system prompt beside the messages."""
    system = record.get("system")
    prompt = read_messages([{"role": "system", "content": system}]) if isinstance(system, str | list) else []
    return prompt + read_messages(record["messages"])
