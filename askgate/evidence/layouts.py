"""Results in plain text that have structure all the same: tables, CSV, `key: value` lines, listings, confirmations."""

import csv
import re
from collections import Counter
from itertools import groupby, pairwise
from typing import Any

from askgate.caching import sized_cache
from askgate.languages import pattern
from askgate.text.folding import fold
from askgate.text.patterns import QUOTED, find_codes
from askgate.text.terms import group, terms, unpack_name

PROSE_KEY = "text"

_RULER_MARKS = " \t|:+=-─━═┼┌┐└┘├┤┬┴╭╮╰╯"
_PAIR = re.compile(r"[\s*•-]{0,20}(\w[\w ./#-]{0,29}?(?:\(\w{1,9}\))?)\**(?:\s?=\s?|:\**\s|：)\s*(\S.*)")
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,4}[.)])\s+")
_FIELD_GAP = re.compile(r"\s?[|()\[\]<>（），；]\s?|\t+|\s{2,}|\s[-–—·]\s|[,;]\s|\s(?=\w{1,30}=)")
_WORDY = re.compile(r"[^\W\d_]+[,.!?]?")
_NUMBERED = re.compile(r"(?:#|\bid:? )(\d{1,18})\b")
_HASH = re.compile(r"(?=[a-f]*\d)[0-9a-f]{7,64}")
# The lines that common programs print.
_KNOWN_LINES = [
    re.compile(each)
    for each in (
        r"(?P<mode>[-dlbcps][-rwxsStT]{9})[.+@]? +\d+ +(?P<owner>\S+) +\S+ +(?P<size>\S+) +"
        r"(?P<modified>\S+ +\S+ +[\d:]{4,5}|[\d-]{10} [\d:]{5}) (?P<name>.+?)(?: -> .+)?",
        r"\[(?P<type>FILE|DIR)\] (?P<name>.+?)(?: {2,}(?P<size>[\d.]+ \w+))?",
        r"commit (?P<commit>[0-9a-f]{7,64})(?: \((?P<refs>.*)\))?",
        r"On branch (?P<branch>\S+)",
        r"(?P<status>[MADRU?]{1,2}) {1,2}(?P<path>[^\s./]*[./]\S*)",
    )
]
_MOST_KEY_WORDS = 3
_MOST_WORDS = 5  # in a row, in a line that is data and no sentence
_LONGEST_LINE = 2_000  # characters
_CONFIRMATION_OPENING = 80  # characters in which a confirmation gives the new identifier


def read_layout(text: str) -> Any:
    """The text as JSON data, in which each run of prose is one string. None if it is all prose."""
    if "\n" not in text.strip():
        return _read_line(text.strip()) if len(text) <= _LONGEST_LINE else None
    lines = [line.rstrip().replace("│", "|") for line in text.strip("\r\n").splitlines()]
    rows: list[Any] = []
    for is_filled, run in groupby(_with_whole_bodies(lines), key=lambda line: bool(line.strip())):
        block = [line for line in run if not _is_ruler(line)] if is_filled else []
        if block and rows and "commit" in rows[-1] and all(line.startswith("    ") for line in block):
            rows[-1].setdefault("body" if "subject" in rows[-1] else "subject", "\n".join(map(str.strip, block)))
        elif block:
            rows += _read_block(block)
    if rows and rows[0].keys() == {PROSE_KEY}:
        rows[0] = _confirmation(rows[0][PROSE_KEY]) or rows[0]
    if all(row.keys() == {PROSE_KEY} for row in rows):
        return None
    return rows[0] if len(rows) == 1 else rows


@sized_cache
def names_free_text(key: str) -> bool:
    """Whether a key says that a person wrote its value, as "body" does and "message_id" does not."""
    named = terms(unpack_name(key[:100]))
    return not named.isdisjoint(group("free_text")) and named <= group("free_text") | group("text_kinds")


@sized_cache
def _names_body(key: str) -> bool:
    return names_free_text(key) and not terms(unpack_name(key)).isdisjoint(group("bodies"))


