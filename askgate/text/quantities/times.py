"""Times of day."""

import re
from datetime import date, time
from decimal import Decimal

from askgate.text.quantities.grammar import just_before, meanings, shared_pattern
from askgate.text.quantities.numerals import whole_number
from askgate.text.quantities.quantity import Quantity


def clock(match: re.Match[str], today: date) -> list[Quantity]:
    """An `hour`, with a `minute` past it or `short` of it. Both halves of the day count unless something tells."""
    parts = match.groupdict()
    start, end = match.span()
    named = meanings("named_hour").get(match["hour"])
    hour = int(named) if named else whole_number(match["hour"])
    words = parts.get("minute") or parts.get("minute2")
    minute = int(meanings("named_minute").get(words) or whole_number(words)) if words else 0
    if hour > 24 or minute > 59:
        return []
    half = meanings("meridiem")[match["meridiem"]] if parts.get("meridiem") else None
    is_24_hour = bool(named) or not 1 <= hour <= 12 or match["hour"][0] == "0" or parts.get("stamp") is not None
    if not half and parts.get("stamp") is None:
        half, start, end = _part_of_day(match.string, start, end)
    hours: tuple[int, ...] = (
        _hours(hour, half) if half and not named and hour <= 12 else (hour,) if is_24_hour else _either_half(hour)
    )
    if parts.get("short") and half == "morning":
        hours = hours[-1:]  # a quarter to twelve in the morning is just before noon
    offset = -minute if parts.get("short") else minute
    second = int(parts.get("second") or 0)
    values = tuple(time(*divmod((hour * 60 + offset) % 1440, 60), second) for hour in hours)
    is_bare = (start, end) == match.span("hour") and not named
    number = Quantity("number", start, end, (Decimal(hour),)) if is_bare else None
    return [Quantity("time", start, end, values, number=number)]


def _part_of_day(text: str, start: int, end: int) -> tuple[str | None, int, int]:
    """The part of the day that is named beside a time, and the span with those words if they belong to it."""
    if after := shared_pattern("daypart_after").match(text, end):
        word = shared_pattern("daypart").search(after[0])
        if word:
            belongs = shared_pattern("own_daypart").fullmatch(after[0])
            return meanings("daypart")[word[0]], start, after.end() if belongs else end
    if (before := just_before("daypart_before", text, start)) and (word := shared_pattern("daypart").match(before[0])):
        return meanings("daypart")[word[0]], start if before[0][word.end() :].strip() else before.start(), end
    return None, start, end


def _hours(hour: int, half: str) -> tuple[int, ...]:
    if half == "night":
        return (hour % 12,) if hour == 12 or hour <= 4 else (hour + 12,)
    if half == "midday":
        return (hour,) if hour >= 10 else (hour + 12,)
    if half == "morning" and hour == 12:
        return 0, 12
    return (hour % 12 + (12 if half == "pm" else 0),)


def _either_half(hour: int) -> tuple[int, ...]:
    """Waking hours first."""
    return (12, 0) if hour == 12 else (hour, hour + 12) if hour >= 7 else (hour + 12, hour)
