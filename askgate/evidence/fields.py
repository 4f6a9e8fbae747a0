"""A call laid over its schema: one Field for each value that it has, and for each that it could have."""

from dataclasses import dataclass
from typing import Any

from askgate.errors import InputError
from askgate.evidence.constraints import Schema, find_problem, matches, same, type_of
from askgate.evidence.hints import HINTS_KEY, NO_HINTS, PropertyHints, read_property_hints
from askgate.evidence.limits import MAX_DEPTH, MAX_SLOTS, too_deep, too_many_slots
from askgate.evidence.schemas import Resolver, item_schema
from askgate.evidence.tools import Tool

Keys = tuple[str | int, ...]


@dataclass(slots=True, eq=False)
class Field:
    """One leaf of a call."""

    path: str
    keys: Keys
    name: str
    description: str
    schema: Schema
    type: str | None
    format: str | None
    options: tuple[Any, ...]
    required: bool
    optional_root: bool  # some ancestor is optional
    present: bool  # false when absent or null
    value: Any
    default: Any
    problem: str | None  # why the value breaks the schema
    hints: PropertyHints
    labels: tuple[str, ...] = ()  # what the schema calls each of the options, where it names them all


def list_fields(tool: Tool, arguments: dict[str, Any]) -> list[Field]:
    """Every leaf of the call and every declared property that it leaves out, in the schema's order."""
    walk = _Walk(tool)
    schema, _ = walk.resolve(tool.schema, arguments, "")
    if schema.get("type") not in (None, "object"):
        raise InputError(f'tool {tool.name}: its schema is of type "{schema["type"]}". Make it an "object".')
    root = Field("", (), "", "", schema, "object", None, (), True, False, True, arguments, None, None, NO_HINTS)
    walk.visit_properties(root, ())
    return walk.fields


def with_value(arguments: dict[str, Any], keys: Keys, value: Any) -> dict[str, Any]:
    """A copy of `arguments` with the leaf at `keys` set, and any parents that it lacks."""
    changed: dict[str, Any] = _set(arguments, keys, value)
    return changed


def _set(parent: Any, keys: Keys, value: Any) -> Any:
    if not keys:
        return value
    key = keys[0]
    if isinstance(key, str):
        record = parent if isinstance(parent, dict) else {}
        return {**record, key: _set(record.get(key), keys[1:], value)}
    items = list(parent) if isinstance(parent, list) else []
    items += [None] * (key + 1 - len(items))
    items[key] = _set(items[key], keys[1:], value)
    return items


