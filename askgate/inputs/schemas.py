"""Follows a schema's references and unions to the one plain schema that applies to a value."""

from typing import Any
from urllib.parse import unquote

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.constraints import Schema, find_problem, has_type, same
from askgate.inputs.dialects import is_plain, repair, standardise
from askgate.inputs.hints import HINTS_KEY
from askgate.inputs.limits import MAX_DEPTH, too_deep

MAX_ALTERNATIVES = 2_000

_COMBINERS = frozenset({"$ref", "allOf", "anyOf", "oneOf"})
_TIGHTER = {
    **dict.fromkeys(("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"), max),
    **dict.fromkeys(("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"), min),
}
_LOOKAHEAD = 3  # how many levels of a value decide between the branches of a union


class Resolver:
    """Resolves the parts of one tool's schema. It reads nothing outside that schema."""

    __slots__ = ("_expanded", "_faults", "_open", "_root", "_root_as_part")

    def __init__(self, root: Schema) -> None:
        self._root = root
        # The root's hints are the tool's, not those of a property that refers to the root.
        self._root_as_part = {**root, HINTS_KEY: None} if HINTS_KEY in root else root
        # Each entry holds its node too, so that the id cannot pass to another object.
        self._expanded: dict[int, tuple[object, list[Schema]]] = {}
        self._faults: dict[tuple[int, int, int], int] = {}
        self._open: set[int] = set()

    def resolve(self, node: object, value: Any) -> tuple[Schema, bool]:
        """The schema that `value` is held to, and whether null is allowed. A `value` of None is absent."""
        if is_plain(node):
            return node, None in node.get("enum", ())
        every = self._alternatives(node)
        branches = every if len(every) == 1 else [each for each in every if each.get("type") != "null"] or every
        schema = branches[0] if len(branches) == 1 else self._choose(branches, value)
        if isinstance(value, dict) and ("if" in schema or "dependentRequired" in schema):
            schema = self._apply_conditions(schema, value)
        return schema, any(map(_allows_null, every))

    def _alternatives(self, node: object) -> list[Schema]:
        """The plain schemas of which a value must fit one."""
        known = self._expanded.get(id(node))
        if known is not None:
            return known[1]
        if id(node) in self._open:  # defined as itself, which constrains nothing
            return [{}]
        if len(self._open) > MAX_DEPTH:
            raise too_deep("its schema")
        self._open.add(id(node))
        branches = self._expand(standardise(node))
        self._open.remove(id(node))
        self._expanded[id(node)] = (node, branches)
        return branches

    def _expand(self, schema: Schema) -> list[Schema]:
        if _COMBINERS.isdisjoint(schema) and not isinstance(schema.get("type"), list):
            return [repair(schema)]
        parts = [self._alternatives(part) for part in schema.pop("allOf", ())]
        if "$ref" in schema:
            parts.append(self._alternatives(self._target(schema.pop("$ref"))))
        for keyword in ("anyOf", "oneOf"):
            if keyword in schema:
                parts.append([branch for part in schema.pop(keyword) for branch in self._alternatives(part)])
        if isinstance(schema.get("type"), list):
            parts.append([{"type": name} if name else {} for name in schema.pop("type")] or [{}])
        branches: list[Schema] = [{}]
        for part in parts:
            if len(branches) * len(part) > MAX_ALTERNATIVES:
                raise LimitExceeded(f"its unions are past the limit of {MAX_ALTERNATIVES:,} branches. Use an enum")
            pairs = [(one, other) for one in branches for other in part]
            branches = [_merge(*pair) for pair in [pair for pair in pairs if _compatible(*pair)] or pairs]
        return [repair(_merge(_labelled(branch), schema)) for branch in branches]

    def _target(self, reference: str) -> object:
        node: Any = self._root
        document, _, fragment = reference.partition("#")
        if (document and document != node.get("$id")) or fragment[:1] not in ("", "/"):
            return self._named(reference)
        try:
            for step in unquote(fragment).split("/")[1:]:
                node = node[int(step) if isinstance(node, list) else step.replace("~1", "/").replace("~0", "~")]
        except (LookupError, TypeError, ValueError):
            raise InputError(f'"$ref" {reference!r:.100} points to nothing. Define it under "$defs"') from None
        return self._root_as_part if node is self._root else node

    def _named(self, reference: str) -> object:
        for keyword in ("$defs", "definitions"):
            definitions = self._root.get(keyword)
            for node in definitions.values() if isinstance(definitions, dict) else ():
                if isinstance(node, dict) and reference in (node.get("$id"), f"#{node.get('$anchor')}"):
                    return node
        raise InputError(
            f'"$ref" {reference!r:.100} is not in the schema, and is never fetched. Copy its target into "$defs"'
        )

    def _choose(self, branches: list[Schema], value: Any) -> Schema:
        if all("enum" in branch for branch in branches):
            return _as_one_enum(branches)
        if value is None:
            return self._with_every_tag(_shared(branches), branches, {})
        best = min(branches, key=lambda branch: self._count_faults(branch, value, _LOOKAHEAD))
        return self._with_every_tag(best, branches, value) if isinstance(value, dict) else best

    def _with_every_tag(self, schema: Schema, branches: list[Schema], value: dict[str, Any]) -> Schema:
        """Where the value does not say which branch it is, the tag that tells them apart offers them all."""
        properties = dict(schema.get("properties", {}))
        for name in branches[0].get("properties", ()):
            tags = [tag for branch in branches for tag in self._alternatives(branch.get("properties", {}).get(name))]
            if all("enum" in tag for tag in tags) and not any(value.get(name) in tag["enum"] for tag in tags):
                properties[name] = _as_one_enum(tags)
        return {**schema, "properties": properties} if properties else schema

    def _count_faults(self, schema: Schema, value: Any, depth: int) -> int:
        """How badly `value` fits. A wrong type or tag weighs most, since it means that another branch was meant."""
        if value is None:
            return 0
        if find_problem(value, schema):
            return 1000 if not has_type(value, schema.get("type")) else 100 if len(schema.get("enum", ())) == 1 else 2
        if depth and isinstance(value, list):
            return sum(self._least_faults(item_schema(schema, n), item, depth) for n, item in enumerate(value))
        if not depth or not isinstance(value, dict):
            return 0
        properties = schema.get("properties", {})
        stray = 2 if schema.get("additionalProperties") is False else 1 if properties else 0
        return sum(2 for name in schema.get("required", ()) if name not in value) + sum(
            self._least_faults(properties[name], item, depth) if name in properties else stray
            for name, item in value.items()
        )

    def _least_faults(self, node: object, value: Any, depth: int) -> int:
        key = (id(node), id(value), depth)
        if key not in self._faults:
            self._faults[key] = min(self._count_faults(each, value, depth - 1) for each in self._alternatives(node))
        return self._faults[key]

    def _apply_conditions(self, schema: Schema, value: dict[str, Any]) -> Schema:
        for name, needed in schema.get("dependentRequired", {}).items():
            if value.get(name) is not None:
                schema = _merge(schema, standardise({"required": needed}))
        if "if" in schema:
            holds = any(self._meets(condition, value) for condition in self._alternatives(schema["if"]))
            outcomes = self._alternatives(schema.get("then" if holds else "else"))
            schema = _merge(schema, min(outcomes, key=lambda each: self._count_faults(each, value, _LOOKAHEAD)))
        return schema

    def _meets(self, condition: Schema, value: dict[str, Any]) -> bool:
        tested = condition.get("properties", {})
        return all(value.get(name) is not None for name in condition.get("required", ())) and not any(
            self._least_faults(node, value.get(name), _LOOKAHEAD) for name, node in tested.items()
        )


