"""The JSON values of a log, read one at a time: JSON Lines, indented objects one after another, or a list."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import IO

from pydantic_core import from_json

from askgate.errors import InputError
from askgate.metrics.task_files import STANDARD_INPUT, bad_json, file_name
from askgate.metrics.tasks import BadTask

_OPENS_LIST = re.compile(r"\[\s*(\{|$)")


def read_values(path: str) -> Iterator[tuple[str, object] | BadTask]:
    """Each value with its place, or what is wrong with its line. Raises InputError if the file cannot be read."""
    name = file_name(path)
    try:
        with _open(path) as lines:
            for number, text in _documents(lines):
                yield from _parse(text, name, number)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name}: {cause}. Give the path of a whole log, or - for standard input.") from None


def _open(path: str) -> IO[str]:
    # Bytes that are not UTF-8 are kept, so that they spoil their own line and no other.
    if path == STANDARD_INPUT:
        return TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="surrogateescape")
    if path.endswith(".gz"):
        return gzip.open(path, "rt", encoding="utf-8-sig", errors="surrogateescape")
    return Path(path).open(encoding="utf-8-sig", errors="surrogateescape")


def _documents(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each document's first line number and text. An indented object ends at the next line that is not indented."""
    held: list[str] = []
    first, is_list, has_begun = 0, False, False
    for number, line in enumerate(lines, 1):
        if held and (is_list or line[0] != "{"):
            held.append(line)
            if is_list or line[0] != "}":
                continue
            line = ""
        if held:
            yield first, "".join(held).rstrip()
            held = []
        if not (text := line.strip().lstrip("\ufeff")):  # files that were joined keep their byte order marks
            continue
        is_list = not has_begun and bool(_OPENS_LIST.match(text)) and not text.endswith("]")
        has_begun = True
        if is_list or text == "{":
            first, held = number, [text + "\n"]
        else:
            yield number, text
    if held:
        yield first, "".join(held).rstrip()


def _parse(text: str, name: str, number: int) -> Iterator[tuple[str, object] | BadTask]:
    place = f"{name}, line {number}"
    try:
        value = from_json(text.encode())
    except UnicodeEncodeError:
        yield BadTask(place, f"{place}: this is not UTF-8 text. Save the file as UTF-8.")
    except ValueError as error:
        yield bad_json(error, name, number, "run")
    else:
        if isinstance(value, list) and not any(isinstance(each, dict) and "role" in each for each in value):
            yield from ((f"{place}, item {index}", each) for index, each in enumerate(value, 1))
        else:
            yield place, value
