"""Digests that stand for longer things. Stored ones are compared with new ones, so each recipe is a stored format."""

import json
from hashlib import blake2b
from typing import Any

from askgate.inputs.plain import leaves_of
from askgate.inputs.tools import Tool
from askgate.text.folding import fold


def digest(*parts: object) -> str:
    """Of JSON data."""
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()


def tool_digest(tool: Tool | None) -> str:
    return digest(tool.name if tool else None)


def value_digests(arguments: dict[str, Any] | None) -> dict[str, str] | None:
    """Of each value, by its path."""
    if arguments is None:
        return None
    leaves = leaves_of(arguments).items()
    return {_path(keys): value_digest(value) for keys, value in leaves if value not in (None, [], {})}


def value_digest(value: Any) -> str:
    """Short, since it is only compared."""
    return digest(plain_value(value))[:12]


def plain_value(value: Any) -> Any:
    if isinstance(value, str):
        return fold(value).strip()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _path(keys: tuple[str | int, ...]) -> str:
    path = ""
    for key in keys:
        path += f"[{key}]" if isinstance(key, int) else f".{key}" if path else key
    return path
