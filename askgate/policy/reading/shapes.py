"""What every format is read into, and the checks on its shape."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from askgate.errors import InputError
from askgate.policy.values import brief


class Placed(dict[str, Any]):
    """A mapping that knows the file and line on which it starts."""

    __slots__ = ("place",)

    def __init__(self, place: str, entries: Mapping[str, Any] | None = None) -> None:
        super().__init__(entries or {})
        self.place = place


class at:
    """Puts `where` in front of any InputError raised inside."""

    __slots__ = ("where",)

    def __init__(self, where: str) -> None:
        self.where = where

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            raise type(error)(f"{self.where}: {error}") from None


def place_of(raw: object, otherwise: str) -> str:
    return raw.place if isinstance(raw, Placed) else otherwise


def as_mapping(raw: object, keys: Collection[str]) -> Mapping[str, Any]:
    """Refuses unknown keys, since a misspelt `access` or `valid_to` would silently widen a clause."""
    if not isinstance(raw, Mapping):
        raise InputError(f"found {brief(raw)}. Write a mapping with keys from: {', '.join(keys)}.")
    for key, value in raw.items():
        if key not in keys:
            comma = " Inside {...}, put text with a comma in quotes." if value is None else ""
            raise InputError(f"{brief(key)} is not a key here. {suggest(key, keys)}{comma}")
    return raw


def as_list(raw: object) -> list[Any]:
    """A single item needs no list around it."""
    if raw is None:
        return []
    return list(raw) if isinstance(raw, list | tuple) else [raw]


def suggest(name: object, known: Collection[str]) -> str:
    if close := get_close_matches(str(name)[:100], known, n=1):
        return f'Did you mean "{close[0]}"?'
    if not known:
        return "There are none yet: add it."
    return f"Use one of: {', '.join(list(known)[:20])}{', …' if len(known) > 20 else '.'}"
