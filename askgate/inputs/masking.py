"""Secrets: taking them out of Pydantic's wrappers, and masking them in any text or data that is shown."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, Self, TypeVar, cast

from pydantic import BaseModel

from askgate.inputs.limits import MAX_DEPTH

MASK = "********"
_PIECE = 12  # a quote may be cut inside a secret, so this much of one is masked by itself
_SHORTEST_INSIDE_A_WORD = 6
_SHORTEST_NUMBER = 3  # shorter ones are everywhere, as counts and positions
_SCALARS = (str, int, float, bool, type(None))

T = TypeVar("T")


class Secrets:
    """Some secret values. `mask` hides them wherever they stand, in any case."""

    __slots__ = ("values",)

    def __init__(self, *data: object) -> None:
        """Each text and number in `data` is a secret."""
        self.values = frozenset(text for text in texts_in(data) if text.strip() and text != MASK)

    def __bool__(self) -> bool:
        return bool(self.values)

    def __or__(self, other: Self) -> "Secrets":
        return Secrets(self.values, other.values) if other else self

    def __sub__(self, other: Self) -> "Secrets":
        return Secrets(self.values - other.values)

    def within(self, data: object) -> list[str]:
        """Those that are values in `data`."""
        return sorted(self.values.intersection(texts_in(data))) if self.values else []

    def mask(self, data: T) -> T:
        """A masked copy of text, JSON data or a model. Keys and fields keep their names."""
        return cast("T", _Masker(self.values).data(data)) if self.values else data


class _Masker:
    def __init__(self, secrets: frozenset[str]) -> None:
        self.numbers = {each for each in secrets if len(each) >= _SHORTEST_NUMBER}
        forms = {form for each in secrets for form in _spellings(each)}
        self.pieces = {form[at : at + _PIECE].lower() for form in forms for at in range(len(form) - _PIECE + 1)}
        self.short = [_pattern(form) for form in forms if len(form) < _PIECE]

    def data(self, data: object) -> object:
        if isinstance(data, str):
            return self.text(data)
        if isinstance(data, Mapping):
            return {key: self.data(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.data(item) for item in data]
        if isinstance(data, BaseModel):
            return data.model_copy(update={name: self.data(value) for name, value in data})
        return MASK if type(data) in (int, float) and str(data) in self.numbers else data

    def text(self, text: str) -> str:
        spans = [found.span() for pattern in self.short for found in pattern.finditer(text)]
        starts = range(len(text) - _PIECE + 1) if self.pieces else ()
        spans += [(at, at + _PIECE) for at in starts if text[at : at + _PIECE].lower() in self.pieces]
        parts: list[str] = []
        done = 0
        for start, end in sorted(spans):
            if start > done or not parts:
                parts += text[done:start], MASK
            done = max(done, end)
        return "".join([*parts, text[done:]])


def _spellings(secret: str) -> set[str]:
    """As it is, and as it stands inside a tool's JSON result."""
    return {secret.strip(), json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]}


def _pattern(form: str) -> re.Pattern[str]:
    around = "{}" if len(form) >= _SHORTEST_INSIDE_A_WORD else "(?<![a-z0-9]){}(?![a-z0-9])"
    return re.compile(around.format(re.escape(form)), re.IGNORECASE)


def texts_in(data: object, depth: int = 0) -> Iterator[str]:
    """The texts and numbers in some data, as text."""
    if isinstance(data, str) or type(data) in (int, float):
        yield str(data)
    elif isinstance(data, Mapping | list | tuple | set | frozenset) and depth <= MAX_DEPTH:
        for item in data.values() if isinstance(data, Mapping) else data:
            yield from texts_in(item, depth + 1)


def unwrap(data: object) -> tuple[Any, list[str]]:
    """`data` with each `SecretStr` or the like replaced by its value, and those values. Without any, `data` itself."""
    found: list[str] = []
    seen: dict[int, tuple[object, object]] = {}

    def visit(value: Any, depth: int) -> object:
        if type(value) in _SCALARS or depth > MAX_DEPTH:
            return value
        if id(value) not in seen:
            seen[id(value)] = value, value  # for a structure that holds itself
            seen[id(value)] = value, opened(value, depth + 1)
        return seen[id(value)][1]

    def opened(value: Any, depth: int) -> object:
        if hasattr(type(value), "get_secret_value"):
            secret = value.get_secret_value()
            secret = secret.decode(errors="surrogateescape") if isinstance(secret, bytes) else secret
            found.extend(texts_in(secret))
            return secret
        parts = _parts(value)
        visited = {key: visit(item, depth) for key, item in parts.items()}
        if all(visited[key] is item for key, item in parts.items()):
            return value
        return list(visited.values()) if isinstance(value, list | tuple) else visited

    return visit(data, 0), found


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    return {each.name: getattr(value, each.name) for each in fields(type(value))} if is_dataclass(type(value)) else {}


NO_SECRETS = Secrets()
