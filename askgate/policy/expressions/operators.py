"""An expression's values and the operators on them. Every number is a Decimal, so that cents add up exactly."""

import operator
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo
from decimal import Context, Decimal
from typing import Any, TypeVar

MAX_STEPS = 500_000  # for one fact
_CHARACTERS_PER_STEP = 20

ARITHMETIC = Context(prec=60, Emax=299, Emin=-299)
_NAMES = {
    bool: "a boolean",
    Decimal: "a number",
    str: "text",
    list: "a list",
    dict: "a map",
    datetime: "a timestamp",
    timedelta: "a duration",
    type(None): "null",
}
_ON_NUMBERS = {
    "+": ARITHMETIC.add,
    "-": ARITHMETIC.subtract,
    "*": ARITHMETIC.multiply,
    "/": ARITHMETIC.divide,
    "%": ARITHMETIC.remainder,
}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ON_OTHERS: dict[tuple[type, str, type], Callable[[Any, Any], Any]] = {
    (str, "+", str): operator.add,
    (list, "+", list): operator.add,
    (datetime, "+", timedelta): operator.add,
    (timedelta, "+", datetime): operator.add,
    (timedelta, "+", timedelta): operator.add,
    (datetime, "-", datetime): operator.sub,
    (datetime, "-", timedelta): operator.sub,
    (timedelta, "-", timedelta): operator.sub,
}

T = TypeVar("T")


class NoValue(Exception):
    """An expression has no value. The message never holds data, which may be secret."""


class Absent(NoValue):
    """A field or an item is not there. Where known, `variable` and its entry `key` are what lacked it."""

    def __init__(self, variable: str | None = None, key: object = None) -> None:
        self.variable = variable
        self.key = key


class Fault(NoValue):
    """The data is there, but does not fit the expression."""


class TooMuchWork(Exception):
    pass


class Budget:
    """The steps that are left, and the zone of timestamps that name none."""

    __slots__ = ("steps", "zone")

    def __init__(self, zone: tzinfo) -> None:
        self.steps = MAX_STEPS
        self.zone = zone

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooMuchWork

    def spend_on(self, *values: object) -> None:
        """For reading or copying each from end to end."""
        for value in values:
            if isinstance(value, str | list):
                self.spend(len(value) // _CHARACTERS_PER_STEP if isinstance(value, str) else len(value))


def as_value(data: Any) -> Any:
    """One level of data as a value. Nothing but plain data gets in."""
    kind = type(data)
    if kind in (int, float, Decimal):
        number = Decimal(repr(data) if kind is float else data)
        if not number.is_finite() or abs(number.adjusted()) > ARITHMETIC.Emax:
            raise Fault("a number is out of range")
        return number
    if kind in _NAMES:
        return data
    if kind is tuple:
        return list(data)
    raise Fault("a value is not JSON data")


def expect(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Fault(f"found {name_of(value)} where {_NAMES[kind]} is needed")
    return value


def name_of(value: object) -> str:
    return _NAMES[type(value)]


def item_of(whole: Any, key: Any) -> Any:
    if whole is None:
        raise Absent
    if isinstance(whole, list):
        if not 0 <= expect(key, Decimal) < len(whole) or key != int(key):
            raise Absent
        return as_value(whole[int(key)])
    if as_key(key) not in expect(whole, dict):
        raise Absent
    return as_value(whole[key])


def as_key(key: Any) -> Any:
    if not isinstance(key, str | Decimal | bool):
        raise Fault(f"{name_of(key)} cannot be a key")
    return key


def are_equal(left: Any, right: Any, budget: Budget) -> bool:
    waiting = [(left, right)]
    while waiting:
        left, right = map(as_value, waiting.pop())
        budget.spend()
        if type(left) is not type(right):
            return False
        budget.spend_on(left)
        if isinstance(left, list | dict) and len(left) != len(right):
            return False
        if isinstance(left, list):
            waiting += zip(left, right, strict=True)
        elif isinstance(left, dict):
            budget.spend(len(left))
            if left.keys() != right.keys():
                return False
            waiting += ((value, right[key]) for key, value in left.items())
        elif left != right:
            return False
    return True


def apply(mark: str, left: Any, right: Any, budget: Budget) -> Any:
    """A binary operator that needs both of its sides."""
    if mark in ("==", "!="):
        return are_equal(left, right, budget) == (mark == "==")
    if mark == "in" and isinstance(right, list):
        return any(are_equal(left, item, budget) for item in right)
    if mark == "in" and isinstance(right, dict):
        return as_key(left) in right
    if mark in _ON_NUMBERS and type(left) is type(right) is Decimal:
        return _ON_NUMBERS[mark](left, right)
    budget.spend_on(left, right)
    if mark in _ORDERINGS and type(left) is type(right) and not isinstance(left, list | dict | None):
        return _ORDERINGS[mark](left, right)
    if function := _ON_OTHERS.get((type(left), mark, type(right))):
        return function(left, right)
    if left is None or right is None:
        raise Absent
    raise Fault(f"{mark} does not take {name_of(left)} and {name_of(right)}")
