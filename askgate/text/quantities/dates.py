"""Dates. Each function reads the match of a rule, and raises ValueError if there is no such day."""

import re
from datetime import date, timedelta
from decimal import Decimal

from askgate.text.quantities.calendar import monthly, moved, period_around, yearly
from askgate.text.quantities.grammar import meanings
from askgate.text.quantities.numerals import read_number, whole_number
from askgate.text.quantities.quantity import Quantity

Parts = dict[str, str | None]


def calendar_date(match: re.Match[str], today: date) -> list[Quantity]:
    """A `day`, perhaps `to` a `day2`, with whatever is said of the month and the year."""
    parts = match.groupdict()
    first = _day_of_month(whole_number(match["day"]), parts, today, *match.span())
    if not parts.get("day2"):
        return [first]
    last = _day_of_month(whole_number(match["day2"]), parts, today, match.end("to"), match.end())
    first.end = match.start("to")
    if whole_number(match["day2"]) <= whole_number(match["day"]):
        # "The 30th to the 2nd of May" crosses into the month that it names; "May 30-2" out of it.
        named_last = parts.get("month") and match.start("month") > match.start("day")
        other, step = (first, -1) if named_last else (last, 1)
        other.values = tuple(moved(day.replace(day=1), step, "month").replace(day=day.day) for day in other.values)
    return [first, last]


def numeric_date(match: re.Match[str], today: date) -> list[Quantity]:
    """03/04/2027, where only an impossible month tells the order. The month comes first, unless dots part them."""
    one, other, year = int(match["one"]), int(match["other"]), year_in(match.groupdict(), today)
    orders = [(other, one), (one, other)] if "." in match[0] else [(one, other), (other, one)]
    readings = []
    for month, day in dict.fromkeys(orders):
        try:
            readings.append((date(year, month, day),) if year else yearly(month, day, today))
        except ValueError:
            continue
    values = tuple(reading[rank] for rank in (0, 1) for reading in readings if rank < len(reading))
    return [Quantity("date", *match.span(), values, yearless=not year, ambiguous=len(readings) > 1)] if values else []


def named_day(match: re.Match[str], today: date) -> list[Quantity]:
    day = today + timedelta(days=int(meanings("named_day")[match["named_day"]]))
    return [Quantity("date", *match.span(), (day,), relative=True)]


def holiday(match: re.Match[str], today: date) -> list[Quantity]:
    month, day = map(int, meanings("holiday")[match["holiday"]].split("-"))
    year = year_in(match.groupdict(), today)
    values = (date(year, month, day),) if year else yearly(month, day, today)
    return [Quantity("date", *match.span(), values, yearless=not year)]


def weekday(match: re.Match[str], today: date) -> list[Quantity]:
    """A `week_shift` names the calendar week. A `shift` is said of the day itself, and people differ on that."""
    parts = match.groupdict()
    this_week = today + timedelta(days=int(meanings("weekday")[match["weekday"]]) - 1 - today.weekday())
    week = timedelta(days=7)
    shift = shift_in(parts, "shift")
    if (weeks := shift_in(parts, "week_shift")) is not None:
        days = [this_week + weeks * week]
    elif shift is None:
        days = [today, today + week] if this_week == today else [this_week if this_week > today else this_week + week]
    elif shift == 0:
        days = [this_week] if this_week >= today else [this_week + week, this_week]
    elif shift > 0:
        days = [this_week if this_week > today else this_week + week, this_week + week]
    else:
        days = [this_week if this_week < today else this_week - week, this_week - week]
    return [Quantity("date", *match.span(), tuple(dict.fromkeys(days)), relative=True)]


def nth_weekday(match: re.Match[str], today: date) -> list[Quantity]:
    """The first Monday of June and the like; without a `rank`, the last."""
    parts = match.groupdict()
    wanted = int(meanings("weekday")[match["weekday"]]) - 1
    months, _ = months_in(parts, today)
    days = []
    for first, last in (period_around(month, "month") for month in months):
        if parts.get("rank"):
            offset = (wanted - first.weekday()) % 7 + 7 * (whole_number(match["rank"]) - 1)
            days.append(first.replace(day=1 + offset))
        else:
            days.append(last - timedelta(days=(last.weekday() - wanted) % 7))
    return [Quantity("date", *match.span(), tuple(days), relative=not parts.get("month"))] if days else []


