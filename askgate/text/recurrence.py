"""How often a speaker wants something to happen: "every other Tuesday until June", 每个工作日早上九点."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import pairwise

from askgate.languages import load
from askgate.text.clocks import clocks_in
from askgate.text.doc import Doc, Span
from askgate.text.quantities import Quantity
from askgate.text.quantities.grammar import LOOK_BACK
from askgate.text.quantities.numerals import read_number

_MOST_CUES = 12
_REACH = 400  # characters around a cue that may tell of its schedule
_DAYS_PER = {"day": 1, "week": 7, "month": 30, "year": 365}


@dataclass(slots=True)
class Recurrence:
    """What is left unsaid is empty."""

    doc: Doc
    span: Span
    cue: Span | None = None  # the words that make it recur
    unit: str | None = None  # second, day, week, month or year
    interval: int = 1
    weekdays: frozenset[int] = frozenset()  # Monday is 0
    excepted: frozenset[int] = frozenset()
    ranks: frozenset[int] = frozenset()  # of the weekdays in their month; -1 is the last
    month_days: frozenset[int] = frozenset()
    months: frozenset[int] = frozenset()
    clocks: list[tuple[Doc, Quantity]] = field(default_factory=list)
    hours: range | None = None  # of "every morning"; past 23 they are the next day's
    minute: int | None = None  # past each hour
    count: int | None = None
    until: tuple[date, ...] = ()
    days_long: int | None = None
    start: date | None = None


def recurrences_in(doc: Doc) -> list[Recurrence]:
    """One for each thing that the message wants repeated."""
    found: list[Recurrence] | None = doc.memo.get("recurrences")
    if found is None:
        cues = sorted(each.span() for name in ("period", "weekly") for each in matches(name, doc.folded))[:_MOST_CUES]
        cuts = [cut for first, second in pairwise(cues) if (cut := _cut_between(doc, first, second))]
        spans = pairwise([max(0, cues[0][0] - _REACH), *cuts, len(doc.folded)]) if cues else ()
        found = doc.memo["recurrences"] = [read_recurrence(doc, *span) for span in spans]
    return found


def read_recurrence(doc: Doc, start: int, end: int) -> Recurrence:
    """All that the span says of a schedule, be it only a time of day."""
    end = min(end, start + 2 * _REACH)
    found = Recurrence(doc, (start, end))
    found.clocks = [(doc, each) for each in clocks_in(doc) if start <= each.start < end]
    text = _without_bounds(found)
    periods = sorted(matches("period", text), key=lambda each: (is_a_name(doc, each.start()), each.start()))
    weekly = next(matches("weekly", text), None)
    for period in periods:
        if not (weekly and is_a_name(doc, period.start())) and _read_period(found, period):
            break
    text = _read_weekdays(found, text)
    if weekly and not found.unit:
        found.cue, found.unit = weekly.span(), "month" if found.ranks else "week"
        found.interval = 2 if _group(weekly, "other") and not any(matches("of_the_month", text)) else 1
        if found.interval == 2:
            found.unit, found.ranks = "week", frozenset()
    if found.unit in ("month", "year", None) and not found.ranks:
        days = (_number(_group(each, "day", "word", "edge")) for each in matches("month_day", text))
        found.month_days = frozenset(day for day in days if day)
    for each in doc.quantities_in(start, end) if found.unit == "year" else ():
        if each.kind == "date" and not each.relative and text[each.start] != " ":
            found.months, found.month_days = frozenset({each.values[0].month}), frozenset({each.values[0].day})
    if past := next(matches("past_the_hour", text), None):
        found.minute = _number(_group(past, "minute")) or 0
    for word, hours in _table("parts").items():
        if word in text:
            found.hours = range(*map(int, hours.split()))
    return found


def is_a_name(doc: Doc, start: int) -> bool:
    """As "weekly" in "the weekly sync"."""
    return _ends_at("naming_before", doc.folded, start) is not None


def matches(name: str, text: str) -> Iterator[re.Match[str]]:
    """Those of a pattern of schedules.toml, in any language."""
    return (match for each in _patterns(name) for match in each.finditer(text))


def _cut_between(doc: Doc, first: Span, second: Span) -> int | None:
    """Two cues are two schedules if each has its own time, or the second corrects the first."""
    if first[1] > second[0] or is_a_name(doc, first[0]):
        return None
    if doc.corrects(first[1], second[0]):
        return first[1]
    own = [each for each in clocks_in(doc) if first[1] <= each.start < second[0]]
    if own and any(each.start >= second[1] for each in clocks_in(doc)):
        return own[-1].end
    return None


def _without_bounds(found: Recurrence) -> str:
    """Reads where the series ends. Returns the span's text without its start and end."""
    doc, (start, end) = found.doc, found.span
    text = _blank(doc.folded[:end], 0, start)
    for each in doc.quantities_in(start, end):
        measure = each.number or each
        lasts = _ends_at("lasting_before", text, each.start) and measure.unit in _DAYS_PER
        if each.kind == "number" and any(after.match(text, each.end) for after in _patterns("times_after")):
            found.count = int(each.values[0])
        elif lasts:
            found.days_long = int(measure.values[0] * _DAYS_PER[measure.unit or ""])
        elif each.kind not in ("date", "period") or any(
            weekly.start() <= each.start < weekly.end() for weekly in matches("weekly", text)
        ):
            continue
        elif _ends_at("until_before", text, each.start) and not (each.relative and each.end - each.start <= 9):
            found.until = tuple(day for value in each.values for day in (value if each.kind == "period" else [value]))
        elif _ends_at("starting_before", text, each.start):
            found.start = each.values[0][0] if each.kind == "period" else each.values[0]
        else:
            continue
        text = _blank(text, each.start, each.end)
    return text


