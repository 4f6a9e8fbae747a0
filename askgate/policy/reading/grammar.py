"""Reads conditions, and checks each against the declared facts."""

from collections.abc import Callable, Mapping
from typing import Any

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.limits import MAX_DEPTH, too_deep
from askgate.policy.conditions import ALWAYS, NEVER, AllOf, AnyOf, Condition, Days, Not, OneOf, Reference, Within
from askgate.policy.pack import FactSpec
from askgate.policy.reading.shapes import as_list, as_mapping, suggest
from askgate.policy.values import READERS, brief, read_boolean, read_number, read_string

MAX_CONDITIONS = 1_000_000

_FORMS = {
    "fact": ("fact", "is", "in", "at_most", "at_least"),
    "days_from": ("days_from", "to", "at_most", "at_least"),
    "clause": ("clause",),
    "any": ("any",),
    "all": ("all",),
    "not": ("not",),
}
_EXAMPLES = "Write {fact, is}, {days_from, to, at_most}, {clause}, {any}, {all}, {not}, a list, true or false."


class ConditionReader:
    def __init__(self, facts: Mapping[str, FactSpec]) -> None:
        self.facts = facts
        self.count = 0

    def read(self, raw: object, depth: int = 1) -> Condition:
        self.count += 1
        if depth > MAX_DEPTH:
            raise too_deep("condition")
        if self.count > MAX_CONDITIONS:
            raise LimitExceeded(f"past the limit of {MAX_CONDITIONS:,} conditions. Share them through `defines`.")
        if isinstance(raw, list | tuple):
            return AllOf(tuple(self.read(part, depth + 1) for part in raw)) if raw else ALWAYS
        if isinstance(raw, bool) or (isinstance(raw, str) and raw.lower() in ("true", "false", "yes", "no")):
            return ALWAYS if read_boolean(raw) else NEVER
        forms = [form for form in _FORMS if form in raw] if isinstance(raw, Mapping) else []
        if not forms:
            raise InputError(f"{brief(raw)} is not a condition. {_EXAMPLES}")
        if len(forms) > 1:
            raise InputError(f'"{forms[0]}" and "{forms[1]}" share one condition. Make them two items of a list.')
        form = forms[0]
        entries = as_mapping(raw, _FORMS[form])
        if blank := [key for key, value in entries.items() if value is None or value in ([], ())]:
            raise InputError(f'"{blank[0]}" is empty. Give it a value, or remove it.')
        if form == "fact":
            return self._comparison(entries)
        if form == "days_from":
            return self._days(entries)
        if form == "clause":
            return Reference(read_string(entries["clause"]))
        if form == "not":
            return Not(self.read(entries["not"], depth + 1))
        parts = tuple(self.read(part, depth + 1) for part in as_list(entries[form]))
        return AnyOf(parts) if form == "any" else AllOf(parts)

    def _fact(self, name: object) -> FactSpec:
        if (fact := self.facts.get(read_string(name))) is None:
            raise InputError(f'the fact {brief(name)} is not declared under "facts". {suggest(name, self.facts)}')
        return fact

    def _comparison(self, raw: Mapping[str, Any]) -> Condition:
        fact = self._fact(raw["fact"])
        tests = raw.keys() - {"fact"}
        if tests == {"is"}:
            if isinstance(raw["is"], list | tuple):
                raise InputError(f'"is" takes one value for "{fact.name}". Use "in" for a list.')
            return OneOf(fact.name, (fact.read(raw["is"]),))
        if tests == {"in"}:
            return OneOf(fact.name, tuple(dict.fromkeys(map(fact.read, as_list(raw["in"])))))
        if not tests or not tests <= {"at_least", "at_most"}:
            raise InputError(f'"{fact.name}" needs one test. Give "is", or "in", or "at_least" and "at_most".')
        if fact.type not in ("number", "date"):
            raise InputError(f'"{fact.name}" is a {fact.type}, which has no order. Give it the type number or date.')
        return Within(fact.name, *_bounds(raw, READERS[fact.type]))

    def _days(self, raw: Mapping[str, Any]) -> Days:
        if "to" not in raw or not raw.keys() & {"at_least", "at_most"}:
            raise InputError('"days_from" is incomplete. Give it "to", and "at_most" or "at_least".')
        start, end = self._fact(raw["days_from"]), self._fact(raw["to"])
        for fact in (start, end):
            if fact.type != "date":
                raise InputError(f'days cannot be counted with "{fact.name}", a {fact.type}. Give it the type date.')
        if start is end:
            raise InputError(f'the days run from "{start.name}" to itself. Name two different dates.')
        return Days(start.name, end.name, *_bounds(raw, _read_day_count))


def _read_day_count(raw: object) -> int:
    days = read_number(raw)
    if not isinstance(days, int) or days < 0:
        raise InputError(f"{days} is not a count of days. Give a whole number from 0, with the earlier date first.")
    return days


def _bounds(raw: Mapping[str, Any], read: Callable[[object], Any]) -> tuple[Any, Any]:
    at_least, at_most = (read(raw[key]) if key in raw else None for key in ("at_least", "at_most"))
    if at_least is not None and at_most is not None and at_least > at_most:
        raise InputError(f"at_least {at_least} is above at_most {at_most}. Swap or correct them.")
    return at_least, at_most