def offset(match: re.Match[str], today: date) -> list[Quantity]:
    """A `count` of `span`s from today, or `back` from it."""
    return [counted_from(match, Quantity("date", *match.span(), (today,), relative=True))]


def counted_from(match: re.Match[str], anchor: Quantity) -> Quantity:
    length = length_in(match)
    count = length.values[0] * (-1 if match.groupdict().get("back") else 1)
    values = tuple(moved_by(day, count, length.unit or "day") for day in anchor.values)
    return Quantity(
        "date", match.start(), anchor.end, values, None, anchor.yearless, anchor.relative, anchor.ambiguous, length
    )


def edge(match: re.Match[str], today: date) -> list[Quantity]:
    """The first or last day of a week, month, quarter or year."""
    parts = match.groupdict()
    is_end = meanings("edge")[match["edge"]] == "end"
    span = meanings("span")[match["span"]] if parts.get("span") else "month" if parts.get("month") else "year"
    yearless = False
    if parts.get("month"):
        within, yearless = months_in(parts, today)
    elif span == "year" and (year := year_in(parts, today)):
        within = (date(year, 1, 1),)
    else:
        within = (moved(today, shift_in(parts, "shift") or 0, span),)
    days = [period_around(day, span)[is_end] for day in within]
    if span == "week" and is_end:
        days.insert(0, days[0] - timedelta(days=2))  # the working week ends on Friday
    relative = not parts.get("month") and not parts.get("year")
    return [Quantity("date", *match.span(), tuple(days), yearless=yearless, relative=relative)]


def length_in(match: re.Match[str]) -> Quantity:
    number = read_number(match["count"], 0) if match["count"] else None
    count, span = number[0] if number else Decimal(1), meanings("span")[match["span"]]
    if span in ("fortnight", "quarter"):
        count, span = (count * 2, "week") if span == "fortnight" else (count * 3, "month")
    return Quantity("number", match.start("count" if number else "span"), match.end("span"), (count,), span)


def moved_by(day: date, count: Decimal, span: str) -> date:
    whole = int(count)
    if whole != count and span in ("year", "month"):
        smaller, size = ("month", 12) if span == "year" else ("day", 30)
        return moved(moved(day, whole, span), int((count - whole) * size), smaller)
    if whole != count:
        raise ValueError(count)
    return moved(day, whole, span)


def shift_in(parts: Parts, name: str) -> int | None:
    word = parts.get(name)
    return int(meanings(name)[word]) if word else None


def year_in(parts: Parts, today: date) -> int | None:
    if (shift := shift_in(parts, "year_shift")) is not None:
        return today.year + shift
    words = parts.get("year") or parts.get("short_year")
    if not words:
        return None
    year = whole_number(words.lstrip("'"))
    if year >= 100:
        return year
    return 2000 + year if 2000 + year <= today.year + 30 else 1900 + year


def month_in(parts: Parts) -> int | None:
    word = parts.get("month") or parts.get("month_number")
    return int(meanings("month").get(word) or whole_number(word)) if word else None


def months_in(parts: Parts, today: date) -> tuple[tuple[date, ...], bool]:
    """The first day of each month that may be meant, and whether the year was left out."""
    month, year, this_month = month_in(parts), year_in(parts, today), today.replace(day=1)
    shift = shift_in(parts, "shift")
    if month is None:
        return (moved(this_month, shift or 0, "month"),), False
    if year:
        return (date(year, month, 1),), False
    if shift:
        # "Last March" is the latest one, or last year's; "next March" likewise.
        nearest = today.year + (shift if (month - today.month) * shift <= 0 else 0)
        return tuple(date(year, month, 1) for year in dict.fromkeys((nearest, today.year + shift))), False
    return yearly(month, 1, this_month), True


def _day_of_month(day: int, parts: Parts, today: date, start: int, end: int) -> Quantity:
    month, year = month_in(parts), year_in(parts, today)
    if month is not None and year:
        return Quantity("date", start, end, (date(year, month, day),), relative=bool(parts.get("year_shift")))
    if month is not None:
        return Quantity("date", start, end, yearly(month, day, today), yearless=True)
    if (shift := shift_in(parts, "shift")) is not None:
        return Quantity("date", start, end, (moved(today, shift, "month").replace(day=day),), relative=True)
    if not 1 <= day <= 31:
        raise ValueError(day)
    rank = Quantity("ordinal", start, end, (Decimal(day),))
    return Quantity("date", start, end, monthly(day, today), yearless=True, number=rank)