def _with_whole_bodies(lines: list[str]) -> list[str]:
    """A body runs on, whatever its lines look like, until a block opens with the key that the first record did."""
    opening: str | None = None
    folded: list[list[str]] = []
    is_in_body = False
    for before, line in pairwise(["", *lines]):
        key = pair[1] if (pair := _pair(line[:_LONGEST_LINE] + (" -" if line.endswith(":") else ""))) else None
        if is_in_body and not (key and key == opening and (not before or _is_ruler(before))):
            folded[-1].append(line)
            continue
        opening = opening or (key if pair and pair[2] != "-" else None)
        is_in_body = key is not None and _names_body(key)
        folded.append([line])
    return [" ".join(each).rstrip() for each in folded]


def _is_ruler(line: str) -> bool:
    return line.startswith("```") or (len(line) > 1 and not line.strip(_RULER_MARKS))


def _read_line(line: str) -> dict[str, str] | None:
    """A line alone is a record only on a clear sign: a known form, a key, or a code between separators."""
    if found := _known(line) or _confirmation(line):
        return found
    parts = _parts(_BULLET.sub("", line, count=1) if _BULLET.match(line) else line)
    values = list((row := _fields(parts)).values())
    is_keyed = any(map(_pair, parts))
    has_code = any(map(_is_code, values)) and (len(parts) > 1 or is_keyed or _is_code(line.partition(": ")[0]))
    is_short = all(len(value.split()) <= _MOST_WORDS for value in values)
    return row if (has_code or (is_keyed and len(parts) > 1)) and is_short and not _ends_a_sentence(line) else None


def _known(line: str) -> dict[str, str] | None:
    match = next(filter(None, (each.fullmatch(line) for each in _KNOWN_LINES)), None)
    return match and {key: value for key, value in match.groupdict().items() if value}


def _confirmation(line: str) -> dict[str, str] | None:
    """As "Created issue PAY-431" is. What it quotes, such as the new thing's title, stays prose."""
    folded = QUOTED.sub(lambda quoted: " " * len(quoted[0]), fold(line[:_LONGEST_LINE])).partition(". ")[0]
    made = pattern("parties", "created").search(folded, 0, _CONFIRMATION_OPENING)
    if made is None or len(folded[: made.start()].split()) > _MOST_WORDS:
        return None
    spans = [span for span in find_codes(folded) if "@" not in folded[slice(*span)]]
    start, end = min([*spans, *(each.span(1) for each in _NUMBERED.finditer(folded))], default=(0, 0))
    if not end or len(folded[made.end() : start].split()) > _MOST_WORDS:
        return None
    key = "url" if "://" in folded[start:end] else "path" if "/" in folded[start:end] else "id"
    return {key: line[start:end], PROSE_KEY: line}


def _read_block(lines: list[str]) -> list[Any]:
    if long := [line for line in lines if len(line) > _LONGEST_LINE]:
        before = lines[: lines.index(long[0])]
        return [*_read_block(before), {PROSE_KEY: "\n".join(lines[len(before) :])}]
    for title in (0, 1):  # a table may have a line above it
        if table := _table(lines[title:]):
            return [*_rows(lines[:title]), *table]
    return _rows(lines)


def _table(lines: list[str]) -> list[dict[str, str]]:
    if len(lines) < 2 or _BULLET.match(lines[0]) or _known(lines[0].strip()):
        return []
    for delimiter in "|\t,;":
        if delimiter in lines[0]:
            bare = (line.strip().strip("|") if lines[0].lstrip().startswith("|") else line for line in lines)
            rows = csv.reader(bare, delimiter=delimiter, skipinitialspace=True)
            if table := _under_header([[cell.strip().strip("`*") for cell in row] for row in rows]):
                return table
    starts = [column.start() for column in re.finditer(r"\S+(?: \S+)*", lines[0])]
    return _under_header([_columns(line, starts) for line in lines])


def _columns(line: str, starts: list[int]) -> list[str]:
    """Where a cell is empty, as often in `docker ps`, only the header's places tell the columns apart."""
    cells = re.split(r"\s{2,}", line.strip())
    if 1 < len(cells) < len(starts) and not any(line[start - 1 : start].strip() for start in starts[1:]):
        return [line[start:end].strip() for start, end in pairwise([*starts, len(line)])]
    return cells


def _under_header(rows: list[list[str]]) -> list[dict[str, str]]:
    header = rows[0]
    body = [row for row in rows[1:] if len(row) == len(header)]
    are_keys = all(len(key.split()) <= _MOST_KEY_WORDS and not re.search(r"\d\d|[:=@]|[.!?]$", key) for key in header)
    is_table = len(header) > 1 and are_keys and len(set(header)) == len(header) and len(body) >= max(1, len(rows) - 2)
    if not is_table or any(key.isdigit() or re.search(r"-\d", key) for key in header):
        return []
    return [{key: cell for key, cell in zip(header, row, strict=True) if cell} for row in body]


