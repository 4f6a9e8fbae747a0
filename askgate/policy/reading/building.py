"""Turns plain data into a checked Pack."""

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.masking import texts_in
from askgate.policy.conditions import ALWAYS, Rule
from askgate.policy.filtering import read_names, read_scope
from askgate.policy.pack import NOW, Clause, FactSpec, Pack
from askgate.policy.reading.computed import in_computing_order
from askgate.policy.reading.grammar import ConditionReader
from askgate.policy.reading.references import check_references
from askgate.policy.reading.shapes import as_list, as_mapping, at, place_of, suggest
from askgate.policy.reading.surprises import surprises_in
from askgate.policy.values import READERS, brief, read_boolean, read_date, read_string

MAX_CLAUSES = 100_000
VERSIONS = ("1", "2")

_PACK_KEYS = ("version", "name", "description", "tools", "combine", "version_by", "facts", "clauses", "metadata")
_FACT_KEYS = ("type", "description", "options", "curable", "verified", "default", "compute", "secret")
_CLAUSE_KEYS = (
    *("id", "title", "text", "customer_text", "metadata"),
    *("valid_from", "valid_to", "scope", "access", "tools", "rules", "defines"),
)
_LANGUAGE_CODE = re.compile("[a-z]{2}")

T = TypeVar("T")


def too_many_clauses(where: str) -> LimitExceeded:
    return LimitExceeded(f"{where}: past the limit of {MAX_CLAUSES:,} clauses. Split it into several packs.")


def build_pack(document: object, *, origin: str, name: str) -> Pack:
    with at(origin):
        document = {"clauses": document} if document is None or isinstance(document, list) else document
        if isinstance(document, Mapping) and _optional(document, "version", read_string) not in (None, *VERSIONS):
            version, newest = brief(document["version"]), VERSIONS[-1]
            raise InputError(f"version {version} is not a format that this askgate reads. Write {newest}, or upgrade.")
        raw = as_mapping(document, _PACK_KEYS)
        name = _optional(raw, "name", read_string) or name
        tools = tuple(sorted(read_names(raw.get("tools"), '"tools"')))
        combine = _choice(raw, "combine", ("all", "agree"))
        version_by = _optional(raw, "version_by", read_string)
        if not isinstance(raw_facts := raw.get("facts") or {}, Mapping):
            raise InputError('"facts" is not a mapping. Write each fact as NAME: {type: ..., description: ...}.')
        if not (raw_clauses := as_list(raw.get("clauses"))):
            raise InputError('the pack has no clauses. Add one with an "id" and a "text".')
    if len(raw_clauses) > MAX_CLAUSES:
        raise too_many_clauses(origin)

    facts = {}
    for key, entry in raw_facts.items():
        try:
            fact = _fact(read_string(key), {} if entry is None else entry)
        except InputError as error:
            users = _clauses_using(key, raw_clauses) if isinstance(entry, Mapping) and "compute" in entry else ""
            raise type(error)(f'{place_of(entry, origin)}, fact "{key}"{users}: {error}') from None
        facts[fact.name] = fact
    with at(origin):
        facts = in_computing_order(facts)
    if version_by is not None and (version_by not in facts or facts[version_by].type != "date"):
        dates = [fact.name for fact in facts.values() if fact.type == "date"]
        raise InputError(f'{origin}: version_by "{version_by}" is not a date fact. {suggest(version_by, dates)}')

    clauses = _clauses(raw_clauses, origin, ConditionReader(facts))
    check_references(clauses)
    pack = Pack(name, _judged_tools(tools, clauses), version_by, facts, tuple(clauses.values()), combine == "all")
    for surprise in () if combine else surprises_in(pack):
        warnings.warn(f"{origin}: {surprise}", stacklevel=3)
    return pack


def _judged_tools(listed: tuple[str, ...], clauses: Mapping[str, Clause]) -> tuple[str, ...]:
    """A misspelt tool would switch its clause off, so where the pack lists its tools, a clause names no other."""
    for clause in clauses.values():
        if listed and (strays := sorted(clause.tools.difference(listed))):
            where, advice = f'{clause.place}, clause "{clause.id}"', suggest(strays[0], listed)
            raise InputError(f'{where}: "{strays[0]}" is not among the "tools" of the pack. {advice}')
    return listed or tuple(sorted({tool for clause in clauses.values() for tool in clause.tools}))


def _clauses_using(fact: str, entries: list[Any]) -> str:
    """For an error in an expression, which is found before the clauses are read."""
    clauses = (entry for entry in entries if isinstance(entry, Mapping))
    users = (each for each in clauses if fact in texts_in([each.get("rules"), each.get("defines")]))
    return "".join(f' of clause "{each.get("id")}"' for each in islice(users, 1))


def _choice(raw: Mapping[str, Any], key: str, choices: tuple[str, ...]) -> str | None:
    if (chosen := _optional(raw, key, read_string)) is not None and chosen not in choices:
        raise InputError(f'"{key}" is {brief(chosen)}. Write {" or ".join(choices)}.')
    return chosen


