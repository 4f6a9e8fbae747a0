"""A reader writes every value as text; this gives it the type that the schema asks for."""

import json
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from askgate.inputs.fields import Field
from askgate.text.folding import fold

_FINITE = ConfigDict(allow_inf_nan=False)
_SCALARS: dict[str | None, TypeAdapter[Any]] = {
    "integer": TypeAdapter(int),
    "number": TypeAdapter(int | float, config=_FINITE),
    "boolean": TypeAdapter(bool),
}


def coerce(text: str, field: Field) -> Any:
    """`text` as a value of `field`, or None if it cannot be one."""
    if not (text := text.strip()):
        return None
    try:
        if field.type == "array":
            items = json.loads(text) if text.startswith("[") else [text]
            declared = field.schema.get("items")
            item_type = declared.get("type") if isinstance(declared, dict) else None
            return [_scalar(item, item_type, field.options) for item in items] or None
        if field.type == "object":
            return (json.loads(text) or None) if text.startswith("{") else None
        return _scalar(text, field.type, field.options)
    except (ValueError, RecursionError):
        return None


def _scalar(value: Any, json_type: object, options: tuple[Any, ...]) -> Any:
    if isinstance(value, dict | list):
        return value
    spelling = fold(str(value))
    for option in options:
        if fold(str(option)) == spelling:
            return option
    if json_type == "string":
        return str(value)
    adapter = _SCALARS.get(json_type) if isinstance(json_type, str) else None
    return adapter.validate_python(value) if adapter else value