def _rows(lines: list[str]) -> list[Any]:
    """Lines of `key: value` gather into one record until a key comes again. Any other line is a record of its own."""
    pairs = [_pair(line) for line in lines]
    keys = Counter(pair[1] for pair in pairs if pair)
    rows: list[Any] = []
    current: dict[str, Any] | None = None
    for line, pair in zip(lines, pairs, strict=True):
        if (
            pair
            and (keys[pair[1]] > 1 or not _names_its_row(pair[1]))
            and (_names_body(pair[1]) or not _has_more_pairs(pair[2]))
        ):
            if current is None or pair[1] in current:
                rows.append(current := {})
            current[pair[1]] = pair[2].strip()
        else:
            rows.append(row := _row(line))
            current = row if PROSE_KEY not in row else None
    return rows


def _pair(text: str) -> re.Match[str] | None:
    pair = _PAIR.fullmatch(text)
    return pair if pair and len(pair[1].split()) <= _MOST_KEY_WORDS else None


def _names_its_row(key: str) -> bool:
    """As in "OPS-19: Fix the login"."""
    return any(map(str.isdigit, key))


def _has_more_pairs(value: str) -> bool:
    first, *others = _parts(value) or [""]
    return len(first.split()) <= _MOST_WORDS and bool(others) and all(map(_pair, others))


def _row(line: str) -> dict[str, str]:
    """A listing's line is parted at its separators, and its codes stand alone. A sentence stays whole."""
    bare = (_BULLET.sub("", line, count=1) if _BULLET.match(line) else line).strip()
    if known := _known(bare):
        return known
    parts, words = _parts(bare), bare.split()
    wordy = sum(bool(_WORDY.fullmatch(word)) for word in words)
    is_sentence = _ends_a_sentence(bare) or wordy > (3 * _MOST_WORDS if len(parts) > 1 else _MOST_WORDS)
    is_sentence = is_sentence or (bare == line.strip() and any(len(part.split()) > _MOST_WORDS for part in parts))
    # An identifier and its title, as in `git log --oneline`.
    if wordy and _is_identifier(name := words[0].rstrip(":")) and (is_sentence or len(parts) == 1 < wordy):
        return {"id": name.lstrip("#"), "title": bare[len(words[0]) :].strip()}
    if bare != line.strip() and any((pair := _pair(part)) and pair[1].lower() == "id" for part in parts):
        return _fields(parts)  # an item with its identifier, whatever follows
    if is_sentence or not parts:
        return {PROSE_KEY: line.strip()}
    if len(parts) == 1 and ": " not in bare:
        runs = groupby(words, key=lambda word: bool(_WORDY.fullmatch(word)))
        parts = [part for is_words, run in runs for part in ([" ".join(run)] if is_words else run)]
    return _fields(parts)


def _parts(line: str) -> list[str]:
    return [bare for part in _FIELD_GAP.split(line) if (bare := part.strip(" \"'`*"))]


def _fields(parts: list[str]) -> dict[str, str]:
    """Each part under its own key, if it has one, and else under its place."""
    keyed: dict[str, str] = {}
    plain: list[str] = []
    for part in parts:
        pair = _pair(part)
        if pair and not _names_its_row(pair[1]) and pair[1] not in keyed:
            keyed[pair[1]] = pair[2].strip("\"'`*")
        else:
            plain += [each.strip("\"'`*") for each in part.split(": ")]
    # The last part is numbered from the end, since the columns of a listing vary before it.
    names = [*(f"part {number}" for number in range(1, len(plain))), "last part"]
    return dict(zip(names, plain, strict=False)) | keyed


def _ends_a_sentence(line: str) -> bool:
    return line.endswith((".", "!", "?", "。"))


def _is_code(text: str) -> bool:
    return find_codes(fold(text := text.lstrip("#"))) == [(0, len(text))] or bool(_HASH.fullmatch(text))


def _is_identifier(word: str) -> bool:
    is_coded = _is_code(word) and any(map(str.isdigit, word)) and set(word).isdisjoint("@/.")
    return is_coded or bool(_NUMBERED.fullmatch(word))
