"""Arguments that the user pasted as JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

from askgate.evidence.filling.candidates import Draft
from askgate.evidence.filling.values import Values
from askgate.inputs.fields import Keys
from askgate.inputs.plain import leaves_of

_OPENING = re.compile(r'\{\s*"|\[\s*[{"\[\d-]')
_MOST_TRIES = 20
_LONGEST = 20_000  # characters
_MOST_LEAVES = 200
_DEEPEST = 8


def pasted_values(draft: Draft) -> Values:
    """Pasted data goes to the one list or object that has its keys. Of two for one place, the later holds."""
    shapes: dict[Keys, set[str | int]] = {}
    for argument in draft.arguments:
        for length, key in enumerate(argument.field.keys):
            shapes.setdefault(argument.field.keys[:length], set()).add(key)
    found: dict[Keys, Values] = {}
    for doc in draft.conversation.user[-5:]:
        here: dict[Keys, list[Any]] = {}
        for data in _documents(doc.text):
            records = data if isinstance(data, list) else [data]
            if all(isinstance(record, dict) for record in records):
                names = {name for record in records for name in record}
                homes = [keys for keys, declared in shapes.items() if names and names <= declared]
                if len(homes) == 1:
                    here.setdefault(homes[0], []).extend(records)
        for home, records in here.items():
            if home and isinstance(home[-1], int):
                found[home] = leaves_of(records, home[:-1])
            elif len(records) == 1:
                found[home] = leaves_of(records[0], home)
    values = {keys: value for leaves in found.values() for keys, value in leaves.items() if value is not None}
    return values if len(values) <= _MOST_LEAVES else {}


def _documents(text: str) -> Iterator[Any]:
    position = 0
    for _ in range(_MOST_TRIES):
        if (opening := _OPENING.search(text, position)) is None:
            return
        document = text[opening.start() : opening.start() + _LONGEST]
        try:
            data, length = json.JSONDecoder(parse_constant=str).raw_decode(document)
        except (ValueError, RecursionError):
            position = opening.end()
            continue
        position = opening.start() + length
        if _depth(data) <= _DEEPEST:
            yield data


def _depth(data: Any) -> int:
    level, depth = [data], 0
    while level := [each for each in level if isinstance(each, dict | list)]:
        level = [child for each in level for child in (each.values() if isinstance(each, dict) else each)]
        depth += 1
    return depth
