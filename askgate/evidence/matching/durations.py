"""Dates and times that follow from others by a span, and the span between two of them."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.quantities import Quantity, convert, dimension, read_moment

# With more starts and spans, some pair of them would hit almost any day.
_MOST_OPERANDS = 8
_MOST_QUANTITIES = 20  # in one message
_RECENT_MESSAGES = 6
_RECENT_RESULTS = 4
_MINUTES_PER_DAY = 24 * 60
_MOST_MINUTES = 5_000_000  # about ten years


def shifted(call: Call, target: Target) -> Mention | None:
    """The span by which the value lies from a date or time that was given."""
    durations = list(_durations(call, target))[:_MOST_OPERANDS]
    starts = _moments(call, target, target.shape) if durations else []
    for length, mention in durations:
        tags = mention.doc.tags_in(*mention.doc.clause(mention.start, mention.end))
        moves = not tags.isdisjoint(("shift", "below", "above", "at_most", "at_least"))
        backwards = not tags.isdisjoint(("earliest", "below", "at_most", "backwards"))
        if not moves and target.topic.role != "to":
            continue
        steps = [-length if backwards else length]
        if not moves and mention.quantity and mention.quantity.unit in ("day", "week"):
            steps.append(length - timedelta(days=1))  # "three days from Monday" may count Monday
        bases = starts or ([call.conversation.today] if target.shape == "date" and not moves else [])
        if any(_add(start, step) == target.value for start in bases for step in steps if step):
            return mention
    return None


def span_between(call: Call, target: Target) -> Mention | None:
    """The nights between two dates, or the minutes between two times."""
    unit = target.topic.unit
    if not unit or dimension(unit) != "duration":
        return None
    for doc in reversed(call.conversation.user[-_RECENT_MESSAGES:]):
        for first, second in zip(doc.quantities[:_MOST_QUANTITIES], doc.quantities[1:], strict=False):
            minutes = _minutes_between(first, second)
            if minutes and convert(minutes, "minute", unit) == target.value:
                return Mention(doc, first.start, second.end, target.value)
    return None


def _durations(call: Call, target: Target) -> Iterator[tuple[timedelta, Mention]]:
    for doc in reversed(call.conversation.user[-_RECENT_MESSAGES:]):
        for quantity in doc.quantities[-_MOST_QUANTITIES:]:
            mention = Mention(doc, quantity.start, quantity.end, quantity=quantity)
            if quantity.kind == "number" and quantity.unit and stance(target, mention) != "negated":
                minutes = convert(quantity.values[0], quantity.unit, "minute")
                if (
                    minutes is not None
                    and 0 < minutes < _MOST_MINUTES
                    and (minutes >= _MINUTES_PER_DAY) == (target.shape == "date")
                ):
                    yield timedelta(minutes=float(minutes)), mention


def _moments(call: Call, target: Target, kind: str) -> list[date | time]:
    """The dates or times that a span may start from."""
    found = [
        value
        for doc in call.conversation.user[-_RECENT_MESSAGES:]
        for quantity in doc.quantities[-_MOST_QUANTITIES:]
        if quantity.kind == kind
        for value in quantity.values
    ]
    for result in call.conversation.results[-_RECENT_RESULTS:]:
        moments = (
            read_moment(leaf.value)
            for leaf in call.leaves(result)
            if isinstance(leaf.value, str) and leaf.value[:1].isdigit()
        )
        found += [part for moment in islice(filter(None, moments), _MOST_OPERANDS) if (part := moment[kind == "time"])]
    return found


def _add(start: date | time, step: timedelta) -> date | time | None:
    try:
        return start + step if isinstance(start, date) else (datetime.combine(date(2000, 1, 2), start) + step).time()
    except OverflowError:
        return None


def _minutes_between(first: Quantity, second: Quantity) -> Decimal | None:
    start, end = first.values[0], second.values[0]
    if first.kind == second.kind == "date":
        return Decimal((end - start).days * _MINUTES_PER_DAY)
    if first.kind == second.kind == "time":
        return Decimal(((end.hour - start.hour) * 60 + end.minute - start.minute) % _MINUTES_PER_DAY)
    return None
