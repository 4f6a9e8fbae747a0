"""Arithmetic on days, weeks, months and years. Weeks start on Monday."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta

Period = tuple[date, date]

_DAYS = {"day": 1, "week": 7, "weekend": 7, "fortnight": 14}
_MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_RECENT = timedelta(days=183)


def moved(day: date, count: int, span: str) -> date:
    if span in _DAYS:
        return day + timedelta(days=count * _DAYS[span])
    year, month = divmod(day.year * 12 + day.month - 1 + count * _MONTHS[span], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def period_around(day: date, span: str) -> Period:
    """The calendar week, month or the like that holds `day`; for a weekend, that of its week."""
    if span == "day":
        return day, day
    if span in _DAYS:
        monday = day - timedelta(days=day.weekday())
        return monday + timedelta(days=5 if span == "weekend" else 0), monday + timedelta(days=_DAYS[span] - 1)
    first = date(day.year, day.month - (day.month - 1) % _MONTHS[span], 1)
    return first, moved(first, 1, span) - timedelta(days=1)


def upcoming_then_recent(occurrences: Iterable[date], today: date) -> tuple[date, ...]:
    """Of occurrences in rising order, the next one, and then the last one if it is recent."""
    recent: tuple[date, ...] = ()
    for day in occurrences:
        if day >= today:
            return (day,) if day == today else (day, *recent)
        recent = (day,) if today - day <= _RECENT else ()
    return recent


def yearly(month: int, day: int, today: date) -> tuple[date, ...]:
    if (month, day) == (2, 29):
        years = [year for year in range(today.year - 1, today.year + 9) if monthrange(year, 2)[1] == 29]
        return upcoming_then_recent((date(year, 2, 29) for year in years), today)
    this_year = date(today.year, month, day)
    if this_year >= today:
        return upcoming_then_recent((date(today.year - 1, month, day), this_year), today)
    return upcoming_then_recent((this_year, date(today.year + 1, month, day)), today)


def monthly(day: int, today: date) -> tuple[date, ...]:
    """The next such day of a month, and this month's if it has passed."""
    months = (moved(today.replace(day=1), count, "month") for count in range(3))
    return upcoming_then_recent(
        (first.replace(day=day) for first in months if day <= monthrange(first.year, first.month)[1]), today
    )