def item_schema(schema: Schema, index: int) -> object:
    """The unresolved schema of a list's item. Before draft 2020, a tuple was a list under "items"."""
    items = schema.get("items")
    first, rest = (items, schema.get("additionalItems")) if isinstance(items, list) else (None, items)
    prefix = schema.get("prefixItems") or first or ()
    return prefix[index] if index < len(prefix) else rest


def _allows_null(schema: Schema) -> bool:
    return schema.get("type") == "null" or schema.get("nullable") is True or None in schema.get("enum", ())


def _compatible(one: Schema, other: Schema) -> bool:
    types = {one.get("type"), other.get("type")} - {None}
    return len(types) < 2 or types == {"integer", "number"}


def _merge(base: Schema, over: Schema) -> Schema:
    """The constraints of both. Of two descriptions or defaults, `over`'s wins."""
    merged = {**base, **over}
    for keyword in base.keys() & over.keys():
        one, other = base[keyword], over[keyword]
        if keyword == "properties":
            both = {name: {"allOf": [one[name], other[name]]} for name in one if name in other}
            merged[keyword] = {**one, **other, **both}
        elif keyword == "items" and isinstance(one, dict) and isinstance(other, dict):
            merged[keyword] = {"allOf": [one, other]}
        elif keyword == "required":
            merged[keyword] = list(dict.fromkeys([*one, *other]))
        elif keyword == "enum":
            merged[keyword] = [option for option in other if option in one] or other
        elif keyword == "type" and (one == "null" or (one, other) == ("integer", "number")):
            merged[keyword] = one
        elif keyword == HINTS_KEY and isinstance(one, dict) and isinstance(other, dict):
            merged[keyword] = {**one, **other}
        elif keyword in _TIGHTER and {type(one), type(other)} <= {int, float}:
            merged[keyword] = _TIGHTER[keyword](one, other)
    return merged


def _shared(branches: list[Schema]) -> Schema:
    """What all the branches agree on."""
    first, *rest = branches
    shared = {key: value for key, value in first.items() if all(same(each.get(key), value) for each in rest)}
    if {branch.get("type") for branch in branches} == {"integer", "number"}:
        shared["type"] = "number"
    shared["required"] = [n for n in first.get("required", ()) if all(n in each.get("required", ()) for each in rest)]
    return shared


def _labelled(branch: Schema) -> Schema:
    """Keeps the title of a one-value branch as its label, before the union's own title covers it."""
    label = branch.get("title") or branch.get("description")
    return {"enumNames": [label], **branch} if label and len(branch.get("enum", ())) == 1 else branch


def _as_one_enum(branches: list[Schema]) -> Schema:
    options = [option for branch in branches for option in branch["enum"]]
    labels = [label for branch in branches if isinstance(names := branch.get("enumNames"), list) for label in names]
    if len(labels) == len(options):
        return {**_shared(branches), "enum": options, "enumNames": labels}
    return {**_shared(branches), "enum": list({repr(option): option for option in options}.values())}
