"""Structured data, from a tool's result or the host's facts, as leaves that a value can equal."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from askgate.evidence.matching.target import TRUTH, Target
from askgate.inputs.limits import MAX_DEPTH, is_too_large
from askgate.text.folding import fold
from askgate.text.lazy import lazy
from askgate.text.patterns import in_any_language
from askgate.text.quantities import read_moment
from askgate.text.terms import terms, unpack_name

_LONGEST_LITERAL = 100_000  # characters; Python's parser needs far more memory than its input
_MOST_DIGITS = 30  # of a number that sums are done with
_CONTAINERS = (dict, list, tuple, Mapping)
_CURRENCY_AFTER = re.compile(f"(?:{in_any_language('currency_after')})$")


@dataclass
class Leaf:
    value: Any
    trail: tuple[tuple[Any, str | int], ...]  # each container on the way down, with the key taken in it

    @property
    def key(self) -> str:
        return next((key for _, key in reversed(self.trail) if isinstance(key, str)), "")

    @lazy
    def key_terms(self) -> set[str]:
        return terms(unpack_name(self.key))

    @property
    def path(self) -> str:
        return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for _, key in self.trail).lstrip(".")


def parse_result(text: str) -> Any:
    """A result as data: JSON, or a Python literal as frameworks print one. Anything else is one string."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        if text.lstrip()[:1] in "[{(" and len(text) < _LONGEST_LITERAL:
            return ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    return text.strip()


def leaves(data: Any, trail: tuple[tuple[Any, str | int], ...] = ()) -> Iterator[Leaf]:
    if not isinstance(data, _CONTAINERS):
        if not is_too_large(data):
            yield Leaf(data, trail)
    elif len(trail) < MAX_DEPTH:
        for key, child in data.items() if isinstance(data, Mapping) else enumerate(data):
            step = (*trail, (data, key if isinstance(key, str | int) else str(key)))
            if isinstance(child, str) or (isinstance(child, (int, float)) and not is_too_large(child)):
                yield Leaf(child, step)
            else:
                yield from leaves(child, step)


def equals(target: Target, value: Any) -> bool:
    """Whether a whole field of data is the target's value."""
    if value is None or isinstance(value, bool):
        return target.shape == "flag" and value is target.value
    if is_too_large(value):
        return False
    text = fold(str(value)).strip()
    if text == target.text:
        return True
    if target.shape == "flag":
        return TRUTH.get(text) is target.value
    if target.shape == "number":
        return bool(as_number(value) == target.value)
    if target.shape in ("date", "time") and isinstance(value, str) and len(text) < 40 and text[:1].isdigit():
        day, clock = read_moment(value) or (None, None)
        return bool((day if target.shape == "date" else clock) == target.value)
    return False


def as_number(value: Any) -> Decimal | None:
    """A number, also where it is written as text, with a currency sign or with thousands."""
    text = str(value).strip().lstrip("$€£¥").replace(",", "")
    if not text.isascii():
        text = _CURRENCY_AFTER.sub("", text)
    if isinstance(value, bool) or len(text) > _MOST_DIGITS or not text.lstrip("-")[:1].isdigit():
        return None
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if abs(number.adjusted()) <= _MOST_DIGITS else None


def is_collection(container: Any) -> bool:
    if not isinstance(container, Mapping):
        return len(container) > 1
    # A mapping from identifiers to records of one sort; a record's own keys are words.
    return len(container) > 1 and all(
        isinstance(child, Mapping) and any(map(str.isdigit, str(key))) for key, child in container.items()
    )
