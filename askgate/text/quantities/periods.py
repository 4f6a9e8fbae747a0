"""Stretches of days. Each function reads the match of a rule."""

import re
from datetime import date, timedelta
from decimal import Decimal

from askgate.text.quantities.calendar import moved, period_around
from askgate.text.quantities.dates import length_in, months_in, moved_by, shift_in, year_in
from askgate.text.quantities.grammar import meanings
from askgate.text.quantities.numerals import whole_number
from askgate.text.quantities.quantity import Quantity


def month(match: re.Match[str], today: date) -> list[Quantity]:
    parts = match.groupdict()
    months, yearless = months_in(parts, today)
    values = tuple(period_around(first, "month") for first in months)
    relative = not yearless and not parts.get("year") and not parts.get("short_year")
    return [Quantity("period", *match.span(), values, yearless=yearless, relative=relative)]


def year(match: re.Match[str], today: date) -> list[Quantity]:
    parts = match.groupdict()
    said = year_in(parts, today) or today.year
    values = (period_around(date(said, 1, 1), "year"),)
    number = Quantity("number", *match.span(), (Decimal(said),))
    return [Quantity("period", *match.span(), values, relative=bool(parts.get("year_shift")), number=number)]


def decade(match: re.Match[str], today: date) -> list[Quantity]:
    first = year_in(match.groupdict(), today) or today.year
    return [Quantity("period", *match.span(), ((date(first, 1, 1), date(first + 9, 12, 31)),))]


def part_of_year(match: re.Match[str], today: date) -> list[Quantity]:
    """A quarter by its `rank`, or a `half`."""
    parts = match.groupdict()
    span, months = ("half", 6) if parts.get("half") else ("quarter", 3)
    rank = int(meanings("half")[match["half"]]) if span == "half" else whole_number(match["rank"])
    said = year_in(parts, today)
    period = period_around(date(said or today.year, (rank - 1) * months + 1, 1), span)
    return [Quantity("period", *match.span(), (period,), yearless=not said, relative=bool(parts.get("year_shift")))]


def shifted(match: re.Match[str], today: date) -> list[Quantity]:
    """This, next or last week, weekend, month, quarter or year."""
    span, shift = meanings("span")[match["span"]], shift_in(match.groupdict(), "shift") or 0
    values = [period_around(moved(today, shift, span), span)]
    if span == "weekend" and shift == 1 and today.weekday() < 5 and match.groupdict().get("loose") is not None:
        values.append(period_around(today, span))  # to some, "next weekend" is the one that comes next
    return [Quantity("period", *match.span(), tuple(values), relative=True)]


def rolling(match: re.Match[str], today: date) -> list[Quantity]:
    """The next few days, or with `back` the past few. People differ on whether today is one of them."""
    length, day = length_in(match), timedelta(days=1)
    count, span = length.values[0], length.unit or "day"
    if count < 1 and span == "day":
        return []
    if match["back"]:
        far = moved_by(today, -count, span)
        values = ((far, today), (far + day, today), (far, today - day))
    else:
        far = moved_by(today, count, span)
        values = ((today, far), (today, far - day), (today + day, far))
    return [Quantity("period", *match.span(), values, relative=True, number=length)]
