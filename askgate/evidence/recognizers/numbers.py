"""Numbers and amounts, in the unit that the field takes."""

import re
from collections.abc import Hashable
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import Any

from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.recognizers.dictation import spoken_codes
from askgate.evidence.recognizers.money import in_minor_units, with_spoken_prices
from askgate.evidence.recognizers.spelling import find_explained
from askgate.languages import pattern
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import COUNTED, find_whole
from askgate.text.quantities import Quantity, convert, dimension
from askgate.text.quantities.grammar import meanings
from askgate.text.quantities.units import may_mean
from askgate.text.terms import group, spaced_words, term_list, terms, unpack_name

NUMERAL = re.compile(r"-?(?:0|[1-9]\d{0,6})(?:\.\d+)?")

_PADDED = re.compile(r"0\d")
_DECIMAL_COMMA = re.compile(r"-?(?:\d{1,3}(?:[.\s]\d{3}){1,4}|\d{1,12}),\d\d")
_TO_DECIMAL_POINT = str.maketrans(",", ".", ". \u00a0\u202f")
_GLUED = re.compile(r"\d+[a-z]")
_CURRENCY_AFTER = pattern("language", "currency_after", within="%s$")
_USUAL_UNITS = {"duration": ("second", "minute", "hour", "day", "month")}
_MOST_DIGITS = 30  # of a number that sums are done with
_WORD = 20  # characters, enough for the word before or after a number


class Numbers(Recognizer):
    type = family = "number"

    def read(self, argument: Argument) -> Decimal | None:
        if isinstance(argument.raw, int | float):
            return Decimal(str(argument.raw))
        is_numeral = NUMERAL.fullmatch(argument.text) and argument.spec.head not in group("names")
        return Decimal(argument.text) if is_numeral else None

    def is_exact(self, argument: Argument) -> bool:
        return True

    def shape(self, argument: Argument) -> Hashable:
        return isinstance(argument.raw, str), _fewest_digits(argument), argument.currency, argument.field.type

    def key(self, argument: Argument, cell: Any) -> Hashable:
        return as_number(cell)

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        fewest = _fewest_digits(argument)
        found = ((each, values) for each, values in _read_all(argument, doc) if each.end - each.start >= fewest)
        return [Mention(doc, each.start, each.end, values[0], each) for each, values in found]

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        value, spec = argument.value, argument.spec
        found = [
            Mention(doc, quantity.start, quantity.end, value, quantity)
            for quantity, values in _read_all(argument, doc)
            if value in values or (argument.also and any(other in values for other in argument.also))
        ]
        if not found and ("identifier" in spec.sorts or (isinstance(argument.raw, str) and not spec.sorts)):
            spans = find_whole(doc.folded, argument.text, code=True)
            found = [Mention(doc, *span, value) for span in spans if not doc.quantities_in(*span)]
        return found or find_explained(argument, doc) or (_find_one(argument, doc) if value == 1 else [])


def as_number(value: Any) -> Decimal | None:
    """A number, also where it is written as text, with a currency sign or with thousands."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    text = str(value).strip().strip("$€£¥ \u00a0")
    if "," in text:
        text = text.translate(_TO_DECIMAL_POINT) if _DECIMAL_COMMA.fullmatch(text) else text.replace(",", "")
    if not text.isascii():
        text = _CURRENCY_AFTER.sub("", text)
    if len(text) > _MOST_DIGITS or not text.lstrip("-")[:1].isdigit():
        return None
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if abs(number.adjusted()) <= _MOST_DIGITS else None


def readings(argument: Argument, doc: Doc, quantity: Quantity) -> tuple[Decimal, ...]:
    """What `quantity` would mean in this field, likeliest first; nothing where it is another sort of thing."""
    if quantity.kind != "number":
        return _as_part(argument, doc, quantity)
    # Letters after digits may be a unit that is not known, but 234 is not the identifier 234Axyz, nor an amount.
    if "identifier" in argument.spec.named and _GLUED.match(doc.folded, quantity.start):
        return ()
    if argument.spec.dimension == "money" and doc.folded[quantity.end : quantity.end + 1].islower():
        return ()
    if quantity.ambiguous:
        each = (replace(quantity, values=(value,)) for value in quantity.values)
        return tuple(value for reading in each for value in _in_unit(argument, doc, reading))
    return _in_unit(argument, doc, quantity)


def _fewest_digits(argument: Argument) -> int:
    """A count is no rival for an order's number."""
    return len(argument.text) - 2 if "identifier" in argument.spec.named else 0


def _read_all(argument: Argument, doc: Doc) -> list[tuple[Quantity, tuple[Decimal, ...]]]:
    if not doc.quantities:
        return []
    found: list[tuple[Quantity, tuple[Decimal, ...]]] | None = doc.memo.get(key := ("readings", argument.sort))
    if found is None:
        quantities = with_spoken_prices(doc) if argument.spec.dimension == "money" else doc.quantities
        found = doc.memo[key] = [(each, values) for each in quantities if (values := readings(argument, doc, each))]
    return found


