"""The times of day in a message, with the bare figures that are times to a field that takes one: "2 to 4", "10 ET"."""

import re
from collections.abc import Iterator
from datetime import time
from itertools import pairwise

from askgate.text.doc import Doc
from askgate.text.quantities import Quantity
from askgate.text.quantities.grammar import shared_pattern
from askgate.text.terms import terms
from askgate.text.zones import named_zones, words

_FIRST_WAKING_HOUR = 7
_FOUR_FIGURES = re.compile(r"([01]\d|2[0-3])([0-5]\d)")
_LEAD = 20  # characters


def clocks_in(doc: Doc) -> list[Quantity]:
    found: list[Quantity] | None = doc.memo.get("clocks")
    if found is None:
        figures = {each.start: each for each in (*_bare_hours(doc), *_without_colon(doc))}
        plain = [each for each in doc.quantities if each.kind == "time"]
        found = doc.memo["clocks"] = sorted([*plain, *figures.values()], key=lambda each: each.start)
    return found


def _bare_hours(doc: Doc) -> Iterator[Quantity]:
    if not any(map(_may_be_hour, doc.quantities)):
        return
    zoned = {each.start - gap for each in named_zones(doc) for gap in (0, 1)}
    yield from (_as_time(each) for each in doc.quantities if each.end in zoned and _may_be_hour(each))
    yield from (_as_time(each) for each in doc.quantities if _may_be_hour(each) and _replaces_a_time(doc, each))
    for first, second in pairwise(doc.quantities):
        if not all(each.kind == "time" or _may_be_hour(each) for each in (first, second)):
            continue
        is_closed = second.kind == "time" or second.end in zoned
        if shared_pattern("hour_link").fullmatch(doc.folded, first.end, second.start) and (
            is_closed or shared_pattern("phrase_end").match(doc.folded, second.end)
        ):
            yield from (_as_time(each) for each in (first, second) if each.kind != "time")


def _without_colon(doc: Doc) -> Iterator[Quantity]:
    """ "At 1430", but not "at 1430 Main Street"."""
    for each in doc.quantities:
        clock = _FOUR_FIGURES.fullmatch(doc.folded, each.start, each.end) if each.kind == "number" else None
        is_led = clock and words("at_hour").search(doc.folded, max(0, each.start - _LEAD), each.start)
        if clock and is_led and shared_pattern("phrase_end").match(doc.folded, each.end):
            yield Quantity("time", each.start, each.end, (time(int(clock[1]), int(clock[2])),), number=each)


def _replaces_a_time(doc: Doc, figure: Quantity) -> bool:
    """ "Make it 4", just after a message whose only figure of the kind was a time."""
    before, after = doc.previous, terms(doc.folded[figure.end : doc.clause(figure.start, figure.end)[1]])
    if before is None or not words("new_hour").search(doc.folded, max(0, figure.start - _LEAD), figure.start):
        return False
    kinds = {each.kind for each in before.quantities}
    return before.role != "tool" and "time" in kinds and "number" not in kinds and after <= doc.cue_terms


def _may_be_hour(quantity: Quantity) -> bool:
    return quantity.kind == "number" and not quantity.unit and quantity.values[0] in range(1, 24)


def _as_time(number: Quantity) -> Quantity:
    hour = int(number.values[0])
    hours = (hour,) if hour >= 12 else (hour, hour + 12) if hour >= _FIRST_WAKING_HOUR else (hour + 12,)
    return Quantity("time", number.start, number.end, tuple(map(time, hours)), number=number)
