"""Why a value breaks its own schema. References and unions are resolved before, and children are checked apart."""

import ipaddress
import json
import math
import operator
import re
from collections.abc import Callable
from datetime import date, datetime, time
from fractions import Fraction
from typing import Any
from uuid import UUID

Schema = dict[str, Any]

_PATTERN_SECONDS = 0.25
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_BOUNDS = (
    ("minimum", operator.ge, "at least"),
    ("maximum", operator.le, "at most"),
    ("exclusiveMinimum", operator.gt, "more than"),
    ("exclusiveMaximum", operator.lt, "less than"),
)
_SIZES: dict[type, tuple[str, str, str]] = {
    str: ("minLength", "maxLength", "characters"),
    list: ("minItems", "maxItems", "items"),
    dict: ("minProperties", "maxProperties", "properties"),
}
_CONSTRAINTS = frozenset(
    {"pattern", "format", "multipleOf", "uniqueItems"}
    | {keyword for keyword, _, _ in _BOUNDS}
    | {keyword for least, most, _ in _SIZES.values() for keyword in (least, most)}
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Looser than RFC 3339, as tools are: a time needs neither seconds nor an offset.
_FORMATS: dict[str, tuple[Callable[[str], object], str]] = {
    "date": (lambda text: _ISO_DATE.fullmatch(text) and date.fromisoformat(text), "a date, as YYYY-MM-DD"),
    "date-time": (
        lambda text: _ISO_DATE.match(text) and datetime.fromisoformat(text.upper()),
        "a date and time, as YYYY-MM-DDTHH:MM:SS",
    ),
    "time": (lambda text: ":" in text and time.fromisoformat(text.upper().zfill(5)), "a time, as HH:MM:SS"),
    "email": (re.compile(r"[^@\s]+@[^@\s]+").fullmatch, "an email address"),
    "uri": (re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S+").fullmatch, "a URI"),
    "uuid": (UUID, "a UUID"),
    "ipv4": (ipaddress.IPv4Address, "an IPv4 address"),
    "ipv6": (ipaddress.IPv6Address, "an IPv6 address"),
}


def type_of(value: object) -> str:
    return _TYPES.get(type(value), "null")


def same(one: object, other: object) -> bool:
    """Equality as JSON has it, where true is not 1."""
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def has_type(value: object, expected: str | None) -> bool:
    actual = type_of(value)
    if expected is None or expected == actual:
        return True
    if expected == "integer":
        return isinstance(value, float) and value.is_integer()
    return expected == "number" and actual == "integer"


def find_problem(value: Any, schema: Schema) -> str | None:
    """What `value` must be and is not, in words that follow the argument's name."""
    if type(value) is float and not math.isfinite(value):
        return "must be a finite number"
    if "enum" in schema:
        # A listed value is right even where the schema gives it the wrong type.
        if value in schema["enum"] and (type(value) is str or any(same(value, each) for each in schema["enum"])):
            return None
        listed = ", ".join(json.dumps(option, ensure_ascii=False, default=str) for option in schema["enum"][:10])
        return f"must be one of {listed}{', ...' if len(schema['enum']) > 10 else ''}"
    expected = schema.get("type")
    if not has_type(value, expected):
        return f"must be of type {expected}, not {type_of(value)}"
    if _CONSTRAINTS.isdisjoint(schema):
        return None
    if type(value) in _SIZES:
        return _size_problem(value, schema) or (_text_problem(value, schema) if isinstance(value, str) else None)
    return _number_problem(value, schema) if _is_number(value) else None


def matches(pattern: str, text: str) -> bool | None:
    """Whether `text` fits a schema's pattern; None if the pattern cannot be read."""
    import regex  # unlike `re`, it knows \p{L} and (?<name>...), and can give up on a pattern that backtracks

    try:
        return regex.search(pattern, text, timeout=_PATTERN_SECONDS) is not None
    except TimeoutError:
        return False
    except regex.error:
        return None


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _number_problem(value: float, schema: Schema) -> str | None:
    for keyword, holds, words in _BOUNDS:
        bound: Any = schema.get(keyword)
        if bound is True and keyword.startswith("exclusive"):  # draft 4 has a flag beside the bound
            bound = schema.get(keyword.removeprefix("exclusive").lower())
        if _is_number(bound) and not holds(value, bound):
            return f"must be {words} {bound}"
    step: Any = schema.get("multipleOf")
    # By their decimal spelling, since in binary 19.99 is no multiple of 0.01.
    if _is_number(step) and 0 < step < math.inf and Fraction(str(value)) % Fraction(str(step)):
        return f"must be a multiple of {step}"
    return None


def _size_problem(value: Any, schema: Schema) -> str | None:
    least, most, things = _SIZES[type(value)]
    if _is_number(schema.get(least)) and len(value) < schema[least]:
        return f"must have at least {schema[least]} {things}"
    if _is_number(schema.get(most)) and len(value) > schema[most]:
        return f"must have at most {schema[most]} {things}"
    must_differ = isinstance(value, list) and schema.get("uniqueItems") is True
    if must_differ and len({json.dumps(item, sort_keys=True) for item in value}) < len(value):
        return "must not repeat an item"
    return None


def _text_problem(text: str, schema: Schema) -> str | None:
    pattern = schema.get("pattern")
    if isinstance(pattern, str) and (fits := matches(pattern, text)) is not None:
        # The pattern alone decides: beside a format, it is the tool's own spelling of that format.
        return None if fits else f"must match the pattern {pattern}"
    name = schema.get("format")
    if not isinstance(name, str) or name not in _FORMATS:
        return None
    parse, words = _FORMATS[name]
    try:
        return None if parse(text) else f"must be {words}"
    except ValueError:
        return f"must be {words}"
