"""Where the user gives the literal of a condition, and how they compare with it."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal

from askgate.evidence.programs.model import OPPOSITE, Ago, Operator, Term
from askgate.evidence.programs.tables import table
from askgate.evidence.programs.wording import phrases, written
from askgate.evidence.weighing.wishes import find_exact, find_worded, follows
from askgate.languages import pattern
from askgate.text.doc import Doc, Mention
from askgate.text.terms import spaced_words

_DAY = timedelta(days=1)
_ISO_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T](?:00:00(?::00)?|23:59:59)\S*)?")
_MEANINGS: dict[str, Operator] = {
    "lt": "lt",
    "le": "le",
    "gt": "gt",
    "ge": "ge",
    "ne": "ne",
    "older": "gt",
    "newer": "lt",
}
_LONGEST_AGE = 40_000  # days
_NEAR = 40  # characters


def comparing_phrases() -> list[str]:
    return [each for name in _MEANINGS for each in phrases("operators", name)]


def find_literal(doc: Doc, value: object) -> list[Mention]:
    quantities = [Mention(doc, each.start, each.end, quantity=each) for each in doc.quantities]
    if isinstance(value, Ago):
        single = (
            Mention(doc, *each.span(1)) for each in pattern("programs", "patterns", "one_span").finditer(doc.folded)
        )
        # Twelve months of 30 days are a year.
        return [each for each in (*quantities, *single) if (days := _ago(each)) and abs(days - value.days) <= days / 50]
    if isinstance(value, Decimal):
        return [each for each in quantities if each.quantity and value in each.quantity.values] or find_exact(
            doc, str(value)
        )
    if not isinstance(value, str):
        return []
    if day := _day(value):
        spans = ((each, _days_of(each)) for each in quantities)
        return [each for each, days in spans if days and day in (days[0] - _DAY, *days, days[1] + _DAY)]
    if value.startswith("@"):
        return find_exact(doc, value) or find_exact(doc, value[1:])
    return find_exact(doc, value) or find_worded(doc, value) or find_exact(doc, f"@{value}")


def is_compared_so(term: Term, value: object, mention: Mention, conditions: Sequence[Term], is_negated: bool) -> bool:
    """Whether the words around the mention ask for the term's operator."""
    said, folded = _said(mention), mention.doc.folded
    if isinstance(value, Ago):
        return term.operator in (
            ("gt", "ge") if said == "newer" or follows(mention, phrases("operators", "recent")) else ("lt", "le")
        )
    if isinstance(value, str) and (day := _day(value)) and mention.quantity:
        lead = spaced_words(folded[max(mention.doc.sentence(*mention.span)[0], mention.start - _NEAR) : mention.start])
        if said in ("ge", "gt") and not written("negations").isdisjoint(lead):
            said = OPPOSITE[_MEANINGS[said]]  # "not seen since May"
        if said == "eq" and term.operator not in ("eq", "ne"):
            ends = {each.operator for each in conditions}
            if ends.isdisjoint(("lt", "le")) or ends.isdisjoint(("gt", "ge")):
                return False  # a day or a month has two ends
        return _bounds_so(term, day, said, mention, is_negated)
    expected = _MEANINGS.get(said, "ne" if is_negated else "eq")
    return expected == ("eq" if term.operator == "like" else term.operator)


def _said(mention: Mention) -> str:
    folded = mention.doc.folded
    if cue := follows(mention, comparing_phrases()):
        return next(name for name in _MEANINGS if cue in phrases("operators", name))
    if pattern("programs", "patterns", "upper_end").search(folded[max(0, mention.start - _NEAR) : mention.start]):
        return "le"
    after = folded[mention.end : mention.end + _NEAR]
    return next((name for name in ("le", "ge") if pattern("programs", "patterns", f"{name}_after").match(after)), "eq")


def _bounds_so(term: Term, day: date, said: str, mention: Mention, is_negated: bool) -> bool:
    first, last = _days_of(mention) or (day, day)
    if _ago(mention) and said != "eq":
        said = "ge" if said in ("newer", "lt") else "lt"
    if term.operator in ("eq", "ne"):
        return said == "eq" and first == last == day and (term.operator == "ne") == is_negated
    if term.operator in ("gt", "ge"):
        lower = {"gt": last + _DAY, "newer": first, "ge": first, "eq": first}.get(said)
        return day == lower or (day + _DAY == lower and (term.operator == "gt" or term.column == "after"))
    upper = {"lt": first - _DAY, "older": first - _DAY, "le": last, "eq": last}.get(said)
    return (day - _DAY if term.operator == "lt" else day) == upper


def _ago(mention: Mention) -> float | None:
    """The days in a span of time that the user gave."""
    quantity, words = mention.quantity, mention.doc.folded[mention.start : mention.end + 8]
    count = (quantity.number or quantity).values[0] if quantity else Decimal(1)
    units = table("sql")["days"]
    unit = next((unit for unit in units if any(each in words for each in phrases("spans", unit))), None)
    return float(count) * units[unit] if unit and isinstance(count, Decimal) else None


def _days_of(mention: Mention) -> tuple[date, date] | None:
    """The first and last day that a mention covers."""
    if (quantity := mention.quantity) is None:
        return None
    value, today = quantity.values[0], mention.doc.today
    if quantity.kind in ("date", "period"):
        first, last = value if quantity.kind == "period" else (value, value)
        if not 2 < first.year <= last.year < 9999:
            return None
        if quantity.yearless and first > today:  # rows are from the past
            return _a_year_before(first), _a_year_before(last + _DAY) - _DAY
        return first, last
    if (ago := _ago(mention)) and 0 < ago < _LONGEST_AGE:
        return today - timedelta(days=ago), today - timedelta(days=ago)
    is_year = quantity.kind == "number" and not quantity.unit and 1900 < value < 2200
    return (date(int(value), 1, 1), date(int(value), 12, 31)) if is_year else None


def _a_year_before(day: date) -> date:
    return date(day.year - 1, day.month, 1) + _DAY * (day.day - 1)


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(match[1]) if (match := _ISO_DAY.fullmatch(text)) else None
    except ValueError:
        return None
    return day if day and 1 < day.year < 9999 else None
