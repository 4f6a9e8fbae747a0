"""Digests that stand for longer things. Stored ones are compared with new ones, so each recipe is a stored format."""

import json
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from askgate.inputs.tools import Tool
from askgate.text.folding import fold


def digest(*parts: object) -> str:
    """Of JSON data."""
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()


def tool_digest(tool: Tool | None) -> str:
    return digest(tool.name if tool else None)


def value_digests(arguments: dict[str, Any] | None) -> dict[str, str] | None:
    """Of each value, by its path."""
    return None if arguments is None else {path: value_digest(value) for path, value in _leaves(arguments, "")}


def value_digest(value: Any) -> str:
    """Short, since it is only compared."""
    return digest(plain_value(value))[:12]


def plain_value(value: Any) -> Any:
    if isinstance(value, str):
        return fold(value).strip()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, f"{path}[{index}]")
    elif value is not None:
        yield path, value
