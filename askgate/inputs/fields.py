"""A call laid over its schema: one Field for each value that it has, and for each that it could have."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from askgate.errors import InputError
from askgate.inputs.constraints import Schema, Validation, same, type_of
from askgate.inputs.hints import HINTS_KEY, NO_HINTS, ArgumentHints, PropertyHints, read_property_hints
from askgate.inputs.limits import MAX_DEPTH, MAX_SLOTS, too_deep, too_many_slots
from askgate.inputs.schemas import Resolver, item_schema
from askgate.inputs.tools import Tool

Keys = tuple[str | int, ...]

_FORBIDDEN = "is not allowed by the schema"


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
    free_keys: tuple[str, ...] = ()  # those of `keys` that the agent chose, in a map or a filter
    is_stray_null: bool = False  # null where the schema takes none, though the property may be left out
    unread_patterns: tuple[str, ...] = ()  # met on the way to this leaf, and not applied

    @property
    def is_forbidden(self) -> bool:
        """The schema allows no such argument, whatever its value."""
        return self.problem == _FORBIDDEN

    @property
    def is_secret(self) -> bool:
        return self.format == "password" if self.hints.secret is None else self.hints.secret

    @property
    def column_name(self) -> str:
        """The path without its list positions, which every item shares. Preferences and fingerprints store it."""
        return ".".join(key for key in self.keys if isinstance(key, str))


def list_fields(tool: Tool, arguments: dict[str, Any]) -> list[Field]:
    """Every leaf of the call and every declared property that it leaves out, in the schema's order."""
    walk = _Walk(tool)
    schema, _ = walk.resolve(tool.schema, arguments, "")
    if schema.get("type") not in (None, "object"):
        raise InputError(f'tool {tool.name}: its schema is of type "{schema["type"]}". Make it an "object".')
    root = Field("", (), "", "", schema, "object", None, (), True, False, True, arguments, None, None, NO_HINTS)
    walk.visit_properties(root, ())
    walk.check_together(schema, arguments)
    return walk.fields


def with_value(arguments: dict[str, Any], keys: Keys, value: Any) -> dict[str, Any]:
    """A copy of `arguments` with the leaf at `keys` set, and any parents that it lacks."""
    changed: dict[str, Any] = _set(arguments, keys, value)
    return changed


def without(data: Any, keys: Keys) -> Any:
    """A copy of `data` that lacks the property at `keys`."""
    parent = value_at(data, keys[:-1])
    if not isinstance(parent, dict):
        return data
    return _set(data, keys[:-1], {name: value for name, value in parent.items() if name != keys[-1]})


