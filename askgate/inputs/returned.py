"""What a tool returned, as data or text. That never fails, and never uses up an iterator or a file."""

import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from io import BytesIO, IOBase, StringIO
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python


def is_stream(value: object) -> bool:
    """Whether it can be read only once."""
    return isinstance(value, (Iterator, AsyncIterator, IOBase))


def to_data(value: object) -> Any:
    """JSON data to keep, in which bytes are Base64 and whatever has no such form becomes its text."""
    try:
        return to_jsonable_python(without_streams(value), fallback=_text, bytes_mode="base64")
    except (ValueError, TypeError, RecursionError):
        return _text(value)


def to_text(value: object) -> str:
    """For a model: text as it is, and anything else as JSON."""
    if isinstance(value, str):
        return value
    try:
        return to_json(without_streams(value), fallback=_text).decode()
    except (ValueError, TypeError, RecursionError):  # such as bytes that are not UTF-8
        return json.dumps(to_data(value), ensure_ascii=False)


def without_streams(value: Any) -> Any:
    """The value itself unless it holds a stream, which pydantic would read to its end."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (StringIO, BytesIO)) and not value.closed:
        return value.getvalue()[value.tell() :]
    if is_stream(value):
        return f"<{type(value).__name__}, not kept>"
    if isinstance(value, (list, tuple, set, frozenset)):
        items = [without_streams(item) for item in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    parts = _named_parts(value)
    kept = {name: without_streams(part) for name, part in parts.items()}
    return value if all(kept[name] is part for name, part in parts.items()) else kept


def _named_parts(value: object) -> dict[Any, Any]:
    if isinstance(value, (Mapping, BaseModel)):
        return dict(value) if isinstance(value, Mapping) else {**vars(value), **(value.model_extra or {})}
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in fields(value)}
    return {}


def _text(value: object) -> str:
    with suppress(Exception):
        return str(value)
    return f"<{type(value).__name__}>"
