"""When a cron line or an RRULE fires, in one form in which the two can be compared with what was said."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import pairwise, takewhile

from askgate.caching import sized_cache

# Days are counted in the calendar's last years, where the search of a rule that never fires soon ends.
_SAMPLE_START, _SAMPLE_DAYS = datetime(9998, 1, 1), 700
_CRON_START = datetime(2398, 1, 1)  # the same weekdays; cronsim looks 50 years ahead
_DAY = 86_400
_LONGEST = 300
_MACROS = {
    **dict.fromkeys(("@yearly", "@annually"), "0 0 1 1 *"),
    **dict.fromkeys(("@daily", "@midnight"), "0 0 * * *"),
    **{"@monthly": "0 0 1 * *", "@weekly": "0 0 * * 0", "@hourly": "0 * * * *"},
}
_CRON = re.compile(r"(?:[\d*][\d*,/-]* +){2}(?:[\w*?,/#-]+ +){2,3}[\w*?,/#-]+", re.ASCII)
_RRULE = re.compile(r"(?:DTSTART[^\s:]*:(?P<start>\d{8}(?:T\d{6})?)Z?\s+)?(?:RRULE:)?(?P<rule>(?:[A-Z]+=[\w,+-]+;?)+)")
_SECONDS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600}
_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_DAY_PARTS = ("BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS", "BYYEARDAY", "BYWEEKNO")
_OTHER_PARTS = ("FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYHOUR", "BYMINUTE", "BYSECOND")
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


@dataclass(frozen=True, slots=True)
class Firing:
    days: frozenset[int] | None  # of the sample, as if no period were skipped; None where an unknown start decides
    seconds: tuple[int, ...] | None  # since midnight; None where the start decides
    unit: str | None = None  # of an RRULE, or of a cron line's step
    interval: int = 1
    count: int | None = None
    until: date | None = None
    is_cron: bool = False


def is_schedule(text: str) -> bool:
    """By its looks alone."""
    if len(text) > _LONGEST:
        return False
    if "FREQ=" in text.upper():
        return bool(_RRULE.fullmatch(text.upper()))
    return text.lower() in _MACROS or bool(_CRON.fullmatch(text))


@sized_cache
def read_firing(text: str, start: date | None = None) -> Firing | None:
    """None for a schedule that cannot be parsed. An RRULE takes the days that it does not name from `start`."""
    if not is_schedule(text):
        return None
    rule = _RRULE.fullmatch(text.upper())
    try:
        return _read_rule(rule, start) if rule else _read_cron(_MACROS.get(text.lower(), text))
    except (ValueError, KeyError, IndexError, OverflowError):
        return None


@sized_cache
def days_of(rule: str) -> frozenset[int]:
    """The days of the sample on which an RRULE fires."""
    from dateutil.rrule import rrulestr

    fired: set[int] = set()
    moments = rrulestr(rule, dtstart=_SAMPLE_START)
    with suppress(ValueError):  # the last week runs past the calendar's end
        fired.update(_in_sample(moments, _SAMPLE_START))
    return frozenset(fired)


def _in_sample(moments: Iterable[datetime], start: datetime) -> Iterable[int]:
    return takewhile(lambda day: day < _SAMPLE_DAYS, ((moment - start).days for moment in moments))


def _read_cron(line: str) -> Firing | None:
    from cronsim import CronSim, CronSimError

    *clock, day, month, weekday = line.replace("?", "*").split()
    unit, interval = None, 1
    if step := re.fullmatch(r"(?:\*|1|1-31)/(\d+)", day):
        unit, interval, day = "day", int(step[1]), "*"
    try:
        daily = CronSim(" ".join([*clock, "*", month, "*"]), _CRON_START)
        days = CronSim(f"0 12 {day} {month} {weekday}", _CRON_START)
    except CronSimError:
        return None
    months = sorted(daily.months)
    gaps = {later - earlier for earlier, later in pairwise([*months, months[0] + 12])}
    if len(gaps) == 1 and 1 < len(months) < 12 and not unit:
        unit, interval, days = "month", gaps.pop(), CronSim(f"0 12 {day} * {weekday}", _CRON_START)
    seconds = _seconds(daily.hours, daily.minutes, daily.seconds)
    return Firing(frozenset(_in_sample(days, _CRON_START)), seconds, unit, interval, is_cron=True)


def _read_rule(match: re.Match[str], start: date | None) -> Firing | None:
    parts = dict(each.split("=") for each in match["rule"].split(";") if each)
    frequency, interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
    if interval < 1 or not parts.keys() <= {*_DAY_PARTS, *_OTHER_PARTS}:
        return None
    own_start = datetime.fromisoformat(match["start"]) if match["start"] else None
    start, unit = own_start or start, "second" if frequency in _SECONDS else _UNITS[frequency]
    by_day = {name: parts[name] for name in _DAY_PARTS if name in parts}
    is_open = unit in ("week", "month", "year") and by_day.keys() <= {"BYMONTH"}
    if is_open and start:
        by_day |= {"BYDAY": WEEKDAYS[start.weekday()]} if unit == "week" else {"BYMONTHDAY": str(start.day)}
        by_day = ({"BYMONTH": str(start.month)} if unit == "year" else {}) | by_day
    rule = ";".join([f"FREQ={'DAILY' if unit == 'second' else frequency}", *map("=".join, by_day.items())])
    clock = own_start.time() if own_start and "T" in match["start"] else None
    return Firing(
        None if is_open and not start else days_of(rule),
        _seconds_of_rule(parts, clock),
        unit,
        interval * _SECONDS.get(frequency, 1),
        int(parts["COUNT"]) if "COUNT" in parts else None,
        date.fromisoformat(parts["UNTIL"][:8]) if "UNTIL" in parts else None,
    )


def _seconds_of_rule(parts: dict[str, str], start: time | None) -> tuple[int, ...] | None:
    given = {name: {*map(int, parts[name].split(","))} for name in ("BYHOUR", "BYMINUTE") if name in parts}
    minutes = given.get("BYMINUTE", {start.minute if start else 0})
    if size := _SECONDS.get(parts["FREQ"]):
        ticks = range(0, _DAY, size * int(parts.get("INTERVAL", 1)))
        if size == _SECONDS["HOURLY"]:
            fired = (tick + minute * 60 for tick in ticks for minute in sorted(minutes))
        else:
            fired = (tick for tick in ticks if tick // 60 % 60 in given.get("BYMINUTE", range(60)))
        return tuple(each for each in fired if each // 3600 in given.get("BYHOUR", range(24)))
    hours = given.get("BYHOUR", {start.hour} if start else None)
    return _seconds(hours, minutes, {0}) if hours else None


def _seconds(hours: set[int], minutes: set[int], seconds: set[int]) -> tuple[int, ...]:
    return tuple(
        sorted(hour * 3600 + minute * 60 + second for hour in hours for minute in minutes for second in seconds)
    )
