"""Slot paths, such as `items[1].quantity`."""

import re
from collections.abc import Sequence
from typing import Any

from askgate.errors import LimitExceeded
from askgate.gate.slots import ACTION_PATH, Slot

_MAX_DEPTH = 32
_NESTED = re.compile(r"[^.\[\]]+(?:\.[^.\[\]]+|\[(?:0|[1-9][0-9]{0,2})\])*")
_KEY = re.compile(r"([^.\[\]]+)|\[([0-9]+)\]")


def split_path(path: str) -> list[str | int]:
    """The keys and indices in a path. A path of any other shape is one key."""
    if path.isidentifier() or not _NESTED.fullmatch(path):
        return [path]
    keys = [name or int(index) for name, index in _KEY.findall(path)]
    return keys if len(keys) <= _MAX_DEPTH else [path]


def reading_order(path: str) -> tuple[bool, list[str], str]:
    """A sort key that puts item 2 before item 10, and consent after the values that it covers."""
    return path == ACTION_PATH, [key if isinstance(key, str) else f"{key:03}" for key in split_path(path)], path


def assemble_arguments(slots: Sequence[Slot]) -> dict[str, Any]:
    """The call that these slots describe. A path that clashes with another's shape stays a flat key."""
    arguments: dict[str, Any] = {}
    # Shallow paths first, so that `address.city` lands inside `address` whichever was listed first.
    for keys, slot in sorted(((split_path(slot.path), slot) for slot in slots), key=lambda pair: len(pair[0])):
        value = _private_copy(slot.effective_value, slot.path)
        if value is not None and slot.path != ACTION_PATH and not _place(arguments, keys, value):
            arguments[slot.path] = value
    return arguments


def _private_copy(value: Any, path: str, depth: int = 0) -> Any:
    if not isinstance(value, (dict, list)):
        return value
    if depth >= _MAX_DEPTH:
        raise LimitExceeded(
            f"Slot {path!r} has more than {_MAX_DEPTH} levels of nesting, the limit. Flatten its value."
        )
    if isinstance(value, list):
        return [_private_copy(item, path, depth + 1) for item in value]
    return {key: _private_copy(item, path, depth + 1) for key, item in value.items()}


def _place(holder: Any, keys: Sequence[str | int], value: Any) -> bool:
    key, *rest = keys
    if isinstance(key, int) and isinstance(holder, list):
        holder.extend([None] * (key + 1 - len(holder)))
    elif isinstance(key, str) and isinstance(holder, dict):
        holder.setdefault(key, None)
    else:
        return False
    child: Any = holder[key]
    if not rest:
        child = value
    elif child is None:
        child = [] if isinstance(rest[0], int) else {}
    holder[key] = child
    return not rest or _place(child, rest, value)
