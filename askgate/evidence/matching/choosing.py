"""Which of several records or menu items the user's words single out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal

from askgate.text.doc import Doc
from askgate.text.patterns import in_any_language
from askgate.text.quantities import Quantity, dimension
from askgate.text.terms import count_words, group, terms

Pick = Literal["chosen", "one of many", "another", "unclear"]

_LETTER_PICK = re.compile(
    rf"^\W*([A-Fa-f])(?:\W*$|[,，)]| (?:{in_any_language('please')}))"
    r"|(?<![A-Za-z0-9'-])([B-F])(?![A-Za-z0-9'-])"
    rf"|(?i:{in_any_language('option')}) ([A-Fa-f])\b"
)
_PARTS_OF_DAY = {"morning": range(4, 12), "afternoon": range(12, 18), "evening": range(17, 24)}
_EXTREMES = {"cheapest": min, "dearest": max, "earliest": min, "latest": max, "least": min, "most": max}
_RULES_OUT = frozenset({"excludes", "prohibits", "lacks", "unwanted"})
_MOST_QUANTITIES = 200  # in one message
_OPENING = 80  # characters, as are the next three
_BOUND_REACH = 14
_OPTION_REACH = 8
_MEASURE_REACH = 20


@dataclass(slots=True)
class Item:
    """What there is to tell a record or a menu item by."""

    terms: set[str] = field(default_factory=set)
    figures: list[tuple[frozenset[str], Any]] = field(default_factory=list)  # a key's terms; a Decimal, date or time


@dataclass(slots=True)
class Choice:
    fitting: list[int]  # the items that fit what was said at least as well as the one asked about
    pick: Pick


def choose(items: Sequence[Item], index: int, said: Sequence[Doc], *, ordered: bool, removing: bool) -> Choice:
    """How the item at `index` stands among the others. `ordered`: the user has seen them, in this order."""
    shared = set.intersection(*(item.terms for item in items))
    traits: list[set[Any]] = [set() for _ in items]
    ruled_out: set[int] = set()
    for doc in said:
        fresh = [_traits(item, shared, doc, ruled_out, number, removing) for number, item in enumerate(items)]
        if ordered:
            for number in _ranks(doc, len(items)):
                fresh[number].add("rank")
        everyones = set.intersection(*fresh)
        fresh = [each - everyones for each in fresh]
        changed_mind = "corrects" in doc.tags and any(fresh)
        traits = fresh if changed_mind else [old | new for old, new in zip(traits, fresh, strict=True)]
    standing = [number for number in range(len(items)) if number not in ruled_out]
    fitting = [number for number in standing if traits[number] >= traits[index]]
    if index in ruled_out:
        return Choice(standing, "another")
    if better := [number for number in fitting if traits[number] > traits[index]]:
        best = _extreme(items, better, said) or better
        return Choice(best, "another")
    if len(fitting) > 1 and (best := _extreme(items, fitting, said)):
        if index not in best:
            return Choice(best, "another")
        fitting = best
    if len(fitting) == 1:
        return Choice(fitting, "chosen")
    return Choice(fitting, "one of many" if any("every" in doc.tags for doc in said) else "unclear")


def figures_of(quantity: Quantity) -> list[tuple[frozenset[str], Any]]:
    if quantity.kind in ("ordinal", "period"):
        return []
    sort = dimension(quantity.unit) if quantity.unit else ""
    return [(group(sort) if sort in ("money", "duration") else frozenset(), quantity.values[0])]


def _traits(item: Item, shared: set[str], doc: Doc, ruled_out: set[int], number: int, removing: bool) -> set[Any]:
    """What the passage says that is true of the item."""
    traits: set[Any] = set()
    for term in (item.terms & doc.terms) - shared:
        spans = doc.term_spans.get(term)
        if spans and _is_ruled_out(doc, *spans[-1], removing):
            ruled_out.add(number)
        else:
            traits.add(term)
    for quantity in doc.quantities[:_MOST_QUANTITIES] if item.figures else ():
        if _holds(item, doc, quantity):
            if _is_ruled_out(doc, quantity.start, quantity.end, removing):
                ruled_out.add(number)
            else:
                traits.add((doc.index, quantity.start))
    for part in doc.tags.intersection(_PARTS_OF_DAY):
        hour = next((figure.hour for _, figure in item.figures if isinstance(figure, time)), None)
        if hour in _PARTS_OF_DAY[part]:
            traits.add(part)
    return traits


def _is_ruled_out(doc: Doc, start: int, end: int, removing: bool) -> bool:
    left, right = doc.clause(start, end)
    before = (_RULES_OUT - {"unwanted"}) | {"keeps"} if removing else _RULES_OUT
    for cue in doc.cues_in(left, right):
        if cue.end <= start and cue.tags & before:
            reach = 0 if "lacks" in cue.tags and "prohibits" not in cue.tags else 2
            if count_words(doc.folded[cue.end : start]) <= reach:
                return True
        elif cue.start >= end and "kept" in cue.tags and count_words(doc.folded[end : cue.start]) <= 2:
            return True
    return False


def _holds(item: Item, doc: Doc, quantity: Quantity) -> bool:
    """Whether one of the item's figures is the quantity, lies in it, or is on the right side of it."""
    if quantity.kind == "ordinal":
        return False
    if quantity.kind == "period":
        first, last = quantity.values[0]
        days = [figure for _, figure in item.figures if isinstance(figure, date)]
        return any(first <= day <= last or (quantity.yearless and day.month == first.month) for day in days)
    alike = [(key, figure) for key, figure in item.figures if type(figure) is type(quantity.values[0])]
    bounds = doc.tags_in(max(0, quantity.start - _BOUND_REACH), quantity.start) | {
        {"at_most": "below", "at_least": "above"}.get(tag, "") for tag in doc.tags_in(quantity.end, quantity.end + 2)
    }
    if bounds.isdisjoint(("below", "above")):
        return any(figure in quantity.values for _, figure in alike)
    if quantity.kind == "number":
        about = terms(doc.folded[slice(*doc.clause(quantity.start, quantity.end))]).union(
            *(key for key, _ in figures_of(quantity))
        )
        alike = [pair for pair in alike if pair[0] & about] or alike[-1:]
    limit = quantity.values[0]
    return any(figure <= limit if "below" in bounds else figure >= limit for _, figure in alike[:1])