def _read_period(found: Recurrence, match: re.Match[str]) -> bool:
    unit, _, times = _table("units")[_group(match, "unit", "adverb")].partition(" ")
    words = _group(match, "count") or "1"
    number = read_number(_table("counts").get(words, words), 0)
    if number is None:
        return False
    count = number[0] * Decimal(unit if unit.isdigit() else times or 1)
    if count < 1 or count % 1:
        return False
    found.cue, found.unit, found.interval = match.span(), "second" if unit.isdigit() else unit, int(count)
    return True


def _read_weekdays(found: Recurrence, text: str) -> str:
    """Returns the text without them."""
    excepting = [each.span() for each in matches("excepting", text)]
    named = sorted(matches("weekday", text), key=lambda each: each.start())[: 2 * _MOST_CUES]
    rest = text
    for earlier, match in zip([None, *named], named, strict=False):
        days = set(map(int, _table("days").get(_group(match, "day"), "")))
        if earlier and days and any(p.fullmatch(text, earlier.end(), match.start()) for p in _patterns("through")):
            first = int(_table("days").get(_group(earlier, "day"), "0")[0])
            days = {(first + step) % 7 for step in range((max(days) - first) % 7 + 1)}
        if any(start <= match.start() < end for start, end in excepting):
            found.excepted |= days
            continue
        found.weekdays |= days
        if found.unit != "week" and (rank := _ends_at("rank_before", text, match.start())):
            found.ranks |= {_number(word) or 1 for word in rank.groups() if word}
            rest = _blank(rest, rank.start(), match.end())
    return rest


def _number(word: str) -> int | None:
    if word in _table("ranks"):
        return int(_table("ranks")[word])
    number = read_number(word, 0) if word else None
    return int(number[0]) if number else None


def _group(match: re.Match[str], *names: str) -> str:
    """The first of these groups that matched. A pattern that needs a group twice adds a suffix to its name."""
    return next((text for name, text in match.groupdict().items() if text and name.partition("_")[0] in names), "")


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def _ends_at(name: str, text: str, position: int) -> re.Match[str] | None:
    found = (each.search(text, max(0, position - LOOK_BACK), position) for each in _patterns(name, r"(?:%s)\Z"))
    return next(filter(None, found), None)


@cache
def _patterns(name: str, within: str = "%s") -> list[re.Pattern[str]]:
    """Compiled apart, since the languages share the names of their groups."""
    entries = (file.get(name, []) for file in load("schedules").values())
    sources = (source for entry in entries for source in ([entry] if isinstance(entry, str) else entry))
    return [re.compile(within % source, re.ASCII) for source in sources]


@cache
def _table(name: str) -> dict[str, str]:
    tables = (file.get(name, {}) for file in load("schedules").values())
    return {word: meaning for table in tables for meaning, words in table.items() for word in words.split("|")}
