"""Dates and times of day. A value that has both is a date, with its time as a part."""

from calendar import monthrange
from collections.abc import Hashable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Any

from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.recognizers.codes import CODE_SORTS
from askgate.text.clocks import clocks_in
from askgate.text.doc import Doc, Mention
from askgate.text.quantities import Quantity, read_moment
from askgate.text.quantities.moments import UNSAID_YEAR
from askgate.text.terms import group, term_list
from askgate.text.zones import words

WHOLE_DAY = (time(0, 0), time(23, 59), time(23, 59, 59))
YEARS = range(1900, 3000)  # in which no sum leaves the calendar

_LONGEST_MOMENT = 60  # characters, as is the next
_NEXT_WORD = 12
_MESSAGES_BACK = 4


class Times(Recognizer):
    type = family = "time"

    def read(self, argument: Argument) -> time | None:
        return _moment(argument)[1]

    def is_exact(self, argument: Argument) -> bool:
        return True

    def key(self, argument: Argument, cell: Any) -> Hashable:
        return moment_in(cell, argument.zone)[1]

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        return [Mention(doc, q.start, q.end, q.values[0], q) for q in clocks_in(doc)]

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        wanted, instant = {argument.value, *argument.also}, argument.instant
        return [
            Mention(doc, quantity.start, quantity.end, argument.value, quantity)
            for quantity in clocks_in(doc)
            if (instant.zone_matching(doc, quantity) if instant else not wanted.isdisjoint(quantity.values))
        ]


class Dates(Recognizer):
    type = family = "date"

    def read(self, argument: Argument) -> date | None:
        day, clock = _moment(argument)
        argument.clock = clock if day else None
        return day

    def is_exact(self, argument: Argument) -> bool:
        return True

    def key(self, argument: Argument, cell: Any) -> Hashable:
        return moment_in(cell, argument.zone)[0]

    def parts(self, argument: Argument, today: date) -> Iterable[Argument]:
        if argument.clock is not None:
            part = Argument(argument.field, argument.tool, argument.raw).typed(TIMES, argument.clock)
            part.instant, part.zone = argument.instant, argument.zone
            yield part

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        return [Mention(doc, q.start, q.end, days[0], q) for q in doc.quantities if (days := _days(argument, doc, q))]

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        return [
            Mention(doc, quantity.start, quantity.end, argument.value, quantity)
            for quantity in doc.quantities
            if any(_is_same_day(argument, doc, quantity, day) for day in _days(argument, doc, quantity))
        ]


TIMES, DATES = Times(), Dates()


def moment_in(cell: Any, zone: tzinfo | None = None) -> tuple[date | None, time | None]:
    """The date and the time in a whole field of data. One with an offset is moved into `zone`."""
    may_be_one = isinstance(cell, str) and 4 <= len(cell) < _LONGEST_MOMENT and cell[0].isdigit() and not cell.isdigit()
    day, clock = (read_moment(cell) if may_be_one else None) or (None, None)
    if zone and day and clock and day.year in YEARS:
        with suppress(ValueError):
            if (moment := datetime.fromisoformat(cell)).tzinfo:
                moment = moment.astimezone(zone)
                return moment.date(), moment.time().replace(microsecond=0)
    return day, clock


def _moment(argument: Argument) -> tuple[date | None, time | None]:
    may_be_one = len(argument.text) < _LONGEST_MOMENT and argument.has_digits and not argument.spec.named & CODE_SORTS
    return (read_moment(argument.raw, argument.field.description) if may_be_one else None) or (None, None)


def _days(argument: Argument, doc: Doc, quantity: Quantity) -> tuple[date, ...]:
    if day := _in_month_under_discussion(doc, quantity):
        return (day, *(quantity.values if quantity.kind == "date" else ()))
    if quantity.kind == "period" and argument.spec.role:
        return tuple(period[argument.spec.role == "to"] for period in quantity.values)
    return quantity.values if quantity.kind == "date" else ()


def _is_same_day(argument: Argument, doc: Doc, quantity: Quantity, day: date) -> bool:
    value: date = argument.value
    # Where nobody has said what year it is, the clock's guess is no better than the agent's.
    if value.year == UNSAID_YEAR or (quantity.yearless and not doc.dated):
        return (day.month, day.day) == (value.month, value.day)
    ends_it = argument.clock == time() and (value - day).days == 1 and words("midnight").search(doc.folded)
    return day == value or day in argument.also or bool(ends_it)


def _in_month_under_discussion(doc: Doc, quantity: Quantity) -> date | None:
    """After "May 10 to 14", "until the 12th" is in May, whatever month it is now."""
    ordinal = quantity if quantity.kind == "ordinal" else quantity.number if quantity.kind == "date" else None
    if ordinal is None or ordinal.kind != "ordinal" or not doc.folded[ordinal.start].isdigit():
        return None
    after = term_list(doc.folded[quantity.end : quantity.end + _NEXT_WORD])[:1]
    if quantity.kind == "ordinal" and not group("fillers").issuperset(after):
        return None  # "the 12th floor"
    earlier = doc.previous
    for _ in range(_MESSAGES_BACK):
        if earlier is None:
            break
        dates = earlier.quantities if earlier.role in ("user", "assistant") else ()
        if named := next((each for each in reversed(dates) if each.kind == "date" and not each.number), None):
            last: date = named.values[0]
            day = int(ordinal.values[0])
            return last.replace(day=day) if 1 <= day <= monthrange(last.year, last.month)[1] else None
        earlier = earlier.previous
    return None
