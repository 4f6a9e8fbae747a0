"""The record that an argument's value identifies, as the results last gave it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from askgate.evidence.records import OWN_KEY, Cell, cells_of, data_of, is_error, terms_of_key
from askgate.evidence.third_parties import is_fetched
from askgate.text.doc import Doc
from askgate.text.terms import group

Data = dict[str, Any]


def identified_record(name: str, value: object, results: Sequence[Doc], trusted: Collection[str]) -> Any:
    """None if there is none. A list of identifiers gives a list of records, once each has one.

    A tool's newer record replaces its older one. Another tool's is laid over it, since a write or a listing often
    gives only a few fields.
    """
    if isinstance(value, list):
        records = [identified_record(name, item, results, trusted) for item in value if type(item) in (str, int)]
        return records if len(records) == len(value) and None not in records else None
    if type(value) not in (str, int) or value == "":
        return None
    sure: dict[str, Data] = {}
    likely: dict[str, Data] = {}
    for doc in results:
        for record, is_sure in _records_in(doc, name, str(value), _tool_of(doc) in trusted):
            by_tool = sure if is_sure else likely
            by_tool.pop(_tool_of(doc), None)
            by_tool[_tool_of(doc)] = record
    return {key: field for record in (sure or likely).values() for key, field in record.items()} or None


def _records_in(doc: Doc, name: str, value: str, is_trusted: bool) -> Iterator[tuple[Data, bool]]:
    """Each with whether it is surely about the value, as an order is about its own id and not its customer's."""
    sent = _sent(doc)
    is_reply = [str(each) for each in sent.values()] == [value] and _is_same_kind(name, next(iter(sent)), value)
    if not (is_reply or value in doc.text or not value.isascii()) or is_error(doc):
        return
    cells, subject = cells_of(doc), _subject(name)
    holders = [
        (cell, record)
        for cell in cells
        if type(cell.value) in (str, int) and str(cell.value) == value and (record := _mapping_around(cell))
        if _is_same_kind(name, cell.key, value) or (cell.key == OWN_KEY and (is_reply or subject & _setting(cell)))
    ]
    whole = data_of(doc)
    if is_reply and isinstance(whole, dict) and not holders and (is_trusted or not any(map(is_fetched, cells))):
        yield whole, bool(subject & terms_of_key(_tool_of(doc)))
    for cell, record in holders:
        if is_trusted or not any(map(is_fetched, cell.record.cells)):
            own = _own_keys(cell, record, is_reply)
            if cell.key in own or cell.key not in record:
                yield record, True
            elif not (own and _is_identifier(cell.key)):
                yield record, False


def _own_keys(cell: Cell, record: Data, is_reply: bool) -> list[str]:
    """The keys that name the record itself, and do not refer to another."""
    keys = [key for key, value in record.items() if type(value) in (str, int) and _is_identifier(str(key))]
    setting, sent = _setting(cell), _sent(cell.record.doc)
    named = [key for key in keys if _subject(key) & setting]
    # What refund_order gives is the refund, if it has an id that the call did not.
    named = [key for key in named if key not in sent] or named
    if OWN_KEY in record:
        return [OWN_KEY, *(named if is_reply else ())]
    return named or keys[:1]


def _mapping_around(cell: Cell) -> Data | None:
    data = cell.record.data
    for key in cell.keys[:-1]:
        data = data.get(key) if isinstance(data, dict) else None
    return data if cell.keys and isinstance(data, dict) else None


def _is_same_kind(name: str, key: str, value: str) -> bool:
    """Order 7 is not customer 7, but a longer code is the same under any identifier's key."""
    if terms_of_key(name) == terms_of_key(key):
        return True
    return _is_identifier(key) and (bool(_subject(name) & _subject(key)) or not (value.isdigit() and _subject(name)))


def _is_identifier(key: str) -> bool:
    return not terms_of_key(key).isdisjoint(group("record_key"))


def _subject(key: str) -> frozenset[str]:
    return terms_of_key(key) - group("record_key")


def _setting(cell: Cell) -> frozenset[str]:
    """What the cell's record is called: by the key that holds it, or at the top by its tool."""
    path, tool = (*cell.record.path, *cell.keys[:-1]), _tool_of(cell.record.doc)
    return terms_of_key(path[-1]) if len(path) > 1 else terms_of_key(" ".join([*path, tool]))


def _tool_of(doc: Doc | None) -> str:
    return doc.message.answers.name if doc and doc.message.answers else ""


def _sent(doc: Doc | None) -> Mapping[str, Any]:
    call = doc and doc.message.answers
    return call.arguments if call and isinstance(call.arguments, dict) else {}
