"""A tool's result, or the host's facts, as records: rows with their cells, their parent and their children."""

import ast
import json
import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from askgate.caching import sized_cache
from askgate.evidence.layouts import PROSE_KEY, read_layout
from askgate.inputs.limits import MAX_DEPTH, is_too_large
from askgate.text.cues import find_cues, tags_of
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.terms import count_words, group, term_list, unpack_name

OWN_KEY = "id"  # the key of a record's name in a mapping such as {"card_1": {...}}

_LONGEST_LITERAL = 100_000  # characters; Python's parser needs far more memory than its input
_ERROR_OPENING = 60  # characters in which an error message says that it is one
_LONGEST_LABEL = 60  # characters
_JSON_OPENING = re.compile(r'(?:^|(?<=: ))(?:\{\s*"|\[\s*[{"])', re.MULTILINE)
_LONGEST_PREAMBLE = 200  # characters
_MAILBOX = re.compile(r"[^<>\n]{0,80}<([^<>\s]{1,64}@[^<>\s]{1,255})>")
_CONTAINERS = (dict, list, tuple, Mapping)


@dataclass(slots=True, eq=False)
class Record:
    """One row. Its siblings are the records with its `parent` and its `path`."""

    doc: Doc | None  # none for the host's facts
    parent: "Record | None" = None
    path: tuple[str, ...] = ()  # the keys from the root
    cells: list["Cell"] = field(default_factory=list)
    children: list["Record"] = field(default_factory=list)
    data: Any = None  # as the result has it

    def ancestors(self) -> Iterator["Record"]:
        record = self.parent
        while record is not None:
            yield record
            record = record.parent

    def all_cells(self) -> Iterator["Cell"]:
        """Its own, and then those of its descendants."""
        yield from self.cells
        for child in self.children:
            yield from child.all_cells()

    def fields(self) -> dict[str, Any]:
        return {".".join(cell.keys) or cell.key: cell.value for cell in self.cells}


@dataclass(slots=True, eq=False)
class Cell:
    """One scalar of a record."""

    value: Any
    keys: tuple[str, ...]  # from its record; none for an item of a plain list
    record: Record

    @property
    def key(self) -> str:
        keys = self.keys or self.record.path
        return keys[-1] if keys else ""

    @property
    def key_terms(self) -> frozenset[str]:
        return terms_of_key(self.key)

    @property
    def path(self) -> str:
        return ".".join((*self.record.path, *self.keys))

    @property
    def column(self) -> Hashable:
        """Equal for cells that hold the same sort of thing. A key such as "order_id" says so in any result."""
        if len(self.key_terms) > 1 and not self.key_terms.isdisjoint(group("identifier") | group("option")):
            return self.key
        answered = self.record.doc.message.answers if self.record.doc else None
        return answered and answered.name, self.record.path, self.keys

    @property
    def is_prose(self) -> bool:
        """Running text, in which anyone might have written anything."""
        value = self.value
        is_text = isinstance(value, str) and len(value) > 8 and (" " in value or not value.isascii())
        return is_text and count_words(value[:80].lower()) > 1


@sized_cache
def terms_of_key(key: str) -> frozenset[str]:
    return frozenset(term_list(unpack_name(key[:100])))


def data_of(result: Doc) -> Any:
    if "data" not in result.memo:
        result.memo["data"] = parse_result(result.text)
    return result.memo["data"]


def cells_of(result: Doc) -> list[Cell]:
    """Every cell of a result, found once."""
    cells: list[Cell] | None = result.memo.get("cells")
    if cells is None:
        cells = result.memo["cells"] = read_cells(data_of(result), result)
    return cells


def read_cells(data: Any, doc: Doc | None = None) -> list[Cell]:
    cells: list[Cell] = []
    _add(Record(doc, data=data), (), data, cells, 0)
    return cells


