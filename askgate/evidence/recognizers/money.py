"""Amounts of money: the call's currency, minor units, and prices as people say them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from askgate.evidence.argument import Argument
from askgate.text.doc import Doc
from askgate.text.quantities import Quantity
from askgate.text.quantities.grammar import shared_pattern
from askgate.text.quantities.units import is_currency, may_mean, minor_units
from askgate.text.terms import group

_CENTS = range(10, 100)


def share_currency(arguments: Sequence[Argument]) -> Argument | None:
    """Tells a call's amounts their currency, and gives the argument that names it. An exchange has two, so none."""
    naming = [each for each in arguments if "currency" in each.spec.named and each.family == "text"]
    code = str(naming[0].raw or naming[0].field.default).upper() if len(naming) == 1 else ""
    if not is_currency(code):
        return None
    for argument in arguments:
        if argument.spec.dimension == "money":
            argument.currency = code
    return naming[0]


def in_minor_units(argument: Argument, doc: Doc, amount: Decimal, unit: str | None) -> tuple[Decimal, ...] | None:
    """The readings of an amount in a field that counts cents or the like. None for any other field."""
    spec, currency = argument.spec, argument.currency
    if unit is not None and not is_currency(unit):
        return None
    # Beside a currency, a whole number can hold 12.50 in no other way.
    is_implied = currency and spec.unit is None and argument.field.type == "integer" and amount % 1
    if spec.unit != "cent" and not is_implied:
        return None
    scaled = amount * minor_units(currency if unit is None or may_mean(unit, currency or "") else unit)
    # People count in whole units. Others' figures, and an answer to "How many cents?", may be in cents already.
    talk = (doc, doc.previous) if doc.previous and doc.previous.role == "assistant" else (doc,)
    may_be_minor = unit is None and (doc.role != "user" or any(each.terms & group("minor_units") for each in talk))
    return (scaled, amount) if may_be_minor else (scaled,)


def with_spoken_prices(doc: Doc) -> Iterator[Quantity]:
    """The quantities, with "twelve fifty" as 12.50. "Two fifty" is as often 250, so it has both readings."""
    found, skip = doc.quantities, False
    for first, second in zip_longest(found, found[1:]):
        if skip:
            skip = False
        elif second and _is_price(doc, first, second):
            whole, cents, skip = first.values[0], second.values[0], True
            readings = (whole + cents / 100, whole * 100 + cents)
            is_open = whole < 10 and cents % 10 != 9
            values = readings if is_open else readings[:1]
            yield Quantity("number", first.start, second.end, values, ambiguous=is_open)
        elif _is_spoken(doc, first) and _is_in_halves(doc, first):
            yield Quantity("number", first.start, first.end, (first.values[0] / 100,))
        else:
            yield first


def _is_price(doc: Doc, first: Quantity, second: Quantity) -> bool:
    return (
        second.start - first.end == 1
        and doc.folded[first.end] in " -"
        and _is_spoken(doc, first)
        and _is_spoken(doc, second)
        and first.unit is None
        and second.unit is None
        and 1 <= first.values[0] < 100
        and second.values[0] in _CENTS
    )


def _is_spoken(doc: Doc, quantity: Quantity) -> bool:
    return quantity.kind == "number" and doc.folded[quantity.start].isalpha()


def _is_in_halves(doc: Doc, quantity: Quantity) -> bool:
    """As "nineteen ninety-nine" is, which the scanner took for a year."""
    return bool(shared_pattern("spoken_year").fullmatch(doc.folded, quantity.start, quantity.end))
