"""Follows a schema's references and unions to the one plain schema that applies to a value."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import Any
from urllib.parse import unquote

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.constraints import COMPOUND_RULES, Schema, Validation, has_type, same
from askgate.inputs.dialects import is_plain, repair, standardise
from askgate.inputs.hints import HINTS_KEY
from askgate.inputs.limits import MAX_DEPTH, too_deep

MAX_ALTERNATIVES = 2_000

_COMBINERS = frozenset({"$ref", "allOf", "anyOf", "oneOf"})
_TIGHTER = {
    **dict.fromkeys(("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"), max),
    **dict.fromkeys(("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"), min),
}
_CONDITIONS = frozenset({"if", "dependentRequired", "dependentSchemas"})
# Two of these cannot be written as one, so a merged schema keeps the covered one under "allOf".
_STACKED = {
    **dict.fromkeys(("pattern", "format", "multipleOf", "uniqueItems", "dependentRequired", "dependentSchemas"), ()),
    **COMPOUND_RULES,
}
_LOOKAHEAD = 3  # how many levels of a value decide between the branches of a union


class Resolver:
    """Resolves the parts of one tool's schema. It reads nothing outside that schema."""

    __slots__ = ("_expanded", "_faults", "_open", "_root", "_root_as_part", "validation")

    def __init__(self, root: Schema) -> None:
        self._root = root
        # The root's hints are the tool's, not those of a property that refers to the root.
        self._root_as_part = {**root, HINTS_KEY: None} if HINTS_KEY in root else root
        # Each entry holds its node too, so that the id cannot pass to another object.
        self._expanded: dict[int, tuple[object, list[Schema]]] = {}
        self._faults: dict[tuple[int, int, int], int] = {}
        self._open: set[int] = set()
        self.validation = Validation(partial(_target, root))

    def resolve(self, node: object, value: Any) -> tuple[Schema, bool]:
        """The schema that `value` is held to, and whether null is allowed. A `value` of None is absent."""
        if is_plain(node):
            return node, None in node.get("enum", ())
        every = self._alternatives(node)
        branches = every if len(every) == 1 else [each for each in every if each.get("type") != "null"] or every
        schema = branches[0] if len(branches) == 1 else self._choose(branches, value)
        if isinstance(value, dict) and not _CONDITIONS.isdisjoint(schema):
            schema = self._apply_conditions(schema, value)
        return schema, any(map(_allows_null, every))

    def refuses_null(self, node: object) -> bool:
        """A schema that names no type takes null, as it takes anything."""
        return all(("type" in each or "enum" in each) and not _allows_null(each) for each in self._alternatives(node))

    def property_names(self) -> list[str]:
        return [name for branch in self._alternatives(self._root) for name in branch.get("properties", ())]

    def may_have(self, path: str) -> bool:
        """Whether a dotted path, without list positions, is declared or lies in an object that takes any key."""
        return self._may_have(self._root, path, 0)

    def _may_have(self, node: object, path: str, depth: int) -> bool:
        for branch in self._alternatives(node) if depth < MAX_DEPTH else ():
            declared = branch.get("properties")
            if branch.get("type") == "array":
                found = self._may_have(item_schema(branch, 0), path, depth + 1)
            elif declared is None or branch.get("additionalProperties") or "patternProperties" in branch:
                found = branch.get("type") in (None, "object")
            else:
                parent, _, rest = path.partition(".")
                found = path in declared or (parent in declared and self._may_have(declared[parent], rest, depth + 1))
            if found:
                return True
        return False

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
            target = _target(self._root, schema.pop("$ref"))
            parts.append(self._alternatives(self._root_as_part if target is self._root else target))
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
        if self.validation.find_problem(value, schema):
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
        """With what the conditions add for this value, and what theirs add in turn."""
        pending, applied = [schema], set()
        while pending:
            for node in self._consequences(pending.pop(), value):
                outcome = min(self._alternatives(node), key=lambda each: self._count_faults(each, value, _LOOKAHEAD))
                if id(outcome) not in applied:
                    applied.add(id(outcome))
                    pending.append(outcome)
                    schema = _merge(schema, outcome)
        return schema

    def _consequences(self, schema: Schema, value: dict[str, Any]) -> Iterator[object]:
        for part in (schema, *schema.get("allOf", ())):
            for name, needed in part.get("dependentRequired", {}).items():
                if value.get(name) is not None:
                    yield {"required": needed}
            yield from (node for name, node in part.get("dependentSchemas", {}).items() if value.get(name) is not None)
            if "if" in part:
                holds = any(self._meets(condition, value) for condition in self._alternatives(part["if"]))
                yield part.get("then" if holds else "else")

    def _meets(self, condition: Schema, value: dict[str, Any]) -> bool:
        if self.validation.find_problem(value, condition):
            return False
        tested = condition.get("properties", {})
        return all(value.get(name) is not None for name in condition.get("required", ())) and not any(
            self._least_faults(node, value.get(name), _LOOKAHEAD) for name, node in tested.items()
        )