def value_at(data: Any, keys: Keys) -> Any:
    """None where there is none."""
    for key in keys:
        if isinstance(key, str):
            data = data.get(key) if isinstance(data, dict) else None
        else:
            data = data[key] if isinstance(data, list) and key < len(data) else None
    return data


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
    __slots__ = ("fields", "resolver", "tool", "validation")

    def __init__(self, tool: Tool) -> None:
        self.tool = tool
        self.resolver = Resolver(tool.schema)
        self.validation = self.resolver.validation
        self.fields: list[Field] = []

    def resolve(self, node: object, value: Any, path: str) -> tuple[Schema, bool]:
        try:
            return self.resolver.resolve(node, value)
        except InputError as error:
            raise type(error)(f"{self.place(path)}: {str(error).removesuffix('.')}.") from None

    def place(self, path: str) -> str:
        return f"tool {self.tool.name}, property {path!r:.100}" if path else f"tool {self.tool.name}"

    def check_together(self, schema: Schema, arguments: dict[str, Any]) -> None:
        """The call as a whole has no field, so its fault goes to the last argument without which there is none."""
        if not (problem := self.validation.find_problem(arguments, schema)):
            return
        given = [name for name in reversed(arguments) if arguments[name] is not None]
        culprits = (name for name in given if not self.validation.find_problem(without(arguments, (name,)), schema))
        blamed = list(islice(culprits, 1)) or given
        for field in [each for each in self.fields if each.keys[0] in blamed and each.present] or self.fields[:1]:
            field.problem = field.problem or f"is in a call that {problem}"

    def visit_properties(self, parent: Field, absent_above: tuple[int, ...]) -> None:
        given, declared = parent.value or {}, parent.schema.get("properties", {})
        required = dict.fromkeys(parent.schema.get("required", ()))
        defaults = parent.default if isinstance(parent.default, dict) else {}
        for name in {**declared, **given, **required}:
            node = _property_schema(parent.schema, name, name in required, self.validation)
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
        if parent.keys:
            is_free = isinstance(key, str) and not required and key not in parent.schema.get("properties", ())
            field.free_keys = (*parent.free_keys, str(key)) if is_free else parent.free_keys
        if value is None and not field.required and isinstance(key, str) and key in (parent.value or ()):
            field.is_stray_null = node is False or self.resolver.refuses_null(node)
        if field.problem is not None:
            self.add(field)
        elif type(value) is list and value:
            self.visit_items(field)
        elif type(value) is dict and (value or field.schema.get("required")):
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
        if isinstance(key, str):
            name, path = key, f"{parent.path}.{key}" if parent.keys else key
        else:
            name, path = parent.name, f"{parent.path}[{key}]"
        if len(parent.keys) >= MAX_DEPTH:
            raise too_deep(self.place(path))
        schema, nullable = self.resolve(node, value, path)
        if nullable and (self.tool.strict or (isinstance(key, int) and value is None)):
            required = False
        if self.tool.strict and "default" in schema:  # strict mode lists every property as required
            required = False

        default = schema.get("default")
        if inherited_default is not None and (default is None or same(value, inherited_default)):
            default = inherited_default
        problem = None
        if value is not None and (required or value != "") and (default is None or not same(value, default)):
            problem = _FORBIDDEN if node is False else self.validation.find_problem(value, schema)

        description, format_, declared_type = schema.get("description"), schema.get("format"), schema.get("type")
        if not description or not isinstance(description, str):
            description = parent.description if isinstance(key, int) else _title(node, key)
        if not isinstance(format_, str):
            format_ = parent.format if isinstance(key, int) else None

        # By position: this runs for every leaf of every check, and keywords take twice as long.
        field = Field(
            path,
            (*parent.keys, key),
            name,
            description,
            schema,
            None if declared_type == "null" else declared_type or _implied_type(schema),
            format_,
            (),
            required,
            parent.optional_root or not parent.required,
            value is not None,
            value,
            default,
            problem,
            parent.hints,
        )
        if self.tool.argument_defaults and isinstance(key, str):
            self.add_host_hints(field, self.tool.argument_defaults, len(field.keys))
        self.add_choices_and_hints(field, schema)
        if field.type == "array" and not value:  # a list without items speaks for them
            self.add_choices_and_hints(field, self.resolve(item_schema(schema, 0), None, path)[0])
        if self.tool.argument_hints:
            for depth in range(1, len(field.keys) + 1):  # a parent's also beat its children's own
                self.add_host_hints(field, self.tool.argument_hints, depth)
        return field

    def add_host_hints(self, field: Field, hints: ArgumentHints, depth: int) -> None:
        if declared := hints.get(".".join(key for key in field.keys[:depth] if isinstance(key, str))):
            field.hints = read_property_hints(declared, field.hints, self.place(field.path))

    def add_choices_and_hints(self, field: Field, schema: Schema) -> None:
        if "enum" in schema:
            options, labels = schema["enum"], schema.get("enumNames")
            field.options = tuple([option for option in options if option is not None] if None in options else options)
            if isinstance(labels, list) and len(labels) == len(field.options):
                field.labels = tuple(map(str, labels))
        if schema.get(HINTS_KEY) is not None:
            where = f'{self.place(field.path)}, "{HINTS_KEY}"'
            field.hints = read_property_hints(schema[HINTS_KEY], field.hints, where)

    def add(self, field: Field) -> None:
        if len(self.fields) == MAX_SLOTS:
            raise too_many_slots(self.place(""))
        field.unread_patterns, self.validation.unread_patterns = self.validation.unread_patterns, ()
        self.fields.append(field)


def _property_schema(schema: Schema, name: str, required: bool, validation: Validation) -> object:
    """The unresolved schema of a property: False if it is forbidden."""
    declared = schema.get("properties", ())
    nodes = [declared[name]] if name in declared else []
    if "patternProperties" in schema:
        try:
            nodes += [node for each, node in schema["patternProperties"].items() if validation.search(each, name)]
        except TimeoutError:
            return False
    if nodes:
        return nodes[0] if len(nodes) == 1 else {"allOf": nodes[::-1]}
    node = schema.get("additionalProperties", schema.get("unevaluatedProperties"))
    return None if required and node is False else node


def _title(node: object, name: str) -> str:
    """A property's title, unless it was merely generated from its name."""
    title = node.get("title") if isinstance(node, dict) else None
    return title if isinstance(title, str) and title.lower() != name.lower().replace("_", " ").strip() else ""


def _implied_type(schema: Schema) -> str | None:
    if "properties" in schema:
        return "object"
    if "items" in schema:
        return "array"
    types = {type_of(option) for option in schema.get("enum", ())} - {"null"}
    return types.pop() if len(types) == 1 else None