def parse_result(text: str) -> Any:
    """A result as data: JSON, a Python literal as frameworks print one, or a table. Anything else is one string."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        if text.lstrip()[:1] in "[{(" and len(text) < _LONGEST_LITERAL:
            return ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    return _json_with_notes(text) or read_layout(text) or text.strip()


def _json_with_notes(text: str) -> Any:
    """One JSON document or several in a row. The words before and after them are prose."""
    opening = _JSON_OPENING.search(text, 0, _LONGEST_PREAMBLE)
    if opening is None or text.count("\n", 0, opening.start()) > 3:
        return None
    documents, end, decoder = [], opening.start(), json.JSONDecoder()
    with suppress(ValueError, RecursionError):
        while text.startswith(("{", "["), end):
            document, end = decoder.raw_decode(text, end)
            documents.append(document)
            while text[end : end + 1].isspace():
                end += 1
    if not documents:
        return None
    data = documents[0] if len(documents) == 1 else documents
    if not (note := f"{text[: opening.start()]}\n{text[end:]}".strip()):
        return data
    if isinstance(data, list):
        return [*data, {PROSE_KEY: note}]
    return [data, {PROSE_KEY: note}] if PROSE_KEY in data or _is_keyed_by_names(data) else data | {PROSE_KEY: note}


def is_error(result: Doc) -> bool:
    found: bool | None = result.memo.get("is error")
    if found is None:
        found = result.memo["is error"] = _reads_as_error(result)
    return found


def _reads_as_error(result: Doc) -> bool:
    if result.message.failed:
        return True
    if result.text.lstrip()[:1] not in "[{":
        return any("failure" in cue.tags for cue in find_cues(fold(result.text[:_ERROR_OPENING]).partition("\n")[0]))
    data = data_of(result)
    return isinstance(data, Mapping) and bool(
        data.get("error") or data.get("errors") or data.get("success") is False or data.get("ok") is False
    )


def is_data(cell: Cell) -> bool:
    """An error repeats what was wrong, but the rows that it lists, such as the slots still free, are data."""
    doc, record = cell.record.doc, cell.record
    if doc is None or not is_error(doc):
        return True
    is_row = len(record.cells) > 1 and bool(record.path) and not doc.message.failed
    return is_row and "failure" not in tags_of(unpack_name(record.path[0]).rstrip("s"))


def label_of(records: list[Record], value: Any) -> str | None:
    """What people call the thing that these records describe: its name, and a few short details."""
    record = max(records, key=lambda each: len(each.cells) + len(each.children))
    cells = record.cells if len(record.cells) > 1 else []
    relatives = [*(cell for child in record.children for cell in child.cells), *(record.parent or record).cells]
    names = _names(cells)[:1] or _names(relatives)[: 3 if record.children else 1]
    details = [cell for cell in cells if _is_showable(cell) and cell not in names and cell.value != value]
    name, extras = ", ".join(str(cell.value) for cell in names), ", ".join(str(cell.value) for cell in details[:3])
    return f"{name} ({extras})" if name and extras else name or extras or None


def _names(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if _is_showable(cell) and cell.key_terms & group("labels") and cell.value != ""]


def _is_showable(cell: Cell) -> bool:
    is_short = isinstance(cell.value, str) and 0 < len(cell.value) <= _LONGEST_LABEL
    return is_short and cell.key_terms.isdisjoint(group("identifier"))


def _add(record: Record, keys: tuple[str, ...], node: Any, cells: list[Cell], depth: int) -> None:
    if not isinstance(node, _CONTAINERS):
        if node is not None and not is_too_large(node):
            cells.append(cell := Cell(node, keys, record))
            record.cells.append(cell)
            if type(node) is str and node.endswith(">") and (mailbox := _MAILBOX.fullmatch(node)):
                # The address of "Al <al@x.example>" has the same key, in a column of its own.
                _add(record, (*keys, cell.key), mailbox[1], cells, depth)
    elif depth >= MAX_DEPTH:
        return
    elif isinstance(node, Mapping) and not _is_keyed_by_names(node):
        for key, child in node.items():
            _add(record, (*keys, str(key)), child, cells, depth + 1)
    else:
        path = (*record.path, *keys)
        for name, child in node.items() if isinstance(node, Mapping) else ((None, each) for each in node):
            record.children.append(row := Record(record.doc, record, path, data=child))
            if name is not None and name not in child.values():
                _add(row, (OWN_KEY,), name, cells, depth)
            _add(row, (), child, cells, depth + 1)


def _is_keyed_by_names(node: Mapping[Any, Any]) -> bool:
    """A mapping from identifiers to records of one sort. A record's own keys are words."""
    return bool(node) and all(
        isinstance(child, Mapping) and any(map(str.isdigit, str(key))) for key, child in node.items()
    )
