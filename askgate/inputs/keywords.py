"""The `jsonschema` validator, with the formats and keywords that tools mean differently. It is slow to import."""

import ipaddress
import json
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from datetime import date, datetime, time
from fractions import Fraction
from functools import lru_cache
from typing import Any, Protocol
from uuid import UUID

from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from jsonschema.exceptions import UnknownType
from referencing import Registry

_MAX_CACHED_LENGTH = 1_000
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Looser than RFC 3339, as tools are: a time needs neither seconds nor an offset.
FORMATS: dict[str, tuple[Callable[[str], object], str]] = {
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


class Scope(Protocol):
    """What the keywords need of the call that is being validated."""

    def search(self, pattern: str, text: str) -> bool | None: ...

    def follow(self, reference: str) -> object: ...


_RUN: ContextVar[tuple[Scope, dict[tuple[int, int], tuple[object, bool]]]] = ContextVar("askgate_validation")


def first_error(value: object, rules: dict[str, Any], scope: Scope) -> ValidationError | None:
    """None where `value` keeps the rules, or they are malformed."""
    validator = (_cached_validator if all(map(_is_small, rules.values())) else _validator)(**rules)
    token = _RUN.set((scope, {}))
    try:
        return next(validator.iter_errors(value), None)
    except (ArithmeticError, AttributeError, RecursionError, TypeError, UnknownType, ValueError):
        return None
    finally:
        _RUN.reset(token)


def _is_small(rule: object) -> bool:
    return len(rule) <= _MAX_CACHED_LENGTH if isinstance(rule, str) else isinstance(rule, int | float)


def _reference(validator: Any, reference: str, value: object, schema: object) -> Iterator[ValidationError]:
    """Follows a reference once for each value, so that cycles end and shared parts do not multiply."""
    scope, outcomes = _RUN.get()
    target = scope.follow(reference)
    key = (id(target), id(value))
    if key not in outcomes:
        outcomes[key] = (value, True)  # the value is held so that its id cannot pass to another
        outcomes[key] = (value, next(validator.descend(value, target), None) is None)
    if not outcomes[key][1]:
        yield ValidationError(reference)


def _pattern(validator: Any, pattern: str, value: object, schema: object) -> Iterator[ValidationError]:
    if isinstance(value, str) and _RUN.get()[0].search(pattern, value) is False:
        yield ValidationError(pattern)


def _pattern_properties(validator: Any, parts: Any, value: object, schema: object) -> Iterator[ValidationError]:
    for name, item in value.items() if isinstance(value, dict) else ():
        for pattern, part in parts.items():
            if _RUN.get()[0].search(pattern, name):
                yield from validator.descend(item, part)


def _additional_properties(validator: Any, part: Any, value: object, schema: Any) -> Iterator[ValidationError]:
    search, patterns = _RUN.get()[0].search, schema.get("patternProperties", ())
    for name, item in value.items() if isinstance(value, dict) else ():
        if name not in schema.get("properties", ()) and not any(search(pattern, name) for pattern in patterns):
            yield from validator.descend(item, part)


def _multiple_of(validator: Any, step: float, value: object, schema: object) -> Iterator[ValidationError]:
    # By their decimal spelling, since in binary 19.99 is no multiple of 0.01.
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(str(step))


def _unique_items(validator: Any, unique: bool, value: object, schema: object) -> Iterator[ValidationError]:
    # By hashing, since `jsonschema` compares every pair of records.
    if unique and isinstance(value, list):
        items = json.loads(json.dumps(value), parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
        if len({json.dumps(item, sort_keys=True) for item in items}) < len(items):
            yield ValidationError("repeated")


def _format_checker() -> FormatChecker:
    def on_text(parse: Callable[[str], object]) -> Callable[[object], bool]:
        return lambda value: not isinstance(value, str) or bool(parse(value))

    checker = FormatChecker(formats=())
    for name, (parse, _) in FORMATS.items():
        checker.checks(name, raises=ValueError)(on_text(parse))
    return checker


_FORMAT_CHECKER = _format_checker()
_Validator: Any = validators.create(
    meta_schema=Draft202012Validator.META_SCHEMA,
    type_checker=Draft202012Validator.TYPE_CHECKER,
    validators={
        # Those left out would follow references, or run patterns, by themselves.
        **{k: v for k, v in Draft202012Validator.VALIDATORS.items() if not k.startswith(("$", "unevaluated"))},
        "$ref": _reference,
        "additionalProperties": _additional_properties,
        "multipleOf": _multiple_of,
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "uniqueItems": _unique_items,
    },
)
_evolve = _Validator.evolve


def _evolve_in_kind(self: Any, schema: Any, **changes: Any) -> Any:
    """At a part that has a "$schema", `jsonschema` would change to a validator that lacks our keywords."""
    if isinstance(schema, dict) and "$schema" in schema:
        schema = {key: each for key, each in schema.items() if key != "$schema"}
    return _evolve(self, schema=schema, **changes)


_Validator.evolve = _evolve_in_kind


def _validator(**rules: Any) -> Any:
    return _Validator(rules, format_checker=_FORMAT_CHECKER, registry=Registry())  # which fetches nothing


_cached_validator = lru_cache(maxsize=512, typed=True)(_validator)
