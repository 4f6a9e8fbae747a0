"""Files of tasks and of runs: JSON Lines, or JSON that holds one of them or a list."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from askgate.errors import InputError
from askgate.metrics.runs import Run, is_run, read_run
from askgate.metrics.tasks import BadTask, Task, read_task

TaskSource = str | os.PathLike[str] | Mapping[str, Any]
Entry = Task | Run | BadTask

STANDARD_INPUT = "-"
_LINE_END = re.compile(r"\r\n?")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_POSITION = re.compile(r"(.*) at line (\d+) column (\d+)", re.DOTALL)


def read_tasks(sources: TaskSource | Iterable[TaskSource]) -> Iterator[tuple[str | None, Task | BadTask]]:
    """Each task, with the name of its file if it has one. A run gives its good calls, as tasks that should pass."""
    return ((file, task) for file, entry in read_entries(sources) for task in _tasks_in(entry))


def read_entries(sources: TaskSource | Iterable[TaskSource]) -> Iterator[tuple[str | None, Entry]]:
    """Each task or whole run, with the name of its file if it has one."""
    if isinstance(sources, str | os.PathLike | Mapping) or not isinstance(sources, Iterable):
        sources = [sources]
    files = set()
    for number, source in enumerate(sources, 1):
        if not isinstance(source, str | os.PathLike):
            yield None, _read_entry(source, f"task {number}")
        elif (name := file_name(source)) not in files:  # counting a file twice would narrow the intervals
            files.add(name)
            yield from ((name, entry) for entry in _read_file(source))


def file_name(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fsencode(path).decode(errors="backslashreplace")


def read_task_file(path: str | os.PathLike[str]) -> list[Task | BadTask]:
    """The tasks in order, with a BadTask in the place of each broken one. Raises InputError for a useless file."""
    return [task for _, task in read_tasks([path])]


def _tasks_in(entry: Entry) -> Iterable[Task | BadTask]:
    return entry.good if isinstance(entry, Run) else [entry]


def _read_entry(record: Any, place: str) -> Entry:
    return read_run(record, place) if is_run(record) else read_task(record, place)


def _read_file(path: str | os.PathLike[str]) -> list[Entry]:
    name = file_name(path)
    entries = list(_parse(_read_text(path, name), name))
    if not entries:
        raise InputError(f"{name} holds no tasks. Write one JSON object on each line.")
    return entries


def _read_text(path: str | os.PathLike[str], name: str) -> str:
    try:
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else Path(path).read_bytes()
        return _LINE_END.sub("\n", data.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}. Give the path of a task file, or - for standard input.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def _parse(text: str, name: str) -> Iterator[Entry]:
    # Not splitlines(): U+2028 and its like may stand inside a JSON string.
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    if not lines:
        return
    try:
        document = from_json(text)
    except ValueError as error:
        if _is_json_lines(list(lines.values())):
            yield from (_parse_line(line, name, number) for number, line in lines.items())
        else:
            yield bad_json(error, name, first_line=1)
        return
    if isinstance(document, list):
        for index, (record, line) in enumerate(zip(document, _item_lines(text), strict=False), 1):
            yield _read_entry(record, f"{name}, line {line}, task {index}")
    else:
        yield _read_entry(document, f"{name}, line {min(lines)}")


def _is_json_lines(lines: list[str]) -> bool:
    """Tells JSON Lines, perhaps with broken lines, from one broken document that is spread over many."""
    opens_list = lines[0].lstrip().startswith("[")
    # A document's inner lines are indented, so a whole object at the margin is a task of its own.
    return _is_json(lines[0]) or (not opens_list and any(line[0] == "{" and _is_json(line) for line in lines))


def _is_json(line: str) -> bool:
    try:
        from_json(line)
    except ValueError:
        return False
    return True


def _parse_line(line: str, name: str, number: int) -> Entry:
    try:
        return _read_entry(from_json(line), f"{name}, line {number}")
    except ValueError as error:
        return bad_json(error, name, first_line=number)


def _item_lines(text: str) -> Iterator[int]:
    """The line on which each item of a well-formed JSON list starts."""
    decoder = json.JSONDecoder()
    line, counted, end = 1, 0, text.index("[") + 1
    while gap := _BETWEEN_ITEMS.match(text, end):
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        yield line
        _, end = decoder.raw_decode(text, counted)


def bad_json(error: ValueError, name: str, first_line: int, item: str = "task") -> BadTask:
    problem, line = str(error), first_line
    if position := _POSITION.fullmatch(problem):
        problem, line = f"{position[1]} at column {position[3]}", first_line + int(position[2]) - 1
    place = f"{name}, line {line}"
    return BadTask(place, f"{place}: not valid JSON ({problem}). Write one {item} on each line, or one JSON list.")