class _Walk:
    __slots__ = ("fields", "resolver", "tool")

    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        self.resolver = Resolver(tool.schema)
        self.fields: list[Field] = []

    def resolve(self, node: object, value: Any, path: str) -> tuple[Schema, bool]:
        try:
            return self.resolver.resolve(node, value)
        except InputError as error:
            raise type(error)(f"{self.place(path)}: {str(error).removesuffix('.')}.") from None

    def place(self, path: str) -> str:
        return f"tool {self.tool.name}, property {path!r:.100}" if path else f"tool {self.tool.name}"

    def visit_properties(self, parent: Field, absent_above: tuple[int, ...]) -> None:
        given, declared = parent.value or {}, parent.schema.get("properties", {})
        required = dict.fromkeys(parent.schema.get("required", ()))
        defaults = parent.default if isinstance(parent.default, dict) else {}
        for name in {**declared, **given, **required}:
            node = declared[name] if name in declared else _undeclared(parent.schema, name, name in required)
            self.visit(parent, str(name), node, given.get(name), name in required, defaults.get(name), absent_above)

    def visit_items(self, parent: Field) -> None:
        # An item is a default only in a list that keeps all of the default: part of it is the agent's choice.
        keeps_default = isinstance(parent.default, list) and parent.value[: len(parent.default)] == parent.default
        defaults = dict(enumerate(parent.default)) if keeps_default else {}
        for index, item in enumerate(parent.value):
            self.visit(parent, index, item_schema(parent.schema, index), item, parent.required, defaults.get(index), ())

    def visit(
        self,
        parent: Field,
        key: str | int,
        node: object,
        value: Any,
        required: bool,
        inherited_default: Any,
        absent_above: tuple[int, ...],
    ) -> None:
        field = self.describe(parent, key, node, value, required, inherited_default)
        if field.problem is None and isinstance(value, list) and value:
            self.visit_items(field)
        elif field.problem is None and isinstance(value, dict) and (value or field.schema.get("required")):
            self.visit_properties(field, ())
        elif value is None and field.required and "properties" in field.schema and id(node) not in absent_above:
            before = len(self.fields)
            self.visit_properties(field, (*absent_above, id(node)))
            if not any(child.required for child in self.fields[before:]):  # the call still cannot run without it
                self.add(field)
        else:
            self.add(field)

    def describe(
        self, parent: Field, key: str | int, node: object, value: Any, required: bool, inherited_default: Any
    ) -> Field:
        is_item = isinstance(key, int)
        path = f"{parent.path}[{key}]" if is_item else f"{parent.path}.{key}" if parent.keys else str(key)
        if len(parent.keys) >= MAX_DEPTH:
            raise too_deep(self.place(path))
        schema, nullable = self.resolve(node, value, path)
        required = required and not (nullable and (self.tool.strict or (is_item and value is None)))
        default = schema.get("default")
        if inherited_default is not None and (default is None or same(value, inherited_default)):
            default = inherited_default

        # A list without items speaks for them: its question offers their choices, under their hints.
        lacks_items = not value and schema.get("type") == "array"
        leaf = self.resolve(item_schema(schema, 0), None, path)[0] if lacks_items else schema
        hints = parent.hints
        for each in (schema, leaf) if lacks_items else (schema,):
            if each.get(HINTS_KEY) is not None:
                hints = read_property_hints(each[HINTS_KEY], hints, f'{self.place(path)}, "{HINTS_KEY}"')

        if value is None or same(value, default) or (value == "" and not required):
            problem = None
        else:
            problem = "is not allowed by the schema" if node is False else find_problem(value, schema)
        options = tuple(option for option in leaf["enum"] if option is not None) if "enum" in leaf else ()
        return Field(
            path=path,
            keys=(*parent.keys, key),
            name=parent.name if is_item else str(key),
            description=_text(schema, "description") or (parent.description if is_item else _title(node, str(key))),
            schema=schema,
            type=_type(schema, options),
            format=_text(schema, "format") or (parent.format if is_item else None),
            options=options,
            required=required,
            optional_root=parent.optional_root or not parent.required,
            present=value is not None,
            value=value,
            default=default,
            problem=problem,
            hints=hints,
            labels=_labels(leaf, options) if options else (),
        )

    def add(self, field: Field) -> None:
        if len(self.fields) == MAX_SLOTS:
            raise too_many_slots(self.place(""))
        self.fields.append(field)


def _undeclared(schema: Schema, name: str, required: bool) -> object:
    """The schema of a property that "properties" does not list: False if it is forbidden."""
    for pattern, node in schema.get("patternProperties", {}).items():
        if matches(pattern, name):
            return node
    node = schema.get("additionalProperties", schema.get("unevaluatedProperties"))
    return None if required and node is False else node


def _text(schema: Schema, keyword: str) -> str:
    text = schema.get(keyword)
    return text if isinstance(text, str) else ""


def _title(node: object, name: str) -> str:
    """A property's title, unless it was merely generated from its name."""
    title = _text(node, "title") if isinstance(node, dict) else ""
    return "" if title.lower() == name.lower().replace("_", " ").strip() else title


def _type(schema: Schema, options: tuple[Any, ...]) -> str | None:
    declared: str | None = schema.get("type")
    if declared:
        return None if declared == "null" else declared
    if "properties" in schema:
        return "object"
    if "items" in schema:
        return "array"
    types = {type_of(option) for option in options}
    return types.pop() if len(types) == 1 else None


def _labels(schema: Schema, options: tuple[Any, ...]) -> tuple[str, ...]:
    labels = schema.get("enumNames")
    return tuple(map(str, labels)) if isinstance(labels, list) and len(labels) == len(options) else ()
