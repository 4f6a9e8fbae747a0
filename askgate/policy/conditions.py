"""Conditions and rules, as data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True, slots=True)
class OneOf:
    fact: str
    values: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Within:
    """A number or date between two bounds, both inclusive. None is no bound."""

    fact: str
    at_least: Any = None
    at_most: Any = None


@dataclass(frozen=True, slots=True)
class Days:
    """The calendar days from one date fact to another. The first day is day 0."""

    start: str
    end: str
    at_least: int | None = None
    at_most: int | None = None


@dataclass(frozen=True, slots=True)
class Reference:
    """Holds when the `defines` of another clause does."""

    clause: str


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Condition"


Comparison: TypeAlias = OneOf | Within | Days
Condition: TypeAlias = Comparison | Reference | AllOf | AnyOf | Not

ALWAYS = AllOf(())
NEVER = AnyOf(())


@dataclass(frozen=True, slots=True)
class Rule:
    """Applies `when` its condition holds, and then gives eligible or ineligible by `require`."""

    when: Condition
    require: Condition
    hands_off: bool = False  # breaking it is for a person to weigh, and no refusal


def parts_of(condition: Condition) -> tuple[Condition, ...]:
    if isinstance(condition, AllOf | AnyOf):
        return condition.parts
    return (condition.part,) if isinstance(condition, Not) else ()


def facts_of(condition: Condition) -> tuple[str, ...]:
    """The facts that `condition` itself compares, without those of its parts."""
    if isinstance(condition, Days):
        return condition.start, condition.end
    return (condition.fact,) if isinstance(condition, OneOf | Within) else ()


def walk(condition: Condition, depth: int = 1) -> Iterator[tuple[Condition, int]]:
    """`condition` and everything written inside it, each with its depth."""
    yield condition, depth
    for part in parts_of(condition):
        yield from walk(part, depth + 1)


def is_within(value: Any, at_least: Any, at_most: Any) -> bool:
    return (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
