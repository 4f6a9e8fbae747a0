"""A call's values by their keys: the arguments that they make, the leaves still open, and which of them hold."""

from collections.abc import Callable
from typing import Any

from askgate.errors import LimitExceeded
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.support import examine
from askgate.inputs.fields import Field, Keys, list_fields, with_value
from askgate.inputs.tools import Tool

Values = dict[Keys, Any]

_DEEPEST = 6  # keys; a schema may contain itself
_MOST_BLANKS = 5  # items, in a list that must have several
_MOST_LEAVES = 100  # past this, lists and optional objects are not opened further


def open_fields(tool: Tool, values: Values) -> list[Field]:
    """The fields of the call so far, with each absent list or object opened to the leaves that it would have."""
    arguments = assemble(values)
    fields = list_fields(tool, arguments)
    while len(fields) < _MOST_LEAVES and (closed := [field for field in fields if _can_open(field)]):
        for field in closed:
            fewest = min(max(1, field.schema.get("minItems", 1)), _MOST_BLANKS)
            blank = [None] * int(fewest) if field.type == "array" else dict.fromkeys(field.schema["properties"])
            arguments = with_value(arguments, field.keys, blank)
        try:
            fields = list_fields(tool, arguments)
        except LimitExceeded:
            break
    return fields


def assemble(values: Values) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for keys, value in values.items():
        arguments = with_value(arguments, keys, value)
    return arguments


def holding(
    conversation: Conversation, tool: Tool, values: Values, vouched: Callable[[Finding], bool] = lambda finding: False
) -> Values:
    """The values that would pass in a proposed call. A list that would lose a whole item is left out whole."""
    while values:
        findings = examine(conversation, tool, assemble(values))
        failed = {each.field.keys for each in findings if each.doubt and each.field.present and not vouched(each)}
        # Half of an optional object would turn the rest of it into questions.
        failed = failed or {
            _optional_root(tool, each.field)
            for each in findings
            if each.doubt == "missing" and each.field.optional_root
        }
        kept = {keys: value for keys, value in values.items() if not any(is_under(keys, root) for root in failed)}
        if len(kept) == len(values):
            break
        shortened = {item[:-1] for item in _items(values) - _items(kept)}
        values = {keys: value for keys, value in kept.items() if not any(is_under(keys, root) for root in shortened)}
    return values


def names_in(keys: Keys) -> tuple[str, ...]:
    """A leaf's keys without its place in any list."""
    return tuple(key for key in keys if isinstance(key, str))


def is_under(keys: Keys, root: Keys) -> bool:
    return keys[: len(root)] == root


def _items(values: Values) -> set[Keys]:
    return {keys[: length + 1] for keys in values for length, key in enumerate(keys) if isinstance(key, int)}


def _can_open(field: Field) -> bool:
    is_container = field.type == "array" or (field.type == "object" and field.schema.get("properties"))
    return bool(is_container) and not field.present and len(field.keys) < _DEEPEST


def _optional_root(tool: Tool, field: Field) -> Keys:
    """The innermost optional list or object around a field."""
    for length in range(len(field.keys) - 1, 0, -1):
        root = field.keys[:length]
        absent = list_fields(tool, with_value({}, root, None)) if isinstance(root[-1], str) else []
        if any(each.keys == root and not each.required for each in absent):
            return root
    return field.keys