def _target(root: Schema, reference: str) -> object:
    node: Any = root
    document, _, fragment = reference.partition("#")
    if (document and document != node.get("$id")) or fragment[:1] not in ("", "/"):
        return _named(root, reference)
    try:
        for step in unquote(fragment).split("/")[1:]:
            node = node[int(step) if isinstance(node, list) else step.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        raise InputError(f'"$ref" {reference!r:.100} points to nothing. Define it under "$defs"') from None
    return node


def _named(root: Schema, reference: str) -> object:
    for keyword in ("$defs", "definitions"):
        definitions = root.get(keyword)
        for node in definitions.values() if isinstance(definitions, dict) else ():
            if isinstance(node, dict) and reference in (node.get("$id"), f"#{node.get('$anchor')}"):
                return node
    raise InputError(
        f'"$ref" {reference!r:.100} is not in the schema, and is never fetched. Copy its target into "$defs"'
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
    covered = [*base.get("allOf", ()), *over.get("allOf", ())]
    for keyword in sorted(_STACKED.keys() & merged.keys()):
        qualifiers = _STACKED[keyword]
        if keyword in base and keyword in over:
            covered.append({each: base[each] for each in (keyword, *qualifiers) if each in base})
        if qualifiers:  # a "then" belongs to its own "if"
            owner = over if keyword in over else base
            merged = {key: each for key, each in merged.items() if key not in qualifiers}
            merged |= {each: owner[each] for each in qualifiers if each in owner}
    for keyword in base.keys() & over.keys():
        one, other = base[keyword], over[keyword]
        if keyword in ("properties", "patternProperties"):
            both = {name: _both(one[name], other[name]) for name in one if name in other}
            merged[keyword] = {**one, **other, **both}
        elif keyword in ("items", "additionalProperties") and list not in (type(one), type(other)):
            merged[keyword] = _both(one, other)
        elif keyword == "prefixItems":
            merged[keyword] = [_both(*pair) for pair in zip_longest(one, other)]
        elif keyword == "required":
            merged[keyword] = list(dict.fromkeys([*one, *other]))
        elif keyword == "enum":
            merged[keyword] = [option for option in other if option in one] or other
            covered += [] if merged[keyword][0] in one else [{keyword: one}]
        elif keyword == "type" and (one == "null" or (one, other) == ("integer", "number")):
            merged[keyword] = one
        elif keyword == "type" and not _compatible(base, over):
            covered.append({keyword: one})
        elif keyword == HINTS_KEY and isinstance(one, dict) and isinstance(other, dict):
            merged[keyword] = {**one, **other}
        elif keyword in _TIGHTER and {type(one), type(other)} <= {int, float}:
            merged[keyword] = _TIGHTER[keyword](one, other)
    if covered:
        merged["allOf"] = [part for index, part in enumerate(covered) if part not in covered[:index]]
    return merged


def _both(one: object, other: object) -> object:
    return False if one is False or other is False else {"allOf": [one, other]}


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
