"""One spelling for the ways that real tools write a schema, some of them not JSON Schema at all."""

import json
from contextlib import suppress
from typing import Any, TypeGuard

from askgate.errors import InputError
from askgate.inputs.constraints import Schema, has_type

_NAMES_OF_TYPES = {
    "string": ("string", "str"),
    "integer": ("integer", "int", "long"),
    "number": ("number", "float", "double"),
    "boolean": ("boolean", "bool"),
    "array": ("array", "list", "tuple"),
    "object": ("object", "dict"),
    "null": ("null", "none"),
}
_TYPES = {name: standard for standard, names in _NAMES_OF_TYPES.items() for name in names}
_SHAPES: dict[str, tuple[type | tuple[type, ...], str]] = {
    "properties": (dict, "an object that maps each name to its schema"),
    "patternProperties": (dict, "an object that maps each pattern to a schema"),
    "dependentRequired": (dict, "an object that maps a name to a list of names"),
    "dependentSchemas": (dict, "an object that maps a name to a schema"),
    "dependencies": (dict, "an object that maps a name to a list of names, or to a schema"),
    "required": ((list, tuple, bool), "a list of names"),
    "$ref": (str, 'a string such as "#/$defs/Name"'),
    **dict.fromkeys(("enum", "anyOf", "oneOf", "allOf", "prefixItems"), ((list, tuple), "a list")),
}
_EXCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_NEED_WORK = frozenset(_SHAPES.keys() - {"enum"} | {"const", "nullable", "if", *_EXCLUSIVE})
_PLAIN_TYPES = ("integer", "number", "boolean", "array")


def is_plain(node: object) -> TypeGuard[Schema]:
    """Whether `node` can be used as it is. Most schemas can, and this spares them the copying."""
    if type(node) is not dict or not _NEED_WORK.isdisjoint(node):
        return False
    declared = node.get("type")
    if declared == "string":
        return "enum" not in node or (type(node["enum"]) is list and bool(node["enum"]))
    return declared in _PLAIN_TYPES and "enum" not in node and not isinstance(node.get("default"), str)


def standardise(node: object) -> Schema:
    """A shallow copy of one schema, with standard type names and `const` as an `enum`."""
    if node is None or isinstance(node, bool):
        return {"not": {}} if node is False else {}
    if isinstance(node, str):  # {"city": "string"}, or {"city": "the city to visit"}
        return {"type": _TYPES[node]} if node in _TYPES else {"description": node}
    if not isinstance(node, dict):
        raise InputError(f'its schema is of type {type(node).__name__}. Make it an object such as {{"type": "string"}}')
    schema = dict(node)
    for keyword in _SHAPES.keys() & schema.keys():
        shape, words = _SHAPES[keyword]
        if schema[keyword] is None or schema[keyword] == []:
            del schema[keyword]
        elif not isinstance(schema[keyword], shape):
            raise InputError(f'"{keyword}" is of type {type(schema[keyword]).__name__}. Make it {words}')
    for exclusive, bound in _EXCLUSIVE.items():
        if schema.get(exclusive) is True:  # draft 4 has a flag beside the bound
            schema[exclusive] = schema.get(bound)
    for name, needed in schema.pop("dependencies", {}).items():  # before draft 2019, one keyword for both
        keyword = "dependentRequired" if isinstance(needed, list | tuple) else "dependentSchemas"
        schema[keyword] = {**schema.get(keyword, {}), name: needed}
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if "properties" in schema or "required" in schema:
        schema["required"] = _required_names(schema)
    declared = schema.pop("type", None)
    if isinstance(declared, (list, tuple)):
        schema["type"] = [_standard_type(name) for name in declared]
    elif standard := _standard_type(declared):
        schema["type"] = standard
    return schema


def repair(schema: Schema) -> Schema:
    """`schema`, which has at most one type, with its enum and default as its author must have meant them."""
    expected = schema.get("type")
    if expected in ("integer", "number", "boolean"):
        if "enum" in schema:
            schema = {**schema, "enum": [_typed(option, expected) for option in schema["enum"]]}
        if isinstance(schema.get("default"), str):
            schema = {**schema, "default": _typed(schema["default"], expected)}
    elif expected == "array" and "enum" in schema and not any(isinstance(option, list) for option in schema["enum"]):
        schema = dict(schema)
        schema["items"] = {"allOf": [schema.get("items"), {"enum": schema.pop("enum")}]}
    return schema


def _standard_type(name: object) -> str | None:
    return _TYPES.get(name.lower()) if isinstance(name, str) else None


def _required_names(schema: Schema) -> list[str]:
    listed = schema.get("required")
    names = [] if listed is None or isinstance(listed, bool) else list(listed)
    if not all(isinstance(name, str) for name in names):
        raise InputError('"required" holds something other than a name. Make it a list of strings')
    # Draft 3, and many hand-written tools, put "required": true on the property.
    properties = schema.get("properties", {}).items()
    return names + [name for name, child in properties if isinstance(child, dict) and child.get("required") is True]


def _typed(value: Any, expected: str) -> Any:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            if has_type(parsed := json.loads(value.lower()), expected):
                return parsed
    return value
