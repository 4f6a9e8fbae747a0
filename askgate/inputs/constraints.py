"""Why a value breaks its own schema, by `jsonschema`. Unions are resolved before, and children are checked apart."""

import json
import math
from collections.abc import Callable, Iterator
from time import thread_time
from typing import Any

from askgate.inputs.patterns import compile_pattern

Schema = dict[str, Any]

# Keywords that hold schemas, each with those that qualify it.
COMPOUND_RULES = {
    "not": (),
    "contains": ("minContains", "maxContains"),
    "propertyNames": (),
    "if": ("then", "else"),
}
_PATTERN_SECONDS = 0.25
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_NUMBER_RULES = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "minProperties": "must have at least {} properties",
    "maxProperties": "must have at most {} properties",
}
_WORDS = {
    **_NUMBER_RULES,
    "pattern": "must match the pattern {}",
    "uniqueItems": "must not repeat an item",
    "not": "must not be what the schema rules out",
    "contains": "must have the items that the schema calls for",
    "propertyNames": "must have only names that the schema allows",
    "if": "must meet the schema's condition",
}
_RULES = frozenset({*_WORDS, "format", "allOf"})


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
    return Validation().find_problem(value, schema)


class Validation:
    """Validates the values of one call, whose patterns share one allowance of time."""

    __slots__ = ("_seconds", "_target", "unread_patterns")

    def __init__(self, target: Callable[[str], object] | None = None) -> None:
        self._target = target
        self._seconds = _PATTERN_SECONDS
        self.unread_patterns: tuple[str, ...] = ()

    def find_problem(self, value: Any, schema: Schema) -> str | None:
        if type(value) is float and not math.isfinite(value):
            return "must be a finite number"
        # Most values are plainly right, and they need not wait for `jsonschema` to load.
        if _RULES.isdisjoint(schema) and _is_plainly_right(value, schema):
            return None
        try:
            parts = (schema, *schema.get("allOf", ()))
            return next((problem for part in parts for problem in self._problems(value, part)), None)
        except TimeoutError:
            return "must match the schema's patterns, which take too long to run"

    def search(self, pattern: str, text: str) -> bool | None:
        """Whether `text` fits; None if the pattern cannot be read. Raises TimeoutError once the time is spent."""
        if self._seconds <= 0:
            raise TimeoutError
        if (compiled := compile_pattern(pattern)) is None:
            self.unread_patterns += () if pattern in self.unread_patterns else (pattern,)
            return None
        started = thread_time()
        try:
            return compiled.search(text, timeout=self._seconds) is not None
        except TimeoutError:
            self._seconds = 0
            raise
        finally:
            self._seconds -= thread_time() - started

    def follow(self, reference: str) -> object:
        if self._target is None:
            raise ValueError("a part of a schema cannot follow references")
        return self._target(reference)

    def _problems(self, value: Any, schema: Schema) -> Iterator[str]:
        from askgate.inputs.keywords import FORMATS, first_error

        if error := first_error(value, _simple_rules(schema), self):
            keyword = str(error.validator)
            if keyword == "enum":
                listed = ", ".join(json.dumps(each, ensure_ascii=False, default=str) for each in schema["enum"][:10])
                yield f"must be one of {listed}{', ...' if len(schema['enum']) > 10 else ''}"
            elif keyword == "type":
                yield f"must be of type {schema['type']}, not {type_of(value)}"
            elif keyword == "format":
                yield f"must be {FORMATS[schema['format']][1]}"
            else:
                yield _WORDS[keyword].format(schema[keyword])
        for keyword, qualifiers in COMPOUND_RULES.items():
            # An object's condition is resolved before, so that it can name the property at fault.
            if keyword in schema and not (keyword == "if" and isinstance(value, dict)):
                rules = {each: schema[each] for each in (keyword, *qualifiers) if each in schema}
                given = {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value
                if first_error(given, rules, self):
                    yield _WORDS[keyword]


def _is_plainly_right(value: Any, schema: Schema) -> bool:
    if "enum" in schema:
        return type(value) is str and value in schema["enum"]
    return has_type(value, schema.get("type"))


def _simple_rules(schema: Schema) -> Schema:
    """The keywords that are about the value alone, without any that is malformed."""
    # A listed value is right even where the schema gives it the wrong type.
    rules = {"enum": schema["enum"]} if "enum" in schema else {"type": schema["type"]} if schema.get("type") else {}
    rules |= {key: each for key, each in schema.items() if key in _NUMBER_RULES and type(each) in (int, float)}
    if not 0 < rules.get("multipleOf", 1) < math.inf:
        del rules["multipleOf"]
    if schema.get("uniqueItems") is True:
        rules["uniqueItems"] = True
    if isinstance(pattern := schema.get("pattern"), str):
        rules["pattern"] = pattern
    # Beside a format, a pattern is the tool's own spelling of that format.
    if isinstance(schema.get("format"), str) and not ("pattern" in rules and compile_pattern(rules["pattern"])):
        rules["format"] = schema["format"]
    return rules
