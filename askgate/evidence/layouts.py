"""Results in plain text that have structure all the same: tables, CSV, `key: value` lines and lists."""

import csv
import re
from collections import Counter
from itertools import groupby
from typing import Any

_RULER = re.compile(r"[\s|:+=─┼-]*[=─-]{2}[\s|:+=─┼-]*")
_PAIR = re.compile(r"[\s*•-]*\**(\w[\w ./#()-]{0,29}?)\**(?:\s*=\s*|:\**\s+|：)(\S.*)")
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,4}[.)])\s+")
_FIELD_GAP = re.compile(r"\s*\|\s*|\t+|\s{2,}|\s+[-–—·]\s+|[,;:]\s+|\s*[()\[\]]\s*")
_WORDY = re.compile(r"[^\W\d_]+[,.!?]?")
_MOST_KEY_WORDS = 3
_MOST_WORDS = 5  # in a row, in a line that is data and no sentence
_LONGEST_LINE = 2_000  # characters


def read_layout(text: str) -> Any:
    """The text as JSON data, in which each run of prose is one string. None if it is all prose."""
    if "\n" not in text.strip():
        return None
    lines = [line.rstrip() for line in text.strip("\r\n").splitlines()]
    rows: list[Any] = []
    for is_filled, block in groupby(lines, key=lambda line: bool(line.strip())):
        rows += _read_block([line for line in block if not _RULER.fullmatch(line)]) if is_filled else []
    if all(isinstance(row, dict) and row.keys() == {"text"} for row in rows):
        return None
    return rows[0] if len(rows) == 1 else rows


def _read_block(lines: list[str]) -> list[Any]:
    if any(len(line) > _LONGEST_LINE for line in lines):
        return [{"text": "\n".join(lines)}]
    for title in (0, 1):  # a table may have a line above it
        if table := _table(lines[title:]):
            return [*_rows(lines[:title]), *table]
    return _rows(lines)


def _table(lines: list[str]) -> list[dict[str, str]]:
    for delimiter in "|\t,;" if len(lines) > 1 and not _BULLET.match(lines[0]) else "":
        if delimiter in lines[0]:
            rows = list(csv.reader((line.strip().strip("|") for line in lines), delimiter=delimiter))
            if table := _under_header([[cell.strip() for cell in row] for row in rows]):
                return table
    return _under_header([re.split(r"\s{2,}", line.strip()) for line in lines]) if len(lines) > 1 else []


def _under_header(rows: list[list[str]]) -> list[dict[str, str]]:
    header = rows[0]
    body = [row for row in rows[1:] if len(row) == len(header)]
    are_keys = all(len(key.split()) <= _MOST_KEY_WORDS and not re.search(r"\d\d|[:=@]|[.!?]$", key) for key in header)
    is_table = len(header) > 1 and are_keys and len(set(header)) == len(header) and len(body) >= max(1, len(rows) - 2)
    return [dict(zip(header, row, strict=True)) for row in body] if is_table else []


def _rows(lines: list[str]) -> list[Any]:
    """Lines of `key: value` gather into one record until a key comes again. Any other line is a record of its own."""
    pairs = [_PAIR.fullmatch(line) for line in lines]
    keys = Counter(pair[1] for pair in pairs if pair)
    rows: list[Any] = []
    current: dict[str, Any] | None = None
    for line, pair in zip(lines, pairs, strict=True):
        # A key that stands once and has a digit is the row's name, as in "OPS-19: Fix the login".
        is_field = (
            pair and len(pair[1].split()) <= _MOST_KEY_WORDS and (keys[pair[1]] > 1 or not re.search(r"\d", pair[1]))
        )
        if pair and is_field:
            if current is None or pair[1] in current:
                rows.append(current := {})
            current[pair[1]] = pair[2].strip()
        else:
            rows.append(row := _row(line))
            current = row if "text" not in row else None
    return rows


def _row(line: str) -> dict[str, str]:
    """A listing's line is parted at its separators, and its codes stand alone. A sentence stays whole."""
    bare = _BULLET.sub("", line, count=1).strip()
    parts = [part.strip("\"'`*") for part in _FIELD_GAP.split(bare) if part.strip()]
    if len(parts) == 1:
        runs = groupby(bare.split(), key=lambda word: bool(_WORDY.fullmatch(word)))
        parts = [part for is_words, run in runs for part in ([" ".join(run)] if is_words else run)]
    is_sentence = (
        bare.endswith((".", "!", "?", "。")) or sum(map(len, map(_WORDY.findall, bare.split()))) > 3 * _MOST_WORDS
    )
    is_sentence = is_sentence or (
        sum(bool(_WORDY.fullmatch(word)) for word in bare.split()) > _MOST_WORDS >= len(parts)
        and not _FIELD_GAP.search(bare)
    )
    if is_sentence or not parts or (bare == line.strip() and max(len(part.split()) for part in parts) > _MOST_WORDS):
        return {"text": line.strip()}
    # The last part is numbered from the end, since the columns of a listing such as `ls -l` vary before it.
    return {**{f"part {number}": part for number, part in enumerate(parts[:-1], 1)}, "last part": parts[-1]}
