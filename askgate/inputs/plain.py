"""The host's objects as plain JSON data, without importing the libraries that define them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from askgate.errors import InputError
from askgate.inputs.limits import (
    MAX_DEPTH,
    MAX_RESULT_BYTES,
    MAX_TEXT_BYTES,
    is_too_large,
    size_of,
    too_deep,
    too_many_digits,
    too_many_results,
    too_much_text,
)
from askgate.inputs.masking import unwrap
from askgate.inputs.returned import without_streams

Getter = Callable[[str], Any]
_NOTHING: dict[str, Any] = {}


def getter(record: object) -> Getter:
    """A function that reads a key of a mapping or an attribute of an object, and gives None where there is none."""
    if isinstance(record, (dict, Mapping)):
        return record.get
    if record is None:
        return _NOTHING.get
    return partial(_attribute, record)


def leaves_of(value: Any, keys: tuple[str | int, ...] = ()) -> dict[tuple[str | int, ...], Any]:
    """Each plain value of JSON data, by its keys. An empty list or object below the top is a leaf too."""
    if not isinstance(value, dict | list) or (keys and not value):
        return {keys: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {path: leaf for key, child in children for path, leaf in leaves_of(child, (*keys, key)).items()}


def _attribute(record: object, name: str) -> Any:
    return getattr(record, name, None)


class Copier:
    """Copies values as JSON data, and holds all that it has copied to the limits on depth and text."""

    __slots__ = ("size", "where")

    def __init__(self, where: str) -> None:
        self.where = where
        self.size = 0

    def count(self, size: int) -> None:
        self.size += size
        if self.size > MAX_TEXT_BYTES:
            raise too_much_text(self.where)

    def copy(self, value: object, depth: int = 1) -> Any:
        # Every value counts for something, so a small structure that shares its parts cannot unfold without end.
        self.count(size_of(value) + 1 if isinstance(value, str) else 1)
        if value is None or type(value) in (str, int, float, bool):
            if is_too_large(value):
                raise too_many_digits(self.where)
            return value
        if depth > MAX_DEPTH and isinstance(value, (Mapping, list, tuple)):
            raise too_deep(self.where)
        if isinstance(value, (dict, Mapping)):
            return {str(self.copy(key)): self.copy(item, depth + 1) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return [self.copy(item, depth + 1) for item in value]
        return self.copy(self._as_json(value), depth)

    def _as_json(self, value: object) -> object:
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, Decimal):
            return float(value)  # pydantic would give a string, which a schema's "number" rejects
        if isinstance(value, str):
            return str.__str__(value)
        if (unwrapped := unwrap(value)[0]) is not value:  # pydantic would give stars
            return unwrapped
        try:
            return to_jsonable_python(value)
        except ValueError as error:
            raise InputError(
                f"{self.where}: a {type(value).__name__} cannot be read as JSON. "
                "Pass text, numbers, dates, lists, mappings, dataclasses or pydantic models."
            ) from error


class ResultCopier(Copier):
    """For tools' results, which have a limit of their own, and may hold bytes or streams."""

    __slots__ = ()

    def count(self, size: int) -> None:
        self.size += size
        if self.size > MAX_RESULT_BYTES:
            raise too_many_results(self.where)

    def _as_json(self, value: object) -> object:
        value = without_streams(value)
        try:
            return super()._as_json(value)
        except InputError:
            with suppress(ValueError):  # bytes that are not text
                return to_jsonable_python(value, bytes_mode="base64")
            raise
