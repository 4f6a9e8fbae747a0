"""The functions that an expression may call. There are no others."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial, reduce
from typing import Any, NamedTuple

from askgate.policy.expressions.operators import ARITHMETIC, Budget, Fault, TooMuchWork, apply, as_value, expect
from askgate.policy.values import read_number

_SECONDS = {"h": "3600", "m": "60", "s": "1", "ms": "1e-3", "us": "1e-6", "ns": "1e-9"}
_SPAN = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,9})?)(ms|us|ns|h|m|s)")
_MATCH_SECONDS = 0.1
_MATCH_STEPS = 100
_PARTS: dict[str, Callable[[datetime], int]] = {
    "getFullYear": lambda moment: moment.year,
    "getMonth": lambda moment: moment.month - 1,
    "getDate": lambda moment: moment.day,
    "getDayOfMonth": lambda moment: moment.day - 1,
    "getDayOfWeek": lambda moment: moment.isoweekday() % 7,
    "getDayOfYear": lambda moment: moment.timetuple().tm_yday - 1,
    "getHours": lambda moment: moment.hour,
    "getMinutes": lambda moment: moment.minute,
    "getSeconds": lambda moment: moment.second,
    "getMilliseconds": lambda moment: moment.microsecond // 1000,
}
_UNITS = {"getHours": "hours", "getMinutes": "minutes", "getSeconds": "seconds", "getMilliseconds": "milliseconds"}


class Function(NamedTuple):
    """`run` takes the budget and then the arguments, of which a method's receiver is the first."""

    run: Callable[..., Any]
    arities: tuple[int, ...] = (1,)


def _size(budget: Budget, value: Any) -> int:
    return len(value if isinstance(value, str | dict) else expect(value, list))


def _sum(budget: Budget, items: Any) -> Any:
    values = [as_value(item) for item in expect(items, list)]
    return reduce(lambda total, value: ARITHMETIC.add(total, expect(value, Decimal)), values, Decimal(0))


def _extreme(mark: str, budget: Budget, *given: Any) -> Any:
    values = [as_value(item) for item in (given if len(given) > 1 else expect(given[0], list))]
    if not values:
        raise Fault("an empty list has no least or greatest item")
    return reduce(lambda best, value: value if apply(mark, value, best, budget) else best, values)


def _double(budget: Budget, value: Any) -> Any:
    return read_number(value) if isinstance(value, str) else expect(value, Decimal)


def _int(budget: Budget, value: Any) -> int:
    return int(value.timestamp() if isinstance(value, datetime) else _double(budget, value))


def _string(budget: Budget, value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, Decimal):
        return f"{value.normalize(ARITHMETIC):f}"
    return str(value).lower() if isinstance(value, bool) else expect(value, str)


def _timestamp(budget: Budget, value: Any) -> datetime:
    if isinstance(value, Decimal):
        return datetime.fromtimestamp(0, UTC) + timedelta(seconds=float(value))
    moment = value if isinstance(value, datetime) else datetime.fromisoformat(expect(value, str).strip())
    # In UTC, since Python subtracts two times of one zone by the clock on the wall.
    return moment.replace(tzinfo=moment.tzinfo or budget.zone).astimezone(UTC)


def _duration(budget: Budget, text: Any) -> timedelta:
    spans = expect(text, str).removeprefix("-")
    if not spans or _SPAN.sub("", spans):
        raise Fault("a duration is written like '36h' or '1h30m', with no days")
    seconds = sum(float(count) * float(_SECONDS[unit]) for count, unit in _SPAN.findall(spans))
    return timedelta(seconds=seconds if spans == text else -seconds)


def _part(name: str, budget: Budget, value: Any, zone: Any = "UTC") -> int:
    from zoneinfo import ZoneInfo

    if isinstance(value, timedelta) and name in _UNITS:
        return int(value / timedelta(**{_UNITS[name]: 1}))
    is_offset = expect(zone, str)[:1] in ("+", "-")
    place = datetime.strptime(zone, "%z").tzinfo if is_offset else ZoneInfo(zone)
    return _PARTS[name](expect(value, datetime).astimezone(place))


def _matches(budget: Budget, text: Any, pattern: Any) -> bool:
    import regex

    budget.spend(_MATCH_STEPS)
    try:
        return regex.search(expect(pattern, str), expect(text, str), timeout=_MATCH_SECONDS) is not None
    except regex.error:
        raise Fault("the pattern is no regular expression") from None
    except TimeoutError:
        raise TooMuchWork from None


def _on_text(method: Callable[..., Any], arity: int) -> Function:
    return Function(lambda budget, *texts: method(*(expect(text, str) for text in texts)), (arity,))


FUNCTIONS = {
    "size": Function(_size),
    "sum": Function(_sum),
    "min": Function(partial(_extreme, "<"), (1, 2)),
    "max": Function(partial(_extreme, ">"), (1, 2)),
    "int": Function(_int),
    "double": Function(_double),
    "string": Function(_string),
    "timestamp": Function(_timestamp),
    "duration": Function(_duration),
    "matches": Function(_matches, (2,)),
    "contains": _on_text(str.__contains__, 2),
    "startsWith": _on_text(str.startswith, 2),
    "endsWith": _on_text(str.endswith, 2),
    "split": _on_text(str.split, 2),
    "lowerAscii": _on_text(str.lower, 1),
    "upperAscii": _on_text(str.upper, 1),
    "trim": _on_text(str.strip, 1),
} | {name: Function(partial(_part, name), (1, 2)) for name in _PARTS}

# These take a list, a name for its items, and expressions over that name.
MACROS = {"all": (3,), "exists": (3,), "exists_one": (3,), "filter": (3,), "map": (3, 4)}
