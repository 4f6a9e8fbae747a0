"""Dates and numbers, each tied to the fact that the words around it name."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from askgate.modules.facts.grammar import Claim, fact_pattern, is_denied, masked, named_in, parts
from askgate.modules.facts.lexicon import FactTopic, Lexicon
from askgate.text.doc import Doc, Span
from askgate.text.quantities import Quantity, convert, dimension, find_quantities
from askgate.text.quantities.calendar import moved
from askgate.text.terms import count_words, is_unspaced, terms

_KEY_WEIGHT = 2
_REACH = 60  # characters around a figure that may qualify it
_BARE_WORDS = 2  # at most this many words beside a figure that only answers or corrects


def read_figures(lexicon: Lexicon, doc: Doc, span: Span, at_issue: Collection[str] = ()) -> Iterator[Claim]:
    """The claims of one statement. A figure with no words of its own goes to the fact `at_issue` that it fits."""
    if not any(lexicon.figures.values()):
        return
    folded = doc.folded
    found = [each for each in doc.quantities_in(*span) if each.kind in lexicon.figures]
    if all(quantity.kind != "number" for quantity in found):
        yield from _zero_counts(lexicon, doc, span)
    for index, quantity in enumerate(found):
        left = found[index - 1].end if index else span[0]
        right = found[index + 1].start if index + 1 < len(found) else span[1]
        before, after = folded[left : quantity.start], folded[quantity.end : right]
        if fact_pattern("bounds").search(before):
            continue
        figure = folded[quantity.start : quantity.end]
        topics = [topic for topic in lexicon.figures[quantity.kind] if _fits(topic, quantity)]
        if quantity.unit and dimension(quantity.unit) == "money":
            topics = [topic for topic in topics if topic.is_money] or topics
        # Words between two figures belong to the later in "paid 40 on Monday", to the earlier in unspaced text.
        own_before = "" if index and is_unspaced(before) and len(before) > 1 else before
        own_after = "" if index + 1 < len(found) and not (is_unspaced(after) and len(after) > 1) else after
        counted = "".join(after.split()[:1]) if quantity.kind == "number" and not quantity.unit else ""
        topic = _named(topics, quantity, "", "", counted) or _named(topics, quantity, own_before, figure, own_after)
        if topic is None and all(each.kind != quantity.kind for each in found if each is not quantity):
            topic = _named(topics, quantity, folded[span[0] : quantity.start], figure, folded[quantity.end : span[1]])
        if (
            topic is None
            and count_words(f"{before} {after}") <= _BARE_WORDS
            and not named_in("events", f"{before} {after}")
        ):
            waiting = [topic for topic in topics if topic.spec.name in at_issue]
            topic = waiting[0] if len(waiting) == 1 else _named(topics, quantity, _lead_in(doc, span), "", "")
        if topic is not None:
            denied = is_denied(masked(doc, (left, quantity.end)), len(before), len(before) + len(figure))
            for value in readings(topic, doc, quantity):
                yield Claim(topic.spec.name, value, doc, quantity.start, quantity.end, denied)


def readings(topic: FactTopic, doc: Doc, quantity: Quantity) -> list[Any]:
    """What the quantity makes the fact: one value, none if it cannot be one, or several that are rivals."""
    if quantity.kind != topic.spec.type or not _fits(topic, quantity) or _is_of_another(topic, doc, quantity):
        return []
    if quantity.kind == "number":
        amount = _amount(topic, quantity)
        return [] if amount is None else [int(amount) if amount == amount.to_integral_value() else float(amount)]
    clause, today = doc.folded[slice(*doc.clause(quantity.start, quantity.end))], doc.today
    days: list[date] = list(quantity.values)
    is_ahead = fact_pattern("tells_future").search(clause)
    if not is_ahead and (topic.is_past or fact_pattern("tells_past").search(clause)):
        days = [_looking_back(day, doc, quantity) for day in days]
        days = [day for day in days if day <= today] or days
    elif not is_ahead and quantity.yearless:
        days.sort(key=lambda day: abs(day - today))
    by_day_of_year = {(day.month, day.day): day for day in reversed(days)}
    return sorted(by_day_of_year.values()) if quantity.ambiguous else days[:1]


def _is_of_another(topic: FactTopic, doc: Doc, quantity: Quantity) -> bool:
    """Whether the figure is for another period than the fact, or dates what is wanted in exchange."""
    start, end = doc.clause(quantity.start, quantity.end)
    start, end = max(start, quantity.start - _REACH), min(end, quantity.end + _REACH)
    if quantity.kind == "date":
        wanted = fact_pattern("replacement").search(doc.folded, start, end)
        return wanted is not None and wanted.end() <= quantity.start and not topic.is_replacement
    if not topic.periods:
        return False
    left, right = next((part for part in parts(doc, start, end) if part[1] > quantity.start), (start, end))
    said = named_in("periods", doc.folded[left:right])
    return bool(said) and said.isdisjoint(topic.periods)


def _zero_counts(lexicon: Lexicon, doc: Doc, span: Span) -> Iterator[Claim]:
    """The count that "I have never renewed it" gives."""
    counts = [topic for topic in lexicon.figures["number"] if topic.is_count]
    for none in fact_pattern("none").finditer(doc.folded, *span) if counts else ():
        word = "".join(doc.folded[none.end() : span[1]].split()[:1])
        counted = terms(word[:2] if is_unspaced(word) else word)
        named = [topic for topic in counts if topic.key_terms & counted]
        if len(named) == 1:
            yield Claim(named[0].spec.name, 0, doc, *span)


def _looking_back(day: date, doc: Doc, quantity: Quantity) -> date:
    """The last such day, where the words would also fit the next."""
    if day <= doc.today:
        return day
    if quantity.yearless:
        earlier = (moved(day, -count, "month" if quantity.number else "year") for count in range(1, 9))
        return next((each for each in earlier if each.day == day.day and each <= doc.today), day)
    # A bare weekday, unlike "tomorrow", names the same day when it is said on that day.
    again = find_quantities(doc.folded[quantity.start : quantity.end], day) if quantity.relative else []
    is_weekday = bool(again) and again[0].values[:2] == (day, day + timedelta(weeks=1))
    return day - timedelta(weeks=1) if is_weekday else day


def _amount(topic: FactTopic, quantity: Quantity) -> Decimal | None:
    amount: Decimal = quantity.values[0]
    return convert(amount, quantity.unit, topic.unit) if quantity.unit and topic.unit else amount


def _fits(topic: FactTopic, quantity: Quantity) -> bool:
    if quantity.kind != "number" or quantity.unit is None:
        return True
    if topic.unit:
        return dimension(topic.unit) == dimension(quantity.unit)
    return not topic.is_money or dimension(quantity.unit) == "money"


def _named(topics: list[FactTopic], quantity: Quantity, before: str, figure: str, after: str) -> FactTopic | None:
    """The one fact that these words fit best."""
    words = f"{before}{figure if quantity.kind == 'number' else ' '}{after}"
    nearby, events = terms(words), named_in("events", before) | named_in("events", after) | named_in("events", words)
    scores = {}
    for topic in topics:
        score = _KEY_WEIGHT * (len(topic.key_terms & nearby) + len(topic.events & events))
        # "I bought the goods on Monday" is not about their arrival, although it names the goods.
        if score or (quantity.kind == "number" and not events):
            score += len(topic.other_terms & nearby)
        if quantity.unit and (topic.is_money or (topic.unit == quantity.unit and (score or not events))):
            score += 1
        scores[topic] = score
    best = max(scores.values(), default=0)
    leaders = [topic for topic, score in scores.items() if score == best]
    return leaders[0] if best and len(leaders) == 1 else None


def _lead_in(doc: Doc, span: Span) -> str:
    """The sentence so far, for "It came last week, on the 12th", unless that has a figure of its own."""
    start = doc.sentence(*span)[0]
    has_figure = any(each.kind in ("date", "number") for each in doc.quantities_in(start, span[0]))
    return "" if has_figure else doc.folded[start : span[0]]