def _in_unit(argument: Argument, doc: Doc, quantity: Quantity) -> tuple[Decimal, ...]:
    spec, unit = argument.spec, quantity.unit
    amount: Decimal = quantity.values[0]
    if spec.unit and spec.unit != unit and convert(Decimal(1), "", spec.unit):
        return (*filter(None, [convert(amount, unit or "", spec.unit)]), *([] if unit else [amount]))
    if isinstance(argument.raw, str) and _is_padded(doc, quantity):
        return ()  # as text, 004719 is not 4719
    if spec.dimension == "money":
        if unit is None and _is_no_amount(argument, doc, quantity):
            return ()
        if unit is None and not quantity.ambiguous and len(quantity.values) > 1 and min(quantity.values) > 0:
            amount = max(quantity.values)  # 1.2m of money is no length
            quantity = replace(quantity, values=(amount,))
        if minor := in_minor_units(argument, doc, amount, unit):
            return minor
        if unit and spec.unit and may_mean(unit, spec.unit):
            return (amount,)
    if unit is None:
        return quantity.values
    measures = dimension(unit)
    if measures == "ratio":
        # 八折 is 80 percent to pay and 20 percent off.
        amount = quantity.values[-1] if spec.terms & group("reduction") else amount
        return () if spec.dimension == "money" else (amount, amount / 100)
    if spec.unit and spec.dimension == measures:
        converted = convert(amount, unit, spec.unit)
        return () if converted is None else (converted,)
    counts_things = "count" in spec.named and measures in ("money", "duration")
    # An "amount" of no stated unit need not be money, where nothing is being paid.
    other_measure = spec.dimension not in (None, measures) and (spec.unit or argument.tool.changes_things)
    names_the_field = not spec.terms.isdisjoint(term_list(doc.folded[quantity.start : quantity.end]))
    if (other_measure or counts_things or "identifier" in spec.named) and not names_the_field:
        return ()
    others = (convert(amount, unit, usual) for usual in _USUAL_UNITS.get(measures, ()))
    return (amount, *filter(None, others))


def _is_padded(doc: Doc, quantity: Quantity) -> bool:
    if doc.folded[quantity.start].isdigit():
        return bool(_PADDED.match(doc.folded, quantity.start))
    return any(start <= quantity.start < end and _PADDED.match(run) for (start, end), run in spoken_codes(doc))


def _is_no_amount(argument: Argument, doc: Doc, quantity: Quantity) -> bool:
    """The numbers of "3 boxes" and "invoice 4471" are no money."""
    before = doc.folded[max(0, quantity.start - _WORD) : quantity.start].rstrip()
    if COUNTED.match(doc.folded, quantity.end) or before.endswith("#"):
        return True
    if doc.folded[quantity.start : quantity.end] in meanings("idiom"):
        return True  # "charged twice"
    label = term_list(before[-2:] if not before[-1:].isascii() else before.rpartition(" ")[2])
    return before[-1:].isalpha() and any(term in group("numbered") - argument.spec.terms for term in label)


def _as_part(argument: Argument, doc: Doc, quantity: Quantity) -> tuple[Decimal, ...]:
    """A rank, or the part of a date or time that a field is named for."""
    spec, number = argument.spec, quantity.number
    is_no_hour = quantity.kind == "time" and spec.name_terms.isdisjoint(group("hour"))
    if number and number.kind == "number" and (number.unit or is_no_hour):
        return _in_unit(argument, doc, number)
    if quantity.kind == "ordinal":
        return () if spec.dimension not in (None, "ratio") or "count" in spec.named else quantity.values
    if COUNTED.search(f" {unpack_name(argument.field.name)}"):  # "days" is a count, "day" part of a date
        return ()
    first = quantity.values[0][0] if quantity.kind == "period" else quantity.values[0]
    parts = {"time": ("hour", "minute"), "date": ("year", "month", "day"), "period": ("year", "month")}[quantity.kind]
    return tuple(Decimal(getattr(first, part)) for part in parts if spec.head in group(part))


def _find_one(argument: Argument, doc: Doc) -> list[Mention]:
    """The number one, as in "a ticket" and "just me"."""
    spec = argument.spec
    if spec.dimension or "identifier" in spec.named:
        return []
    counted, found = spec.name_terms, []
    for cue in doc.cues:
        noun = " ".join(spaced_words(doc.folded[cue.end : cue.end + _WORD])[:1]) if "article" in cue.tags else ""
        is_alone = "alone" in cue.tags and counted & group("person")
        if is_alone or ("single" in cue.tags and "count" in spec.sorts) or (noun and terms(noun) & counted):
            found.append(Mention(doc, cue.start, cue.end + len(noun) + bool(noun), Decimal(1), loose=True))
    return found
