"""What the rules give for every value of the unknown facts."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from askgate.policy.conditions import (
    AnyOf,
    Comparison,
    Condition,
    Days,
    Not,
    OneOf,
    Reference,
    Rule,
    Within,
    facts_of,
)
from askgate.policy.diagram import FALSE, TRUE, Diagrams, Work
from askgate.policy.domains import as_point, representatives
from askgate.policy.pack import FactSpec
from askgate.policy.situation import FactValues

Unknown = str | Reference  # a fact, or a clause that is not in force


class Possibilities:
    """`eligible` and `ineligible` are diagrams of where some rule applies and all that apply say so. With
    `combines_all`, they are where no rule is broken, and where one that refuses is.

    `given` holds values of unknown facts that `cures` compares with their alternatives.
    """

    def __init__(
        self,
        rules: Sequence[Rule],
        situation: FactValues,
        facts: Mapping[str, FactSpec],
        work: Work,
        given: Mapping[str, Any] | None = None,
        *,
        combines_all: bool = False,
    ) -> None:
        self.situation = situation
        self.given = given or {}
        self.diagrams = diagrams = Diagrams(work)
        self._built: dict[int, int] = {}

        rules = [rule for rule in rules if situation.truth(rule.when) is not False]
        conditions = list(situation.reach((c for rule in rules for c in (rule.when, rule.require)), only_open=True))
        # In reading order, which keeps the facts of one rule together and so the diagrams small.
        unknowns = dict.fromkeys(unknown for condition in conditions for unknown in self.unknowns_in(condition))
        self._levels = {unknown: level for level, unknown in enumerate(unknowns)}
        comparisons = [condition for condition in conditions if isinstance(condition, Comparison)]
        comparisons += [OneOf(name, (value,)) for name, value in self.given.items()]
        self._points = representatives(comparisons, facts, situation.values, work)

        cases = [] if combines_all else [(self.build(rule.when), self.build(rule.require)) for rule in rules]
        allowed = diagrams.any_of(*(diagrams.all_of(when, met) for when, met in cases))
        forbidden = diagrams.any_of(*(self.breaks(rule) for rule in rules if not rule.hands_off))
        self.referred = diagrams.any_of(*(self.breaks(rule) for rule in rules if rule.hands_off))
        unbroken = diagrams.negate(diagrams.any_of(forbidden, self.referred))
        self.eligible = unbroken if combines_all else diagrams.all_of(allowed, unbroken)
        self.ineligible = diagrams.all_of(forbidden, diagrams.negate(allowed))

    def breaks(self, rule: Rule) -> int:
        """The diagram of where the rule applies and is not met."""
        return self.diagrams.all_of(self.build(rule.when), self.diagrams.negate(self.build(rule.require)))

    def unknowns_in(self, condition: Condition) -> list[Unknown]:
        if isinstance(condition, Reference):
            return [condition] if self.situation.is_hidden(condition) else []
        return [name for name in facts_of(condition) if name not in self.situation.values]

    def that_matter(self, *diagrams: int) -> list[Unknown]:
        levels = self.diagrams.levels_tested(*diagrams)
        return [unknown for unknown, level in self._levels.items() if level in levels]

    def cures(self) -> list[str]:
        """The given facts whose change, alone or with others, turns some case that is not eligible into one that is."""
        diagrams = self.diagrams
        names = [name for name in self.that_matter(self.eligible) if isinstance(name, str) and name in self.given]
        settings = {
            name: (self._levels[name], bisect_left(self._points[name], as_point(self.given[name]))) for name in names
        }

        def fails_with(*kept: str) -> int:
            return diagrams.negate(diagrams.fix(self.eligible, dict(settings[name] for name in kept)))

        cured = diagrams.all_of(self.eligible, fails_with(*names))
        return [name for name in names if cured != FALSE and diagrams.all_of(cured, fails_with(name)) != FALSE]

    def build(self, condition: Condition) -> int:
        """The diagram of where `condition` holds."""
        if (truth := self.situation.truth(condition)) is not None:
            return TRUE if truth else FALSE
        if id(condition) not in self._built:
            self._built[id(condition)] = self._build_open(condition)
        return self._built[id(condition)]

    def _build_open(self, condition: Condition) -> int:
        if isinstance(condition, OneOf):
            return self._one_of(condition)
        if isinstance(condition, Within):
            return self._between(condition.fact, as_point(condition.at_least), as_point(condition.at_most))
        if isinstance(condition, Days):
            return self._days(condition)
        if isinstance(condition, Not):
            return self.diagrams.negate(self.build(condition.part))
        if isinstance(condition, Reference) and self.situation.is_hidden(condition):
            return self.diagrams.node(self._levels[condition], [(1, FALSE), (2, TRUE)])
        parts = [self.build(part) for part in self.situation.parts(condition)]
        return self.diagrams.any_of(*parts) if isinstance(condition, AnyOf) else self.diagrams.all_of(*parts)

    def _one_of(self, condition: OneOf) -> int:
        points = self._points[condition.fact]
        indexes = sorted(bisect_left(points, as_point(value)) for value in condition.values)
        runs = [run for index in indexes for run in ((index, FALSE), (index + 1, TRUE))]
        return self.diagrams.node(self._levels[condition.fact], [*runs, (len(points), FALSE)])

    def _between(self, name: str, low: Any, high: Any) -> int:
        points = self._points[name]
        start = 0 if low is None else bisect_left(points, low)
        end = len(points) if high is None else bisect_right(points, high)
        return self.diagrams.node(self._levels[name], [(start, FALSE), (end, TRUE), (len(points), FALSE)])

    def _days(self, days: Days) -> int:
        # A known date comes before every level.
        first, second = sorted((days.start, days.end), key=lambda name: self._levels.get(name, -1))

        def where_first_is(day: int) -> int:
            if first == days.start:
                return self._between(second, *(None if n is None else day + n for n in (days.at_least, days.at_most)))
            return self._between(second, *(None if n is None else day - n for n in (days.at_most, days.at_least)))

        if first in self.situation.values:
            return where_first_is(as_point(self.situation.values[first]))
        return self.diagrams.node(self._levels[first], enumerate(map(where_first_is, self._points[first]), 1))