def _ranks(doc: Doc, count: int) -> list[int]:
    said = [q.number if q.number and q.number.kind == "ordinal" else q for q in doc.quantities]
    ranks = [int(q.values[0]) - 1 for q in said if q.kind == "ordinal" or _is_option_number(doc, q)]
    ranks += [0] * ("first" in doc.tags) + [count - 1] * ("last" in doc.tags)
    ranks += [count // 2] * ("middle" in doc.tags and count % 2 == 1)
    if letter := _LETTER_PICK.search(doc.text[:_OPENING]):
        ranks.append(ord(letter[letter.lastindex or 0].lower()) - ord("a"))
    return [rank for rank in ranks if 0 <= rank < count]


def _is_option_number(doc: Doc, quantity: Quantity) -> bool:
    if quantity.kind != "number" or quantity.unit:
        return False
    before = doc.folded[max(0, quantity.start - _OPTION_REACH) : quantity.start]
    return count_words(doc.folded[:_OPENING]) <= 2 or before.endswith("#") or bool(terms(before) & group("option"))


def _extreme(items: Sequence[Item], among: list[int], said: Sequence[Doc]) -> list[int]:
    """Those of `among` that are the cheapest, the latest or whatever the user last asked for."""
    for doc in reversed(said):
        for cue in reversed(doc.cues):
            for tag in _EXTREMES.keys() & cue.tags or ({"latest"} if "last" in cue.tags else ()):
                if doc.quantities_in(cue.start, cue.end):
                    continue
                about = terms(doc.folded[cue.start : cue.end + _MEASURE_REACH])
                measures = {number: _measure(items[number], tag, about) for number in among}
                if None not in measures.values() and len({type(each) for each in measures.values()}) == 1:
                    best = _EXTREMES[tag](measures.values())
                    return [number for number, measure in measures.items() if measure == best]
    return []


def _measure(item: Item, tag: str, about: set[str]) -> Any:
    if tag in ("earliest", "latest"):
        day = next((figure for _, figure in item.figures if isinstance(figure, date)), None)
        clock = next((figure for _, figure in item.figures if isinstance(figure, time)), None)
        return None if day is None and clock is None else datetime.combine(day or date.min, clock or time.min)
    numbers = [
        (key, figure) for key, figure in item.figures if isinstance(figure, Decimal) and not key & group("identifier")
    ]
    if tag in ("cheapest", "dearest"):
        preferred = [group("money")]
    else:
        preferred = [frozenset(about), *([group("duration")] if about & group("speed") else [])]
    for wanted in preferred:
        if matching := [figure for key, figure in numbers if key & wanted]:
            return matching[0]
    return numbers[0][1] if len(numbers) == 1 else None
