"""What a quantity learns from the one beside it: "5-10 kg", "9 to 11am", "Friday, March 5"."""

from datetime import date, timedelta
from decimal import Decimal

from askgate.text.quantities.calendar import period_around
from askgate.text.quantities.grammar import shared_pattern
from askgate.text.quantities.numerals import read_number
from askgate.text.quantities.quantity import Quantity

LONGEST_LINK = 12


def join(text: str, first: Quantity, second: Quantity) -> bool:
    """Let two quantities of a kind complete each other. True if `first` now stands for both."""
    if shared_pattern("range_link").fullmatch(text, first.end, second.start):
        if first.kind == "number":
            _share_unit(text, first, second)
        elif first.kind == "time":
            _share_half_of_day(first, second)
        elif first.kind in ("date", "period"):
            _share_year(first, second)
            _follow_weekday(text, first, second)
        return False
    return first.kind == "date" and _merge_restated(text, first, second)


def _share_unit(text: str, low: Quantity, high: Quantity) -> None:
    if not shared_pattern("strict_range_link").fullmatch(text, low.end, high.start):
        return
    is_bare = not low.unit or text[low.end - 1].isdigit()
    if is_bare and (scale := _scale(text, high)) and low.values[0] * scale < high.values[0]:
        low.values = (low.values[0] * scale, *low.values)  # "5-10k"
    if not low.unit:
        low.unit = high.unit
    elif not high.unit and text[low.end - 1].isdigit() and high.values[0] > low.values[0] and text[low.end] != " ":
        high.unit = low.unit  # "$5-10", but not "send $5 to 10 people"


def _scale(text: str, number: Quantity) -> Decimal | None:
    digits = shared_pattern("scaled_digits").match(text, number.start, number.end)
    bare = read_number(digits[0], 0) if digits else None
    return number.values[0] / bare[0] if bare and bare[0] and number.values[0] >= bare[0] * 100 else None


def _share_half_of_day(start: Quantity, end: Quantity) -> None:
    if len(start.values) > 1 and len(end.values) == 1:
        earlier = [moment for moment in start.values if moment < end.values[0]]
        start.values = (max(earlier or start.values),)
    elif len(end.values) > 1 and len(start.values) == 1:
        later = [moment for moment in end.values if moment > start.values[0]]
        end.values = (min(later or end.values),)


def _share_year(start: Quantity, end: Quantity) -> None:
    if start.yearless == end.yearless or start.ambiguous or end.ambiguous:
        return
    known, open_one, step = (end, start, -1) if start.yearless else (start, end, 1)
    if known.relative and known.kind == "date" and abs((known.values[0] - open_one.values[0]).days) < 183:
        return
    anchor, day = _first_day(known), _first_day(open_one)
    crosses_new_year = ((day.month - anchor.month) * 31 + day.day - anchor.day) * step < 0
    try:
        day = day.replace(year=anchor.year + step * crosses_new_year)
    except ValueError:
        return
    if open_one.kind == "period":
        months = open_one.values[0][1].month - day.month + 1
        open_one.values = (period_around(day, {1: "month", 3: "quarter"}.get(months, "half")),)
    else:
        open_one.values = (day,)
    open_one.yearless = False


def _follow_weekday(text: str, start: Quantity, end: Quantity) -> None:
    """In "Monday to Friday", the Friday is first of all the one after that Monday."""
    if start.kind == "date" and shared_pattern("bare_weekday").fullmatch(text, end.start, end.end):
        ahead = [(end.values[0].weekday() - day.weekday()) % 7 or 7 for day in start.values]
        following = [
            day + timedelta(days=days) for day, days in zip(start.values, ahead, strict=True) if day.year < 9999
        ]
        end.values = tuple(dict.fromkeys([*following, *end.values]))


def _first_day(quantity: Quantity) -> date:
    day: date = quantity.values[0][0] if quantity.kind == "period" else quantity.values[0]
    return day


def _merge_restated(text: str, first: Quantity, second: Quantity) -> bool:
    """A weekday beside a date is the same day said twice, unless the calendar disagrees."""
    if first.relative == second.relative or not shared_pattern("apposition").fullmatch(text, first.end, second.start):
        return False
    loose, exact = (first, second) if first.relative else (second, first)
    is_weekday = shared_pattern("weekday").search(text, loose.start, loose.end)
    weekdays = {day.weekday() for day in loose.values} if is_weekday else set()
    agreed = tuple(day for day in exact.values if day in loose.values or day.weekday() in weekdays)
    if not agreed:
        return False
    first.values, first.end = agreed, second.end
    first.yearless, first.relative, first.ambiguous = exact.yearless, False, exact.ambiguous and len(agreed) > 1
    return True
