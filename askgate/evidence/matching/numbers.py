"""Which numbers, dates and times in a text could be a field's value, and as what."""

import re
from calendar import monthrange
from datetime import date
from decimal import Decimal
from typing import Any

from askgate.evidence.matching.target import Target
from askgate.text.doc import Doc
from askgate.text.patterns import COUNTED
from askgate.text.quantities import Quantity, convert, dimension
from askgate.text.quantities.moments import UNSAID_YEAR
from askgate.text.terms import group, term_list, unpack_name

_PADDED = re.compile(r"0\d")
_GLUED = re.compile(r"\d+[a-z]")
_USUAL_UNITS = {"duration": ("second", "minute", "hour", "day", "month")}
_MESSAGES_BACK = 4
_LONGEST_LABEL = 12  # characters


def read_quantities(target: Target, doc: Doc) -> list[tuple[Quantity, tuple[Any, ...]]]:
    """Each quantity that could fill the field, with its readings."""
    if not doc.quantities:
        return []
    if (found := doc.readings.get(target.sort)) is None:
        found = [(each, values) for each in doc.quantities if (values := readings(target, doc, each))]
        doc.readings[target.sort] = found
    return found


def readings(target: Target, doc: Doc, quantity: Quantity) -> tuple[Any, ...]:
    """What `quantity` would mean in this field, likeliest first; nothing where it is another sort of thing."""
    if target.shape == "number":
        if _is_part_of_a_code(target, doc, quantity):
            return ()
        if quantity.kind == "number":
            return _as_number(target, doc, quantity)
        return _as_part(target, doc, quantity)
    if target.shape == "date" and (day := _in_month_under_discussion(doc, quantity)):
        return (day, *(quantity.values if quantity.kind == "date" else ()))
    if quantity.kind == target.shape:
        return quantity.values
    if quantity.kind == "period" and target.shape == "date" and target.topic.role:
        return tuple(period[target.topic.role == "to"] for period in quantity.values)
    return ()


def _is_part_of_a_code(target: Target, doc: Doc, quantity: Quantity) -> bool:
    """Letters after digits may be a unit that is not known, but 234 is not the identifier 234Axyz, nor an amount."""
    if quantity.kind != "number":
        return False
    if "identifier" in target.topic.named:
        return _GLUED.match(doc.folded, quantity.start) is not None
    return target.topic.dimension == "money" and doc.folded[quantity.end : quantity.end + 1].islower()


def _in_month_under_discussion(doc: Doc, quantity: Quantity) -> date | None:
    """After "May 10 to 14", "until the 12th" is in May, whatever month it is now."""
    ordinal = quantity if quantity.kind == "ordinal" else quantity.number if quantity.kind == "date" else None
    if ordinal is None or ordinal.kind != "ordinal" or not doc.folded[ordinal.start].isdigit():
        return None
    after = term_list(doc.folded[quantity.end : quantity.end + _LONGEST_LABEL])[:1]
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


def agrees(target: Target, quantity: Quantity, options: tuple[Any, ...], dated: bool) -> bool:
    value = target.value
    if value in options or (target.also and any(other in options for other in target.also)):
        return True
    # Where nobody has said what year it is, the clock's guess is no better than the agent's.
    if isinstance(value, date) and (value.year == UNSAID_YEAR or (quantity.yearless and not dated)):
        return any((option.month, option.day) == (value.month, value.day) for option in options)
    return False


def _as_number(target: Target, doc: Doc, quantity: Quantity) -> tuple[Decimal, ...]:
    topic, unit = target.topic, quantity.unit
    amount: Decimal = quantity.values[0]
    if topic.unit and topic.unit != unit and convert(Decimal(1), "", topic.unit):
        return (*filter(None, [convert(amount, unit or "", topic.unit)]), *([] if unit else [amount]))
    if isinstance(target.raw, str) and _PADDED.match(doc.folded, quantity.start):
        return ()  # as text, 004719 is not 4719
    if unit is None:
        if topic.dimension == "money" and _is_no_amount(target, doc, quantity):
            return ()
        return (amount * 100, amount) if topic.unit == "cent" else quantity.values
    measures = dimension(unit)
    if measures == "ratio":
        # 八折 is 80 percent to pay and 20 percent off.
        amount = quantity.values[-1] if topic.terms & group("reduction") else amount
        return () if topic.dimension == "money" else (amount, amount / 100)
    if topic.unit and topic.dimension == measures:
        converted = convert(amount, unit, topic.unit)
        return () if converted is None else (converted,)
    counts_things = "count" in topic.named and measures in ("money", "duration")
    # An "amount" of no stated unit need not be money, where nothing is being paid.
    other_measure = topic.dimension not in (None, measures) and (topic.unit or target.act.changes_things)
    if (other_measure or counts_things or "identifier" in topic.named) and not (
        topic.terms.intersection(term_list(doc.folded[quantity.start : quantity.end]))
    ):
        return ()
    others = (convert(amount, unit, usual) for usual in _USUAL_UNITS.get(measures, ()))
    return (amount, *filter(None, others))


def _is_no_amount(target: Target, doc: Doc, quantity: Quantity) -> bool:
    """The numbers of "3 boxes" and "invoice 4471" are no money."""
    if COUNTED.match(doc.folded, quantity.end):
        return True
    before = doc.folded[max(0, quantity.start - _LONGEST_LABEL) : quantity.start].rstrip()
    if before.endswith("#"):
        return True
    label = term_list(before[-2:] if not before[-1:].isascii() else before.rpartition(" ")[2])
    return before[-1:].isalpha() and any(term in group("numbered") - target.topic.terms for term in label)


def _as_part(target: Target, doc: Doc, quantity: Quantity) -> tuple[Decimal, ...]:
    """A rank, or the part of a date or time that a field is named for."""
    first = quantity.values[0][0] if quantity.kind == "period" else quantity.values[0]
    number = quantity.number
    is_no_hour = quantity.kind == "time" and target.topic.name_terms.isdisjoint(group("hour"))
    if number and number.kind == "number" and (number.unit or is_no_hour):
        return _as_number(target, doc, number)
    if quantity.kind == "ordinal":
        return () if target.topic.dimension not in (None, "ratio") or "count" in target.topic.named else quantity.values
    if COUNTED.search(f" {unpack_name(target.field.name)}"):  # "days" is a count, "day" part of a date
        return ()
    for part in ("hour", "minute") if quantity.kind == "time" else ("year", "month", "day"):
        if target.topic.head in group(part):
            if quantity.kind == "period" and part == "day":
                continue
            return (Decimal(getattr(first, part)),)
    return ()