def _optional(raw: Mapping[str, Any], key: str, read: Callable[[Any], T]) -> T | None:
    if (value := raw.get(key)) is None or value == "":
        return None
    with at(key):
        return read(value)


def _fact(name: str, entry: object) -> FactSpec:
    keys = entry if isinstance(entry, Mapping) else ()
    languages = [key for key in keys if isinstance(key, str) and _LANGUAGE_CODE.fullmatch(key)]
    raw = as_mapping(entry, (*_FACT_KEYS, *languages))
    options = raw.get("options")
    pairs = list(options.items()) if isinstance(options, Mapping) else [(value, None) for value in as_list(options)]
    looks_boolean = pairs and all(read_string(value).lower() in ("true", "false") for value, _ in pairs)
    kind: Any = _optional(raw, "type", read_string) or ("boolean" if looks_boolean else "string")
    if kind not in READERS:
        raise InputError(f"{brief(kind)} is not a type. Use one of: {', '.join(READERS)}.")
    with at("options"):
        phrases = {READERS[kind](value): tuple(map(read_string, as_list(said))) for value, said in pairs}
        if len(phrases) < len(pairs):
            raise InputError("one value is listed twice. Keep one.")
    fact = FactSpec(
        name=name,
        type=kind,
        description=_optional(raw, "description", read_string) or "",
        translations={code: _optional(raw, code, read_string) or "" for code in languages},
        options=phrases,
        curable=bool(_optional(raw, "curable", read_boolean)),
        verified=bool(_optional(raw, "verified", read_boolean)),
        secret=bool(_optional(raw, "secret", read_boolean)),
    )
    if "compute" in raw:
        from askgate.policy.expressions import read_expression  # late: many packs compute nothing

        if fact.curable or raw.get("default") is not None:
            raise InputError('a computed fact takes no "default" and is not "curable". Say that in its expression.')
        with at("compute"):
            fact = replace(fact, compute=read_expression(read_string(raw["compute"])))
    # To ask the user for a secret fact would be to name it.
    fact = replace(fact, verified=fact.verified or fact.secret or fact.compute is not None)
    is_now = kind == "date" and raw.get("default") == NOW
    return replace(fact, default=NOW if is_now else _optional(raw, "default", fact.read))


def _clauses(entries: list[Any], origin: str, conditions: ConditionReader) -> dict[str, Clause]:
    clauses: dict[str, Clause] = {}
    for number, entry in enumerate(entries, 1):
        place = place_of(entry, f"{origin}, item {number}")
        label = entry.get("id") if isinstance(entry, Mapping) else None
        with at(f'{place}, clause "{label}"' if isinstance(label, str | int) else place):
            clause = _clause(as_mapping(entry, _CLAUSE_KEYS), place, conditions)
            if clause.id in clauses:
                raise InputError(f"the id is already used at {clauses[clause.id].place}. Give each clause its own.")
        clauses[clause.id] = clause
    return clauses


def _clause(raw: Mapping[str, Any], place: str, conditions: ConditionReader) -> Clause:
    if (clause_id := _optional(raw, "id", read_string)) is None:
        raise InputError('the clause has no "id". Add one, by which judgements will cite it.')
    valid_from, valid_to = _optional(raw, "valid_from", read_date), _optional(raw, "valid_to", read_date)
    if valid_from and valid_to and valid_from > valid_to:
        raise InputError(f"valid_from {valid_from} is after valid_to {valid_to}. Swap or correct them.")
    scope = read_scope(raw.get("scope"))
    if not all(scope.values()):
        raise InputError("a key of its scope has no value, so no caller could match. Give it one, or remove it.")
    rules = []
    for number, rule in enumerate(as_list(raw.get("rules")), 1):
        with at(f"rule {number}"):
            rules.append(_rule(as_mapping(rule, ("when", "require", "otherwise")), conditions))
    clause = Clause(
        id=clause_id,
        title=_optional(raw, "title", read_string) or "",
        text=_optional(raw, "text", read_string) or "",
        place=place,
        valid_from=valid_from,
        valid_to=valid_to,
        scope=scope,
        access=read_names(raw.get("access"), "access"),
        rules=tuple(rules),
        defines=_optional(raw, "defines", conditions.read),
        tools=read_names(raw.get("tools"), '"tools"'),
        customer_text=_optional(raw, "customer_text", read_string) or "",
    )
    if clause.is_prose and not clause.text:
        raise InputError('the clause says nothing. Give it "text", "rules" or "defines".')
    return clause


def _rule(raw: Mapping[str, Any], conditions: ConditionReader) -> Rule:
    if "require" not in raw:
        raise InputError('it has no "require". Add a condition, true to allow, or false to forbid.')
    with at("when"):
        when = conditions.read(raw["when"]) if "when" in raw else ALWAYS
    hands_off = _choice(raw, "otherwise", ("refuse", "handoff")) == "handoff"
    with at("require"):
        return Rule(when, conditions.read(raw["require"]), hands_off)
