"""A few values for each unknown fact that between them show everything that any value could do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from fractions import Fraction
from itertools import pairwise
from typing import Any

from askgate.policy.conditions import Comparison, Days, OneOf, Within, facts_of
from askgate.policy.diagram import Work
from askgate.policy.pack import FactSpec

_ANY_OTHER_TEXT = ""  # no condition can name it, since blank text is refused


def as_point(value: Any) -> Any:
    """A date as its day number, which has no calendar to overflow."""
    return value.toordinal() if isinstance(value, date) else value


def representatives(
    comparisons: Sequence[Comparison], facts: Mapping[str, FactSpec], known: Mapping[str, Any], work: Work
) -> dict[str, list[Any]]:
    """The sorted points of each fact that `comparisons` use and `known` lacks."""
    named: dict[str, set[Any]] = defaultdict(set)
    offsets: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for comparison in comparisons:
        if not isinstance(comparison, Days):
            named[comparison.fact].update(_turning_points(comparison, facts[comparison.fact]))
            continue
        start, end = comparison.start, comparison.end
        for count in _either_side(comparison.at_least, comparison.at_most):
            if start in known:
                named[end].add(as_point(known[start]) + count)
            elif end in known:
                named[start].add(as_point(known[end]) - count)
            else:
                offsets[start][end].add(count)
                offsets[end][start].add(-count)

    unknown = {name for comparison in comparisons for name in facts_of(comparison) if name not in known}
    for name in unknown:
        named[name].update(map(as_point, facts[name].options))
    for group in _linked_groups(offsets):
        _spread_dates(group, named, offsets, work)
    return {name: sorted(_points(facts[name], named[name])) for name in unknown}


def _either_side(at_least: int | None, at_most: int | None) -> list[int]:
    below = [] if at_least is None else [at_least - 1, at_least]
    return below + ([] if at_most is None else [at_most, at_most + 1])


def _turning_points(comparison: OneOf | Within, fact: FactSpec) -> Iterable[Any]:
    if isinstance(comparison, OneOf):
        if fact.type != "date":
            return comparison.values
        return [day for value in map(as_point, comparison.values) for day in _either_side(value, value)]
    bounds = as_point(comparison.at_least), as_point(comparison.at_most)
    return _either_side(*bounds) if fact.type == "date" else [bound for bound in bounds if bound is not None]


def _points(fact: FactSpec, named: set[Any]) -> Iterable[Any]:
    if fact.type == "boolean":
        return False, True
    if fact.options and not fact.compute:  # a record may hold a value that the pack did not foresee
        return map(as_point, fact.options)
    if fact.type == "string":
        return {*named, _ANY_OTHER_TEXT}
    if fact.type == "date":
        return named
    exact = sorted(map(Fraction, named))
    return [*named, exact[0] - 1, exact[-1] + 1, *((low + high) / 2 for low, high in pairwise(exact))]


def _linked_groups(offsets: Mapping[str, Mapping[str, set[int]]]) -> Iterable[list[str]]:
    seen: set[str] = set()
    for first in offsets:
        if first not in seen:
            seen.add(first)
            group = [first]
            for name in group:  # grows while it is read
                found = [other for other in offsets[name] if other not in seen]
                seen.update(found)
                group += found
            yield group


def _spread_dates(
    group: list[str], named: dict[str, set[int]], offsets: Mapping[str, Mapping[str, set[int]]], work: Work
) -> None:
    """Adds the days that unknown dates can force on one another.

    Day counts are bounds on differences. If some can hold together, they hold at a corner, where a chain of tight
    bounds ties each date to a fixed day. Showing that a date matters takes two values of it, so among n dates a
    chain has at most n links.
    """
    if not any(named[name] for name in group):
        named[group[0]].add(0)  # only differences count, so any day will do
    newest = {name: set(named[name]) for name in group}
    for _ in group:
        reached: dict[str, set[int]] = {name: set() for name in group}
        for name, days in newest.items():
            for other, counts in offsets[name].items():
                work.spend(1 + len(days) * len(counts) // 8)  # an addition is far cheaper than a diagram's step
                reached[other].update(day + count for day in days for count in counts)
        newest = {name: days - named[name] for name, days in reached.items()}
        for name, days in newest.items():
            named[name] |= days
