"""Dates and times that stand alone: an argument's value, and the date that a system prompt gives as today."""

import re
from datetime import date, datetime, time

from askgate.caching import sized_cache
from askgate.languages import pattern
from askgate.text.folding import fold
from askgate.text.quantities.grammar import shared_pattern
from askgate.text.quantities.quantity import Quantity
from askgate.text.quantities.scanner import find_quantities

UNSAID_YEAR = 4  # a leap year that nobody means, so that "February 29" can be read

_LONGEST_MOMENT = 80
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?", re.ASCII)
_ZONE_NAME = re.compile(r"(?<=[\dZ])\[[\w/+-]+\]\Z", re.ASCII)
_COMPACT = re.compile(r"(?:19|20)\d{6}(?P<time>T\d{4}(?:\d\d)?Z?)?", re.ASCII)
_COMPACT_DAY = re.compile(r"\b(20\d\d)(\d\d)(\d\d)\b", re.ASCII)
_DAY_FIRST = pattern("language", "day_first", flags=re.ASCII)
_MONTH_FIRST = pattern("language", "month_first", flags=re.ASCII)
_MONTH_AND_DAY = re.compile(r"(\d\d?)[-/.](\d\d?)", re.ASCII)
_ANY_DAY = date(2020, 1, 1)  # only settles the century of a two-digit year
_TIMESTAMP = re.compile(r"(?:\d{4}-\d\d-\d\d[t ])?\d\d?:\d\d:\d\d(?:\.\d+)?")  # nobody writes seconds by hand


@sized_cache  # a check asks twice about each argument, for its date and for its time
def read_moment(value: str, format_hint: str = "") -> tuple[date | None, time | None] | None:
    """The date and the time in an argument that is nothing else.

    A date without a year is in `UNSAID_YEAR`. A relative date such as "tomorrow" is no moment, and zones are ignored.
    """
    value = _ZONE_NAME.sub("", value.strip())
    if len(value) > _LONGEST_MOMENT:
        return None
    iso = _ISO.fullmatch(value) or (
        _COMPACT.fullmatch(value) if "yyyymmdd" in format_hint.lower() or "T" in value else None
    )
    if iso:
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            return None
        return moment.date(), moment.time().replace(microsecond=0) if iso["time"] else None
    text = fold(value)
    if _MONTH_AND_DAY.fullmatch(text) and (
        _DAY_FIRST.search(fold(format_hint)) or _MONTH_FIRST.search(fold(format_hint))
    ):
        text = "on " + re.sub("[-.]", "/", text)
    found = find_quantities(text, _ANY_DAY)
    if sorted(quantity.kind for quantity in found) not in (["date"], ["time"], ["date", "time"]):
        return None
    edges = [0, *(edge for quantity in found for edge in (quantity.start, quantity.end)), len(text)]
    filler = shared_pattern("moment_filler", "%s*+")
    if not all(filler.fullmatch(text, *gap) for gap in zip(edges[::2], edges[1::2], strict=True)):
        return None
    day = clock = None
    for quantity in found:
        if quantity.kind == "time":
            clock = _as_written(quantity)
        elif not (day := _day(quantity, text, fold(format_hint))):
            return None
    return day, clock


def today_in(folded_system_prompt: str) -> date | None:
    """The date that the prompt gives as today's. It must have a year."""
    for cue in shared_pattern("today_cue").finditer(folded_system_prompt):
        following = folded_system_prompt[cue.end() : cue.end() + _LONGEST_MOMENT].lstrip().partition("\n")[0]
        following = _COMPACT_DAY.sub(r"\1-\2-\3", following)
        end = 0
        for quantity in find_quantities(following, _ANY_DAY):
            if not shared_pattern("moment_filler", "%s*+").fullmatch(following, end, quantity.start):
                break
            if quantity.kind == "date" and not quantity.relative and not quantity.yearless:
                day: date = quantity.values[0]
                return day
            end = quantity.end
    return None


def without_now(folded_system_prompt: str) -> str:
    """The prompt less what it gives as the current date and time, which a host writes afresh for each turn."""
    text, kept, end = _TIMESTAMP.sub("", folded_system_prompt), [], 0
    for cue in shared_pattern("today_cue").finditer(text):
        if cue.end() < end:
            continue
        following = text[cue.end() : cue.end() + _LONGEST_MOMENT]
        reach = 0
        for quantity in find_quantities(following, _ANY_DAY):
            gap = following[reach : quantity.start].strip()
            if quantity.kind not in ("date", "time") or not shared_pattern("moment_filler", "%s*+").fullmatch(gap):
                break
            reach = quantity.end
        kept.append(text[end : cue.end()])
        end = cue.end() + reach
    return "".join([*kept, text[end:]])


def _as_written(quantity: Quantity) -> time:
    """An argument's "7:30" is on the 24-hour clock."""
    earliest: time = min(quantity.values)
    return max(quantity.values) if earliest.hour == 0 else earliest


def _day(quantity: Quantity, text: str, hint: str) -> date | None:
    if quantity.relative or shared_pattern("bare_day").fullmatch(text, quantity.start, quantity.end):
        return None
    day: date = quantity.values[0]
    if quantity.ambiguous and (_DAY_FIRST.search(hint) or _MONTH_FIRST.search(hint)):
        written_first = int(re.split(r"\D", text[quantity.start :])[0])
        day = next(d for d in quantity.values if (d.day if _DAY_FIRST.search(hint) else d.month) == written_first)
    return day.replace(year=UNSAID_YEAR) if quantity.yearless else day
