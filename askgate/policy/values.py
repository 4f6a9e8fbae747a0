"""Reads the four types of fact from what a pack, a host or a call gives."""

import math
import re
import reprlib
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from askgate.errors import InputError

FactType = Literal["date", "boolean", "number", "string"]

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[+-]?(\d{1,100}(\.\d{0,100})?|\.\d{1,100})([eE][+-]?\d{1,2})?")
_TOO_LARGE = 10**300


def brief(value: object) -> str:
    """`value` for an error message, however large it is."""
    if isinstance(value, int) and abs(value) >= _TOO_LARGE:
        return "a number of over 300 digits"
    return reprlib.repr(value)


def read_date(value: object) -> date:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return datetime.fromisoformat(value.strip() if isinstance(value, str) else "").date()
    except ValueError:
        raise InputError(f"{brief(value)} is not a date. Write a real day as YYYY-MM-DD.") from None


def read_boolean(value: object) -> bool:
    if isinstance(value, int) and value in (0, 1):
        return bool(value)
    if isinstance(value, str) and (word := value.strip().lower()) in _BOOLEANS:
        return _BOOLEANS[word]
    raise InputError(f"{brief(value)} is not a boolean. Write true or false.")


def read_number(value: object) -> int | float:
    number = Decimal(value) if isinstance(value, str) and _NUMBER.fullmatch(value.strip()) else value
    if isinstance(number, Decimal) and number.is_finite() and number.adjusted() < 300:
        return int(number) if number == number.to_integral_value() else float(number)
    if isinstance(number, float) and math.isfinite(number):
        return int(number) if number.is_integer() else number
    if type(number) is int and abs(number) < _TOO_LARGE:
        return number
    raise InputError(f"{brief(value)} is not a number. Write it like 1250.5, with no unit or separator.")


def read_string(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Decimal):
        return str(read_number(value))
    if isinstance(value, str | date) and (text := str(value).strip()):
        return text
    raise InputError(f"{brief(value)} is not text. Give one value that is not blank.")


READERS: dict[str, Callable[[object], Any]] = {
    "date": read_date,
    "boolean": read_boolean,
    "number": read_number,
    "string": read_string,
}
