"""What the settled facts alone say about each condition: true, false or open."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from askgate.policy.conditions import (
    AnyOf,
    Condition,
    Days,
    Not,
    OneOf,
    Reference,
    Within,
    is_within,
    parts_of,
)


class FactValues:
    """`definitions` holds the clauses in force only, so a reference to any other is open."""

    def __init__(self, values: Mapping[str, Any], definitions: Mapping[str, Condition]) -> None:
        self.values = values
        self.definitions = definitions
        self._truths: dict[int, bool | None] = {}

    def truth(self, condition: Condition) -> bool | None:
        key = id(condition)
        if key not in self._truths:
            self._truths[key] = self._evaluate(condition)
        return self._truths[key]

    def parts(self, condition: Condition) -> tuple[Condition, ...]:
        if isinstance(condition, Reference) and condition.clause in self.definitions:
            return (self.definitions[condition.clause],)
        return parts_of(condition)

    def day_count(self, days: Days) -> int | None:
        start, end = self.values.get(days.start), self.values.get(days.end)
        return None if start is None or end is None else (end - start).days

    def reach(self, conditions: Iterable[Condition], *, only_open: bool) -> Iterator[Condition]:
        """`conditions` and what they rest on, each once, in reading order."""
        seen = set()
        waiting = list(conditions)[::-1]
        while waiting:
            condition = waiting.pop()
            if id(condition) in seen or (only_open and self.truth(condition) is not None):
                continue
            seen.add(id(condition))
            yield condition
            waiting += self.parts(condition)[::-1]

    def is_hidden(self, condition: Condition) -> bool:
        return isinstance(condition, Reference) and condition.clause not in self.definitions

    def _evaluate(self, condition: Condition) -> bool | None:
        if isinstance(condition, OneOf | Within):
            value = self.values.get(condition.fact)
            return None if value is None else accepts(condition, value)
        if isinstance(condition, Days):
            count = self.day_count(condition)
            return None if count is None else is_within(count, condition.at_least, condition.at_most)
        if isinstance(condition, Not):
            truth = self.truth(condition.part)
            return None if truth is None else not truth
        if self.is_hidden(condition):
            return None
        deciding = isinstance(condition, AnyOf)
        result: bool | None = not deciding
        for part in self.parts(condition):
            truth = self.truth(part)
            if truth is deciding:
                return deciding
            if truth is None:
                result = None
        return result


def accepts(condition: OneOf | Within, value: Any) -> bool:
    if isinstance(condition, OneOf):
        return value in condition.values
    return is_within(value, condition.at_least, condition.at_most)
