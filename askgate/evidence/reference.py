"""Which of several things a message refers to: by their traits, by rank, or by their place in what was shown.

The things are numbered, and a set of them is a bit mask.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from askgate.evidence.budget import WorkBudget
from askgate.languages import pattern
from askgate.text.cues import Cue
from askgate.text.doc import Doc, Span
from askgate.text.lazy import lazy
from askgate.text.quantities import Quantity, dimension
from askgate.text.terms import group, is_unspaced, listed, term_list, terms

# How much one trait tells.
IDENTIFYING = 2.0  # an identifier or an exact price
TELLING = 1.0  # a name, a day, a short field
CLEAR = 0.6  # the least that describes a thing: a word of a longer field
SLIGHT = 0.4  # a small number, a word of a long text, a trait of the parent

_LETTER_PICK = re.compile(
    rf"^\W*([A-Fa-f])(?:\W*$|[,，)]| (?:{pattern('language', 'please').pattern}))"
    rf"|(?i:{pattern('language', 'option').pattern}) ([A-Fa-f])\b"
)
_LIST_NUMBER = re.compile(r"(?:^|\n)\W*$")
_PARTS_OF_DAY = {"morning": range(4, 12), "afternoon": range(12, 18), "evening": range(17, 24)}
_EXTREMES = {"cheapest": min, "dearest": max, "earliest": min, "latest": max, "least": min, "most": max}
_SCALES = ("money", "duration_scale", "distance_scale", "weight_scale", "rating_scale", "warmth_scale")
_NEARBY = 20  # characters

Index = Mapping[Hashable, tuple[int, float]]  # for each trait, the things that have it and what it tells


@dataclass(slots=True)
class Thing:
    """What there is to tell a record or a menu's item by."""

    traits: dict[Hashable, float] = field(default_factory=dict)  # terms, Decimals, dates and times, with their weights
    figures: list[tuple[frozenset[str], Any]] = field(default_factory=list)  # each with the terms of its key

    def add(self, trait: Hashable, weight: float) -> None:
        if weight > self.traits.get(trait, 0):
            self.traits[trait] = weight

    def add_words(self, folded: str, weight: float) -> None:
        for term in term_list(folded):
            if term.isascii() and term.isdigit() and len(term) < 4:
                self.add(Decimal(term), min(weight, SLIGHT))
            else:
                is_code = len(term) >= 4 and term.isascii() and not term.isalpha()
                self.add(term, weight * IDENTIFYING if is_code else weight)

    def add_figure(self, key: frozenset[str], figure: Decimal | date | time, weight: float) -> None:
        self.figures.append((key, figure))
        if isinstance(figure, Decimal):
            digits = len(figure.normalize().as_tuple().digits)
            self.add(figure, weight * (IDENTIFYING if digits > 3 else TELLING if figure > 20 or digits > 2 else SLIGHT))
        else:
            self.add(figure, weight)
        if isinstance(figure, date):
            self.add(("day", figure.day), weight * 0.8)
            self.add(("weekday", figure.weekday()), weight * 0.8)

    def add_span(self, doc: Doc, start: int, end: int, weight: float) -> None:
        """What a stretch of a message says of the thing."""
        self.add_words(doc.folded[start:end], weight)
        for quantity in doc.quantities_in(start, end):
            if quantity.kind in ("number", "date", "time") and not _numbers_a_list(doc, quantity):
                measures = dimension(quantity.unit) if quantity.unit else ""
                key = group(measures) if measures in ("money", "duration") else frozenset()
                self.add_figure(key, quantity.values[0], weight)


@dataclass(slots=True)
class Referent:
    """The things that one description in a message fits best."""

    mask: int
    strength: float
    start: int
    end: int
    last: int = 0  # where the message last speaks of them


class _Hit(NamedTuple):
    start: int
    end: int
    mask: int
    weight: float
    trait: Hashable


class Pool:
    """Things that could be mistaken for one another."""

    def __init__(self, things: Sequence[Thing], ignored: frozenset[str], budget: WorkBudget) -> None:
        self.things = things
        self.everything = (1 << len(things)) - 1
        self._budget = budget
        self._ignored = ignored
        self._index = self.index_of(dict(enumerate(things)))

    @lazy
    def in_order(self) -> list[int]:
        return [1 << number for number in range(len(self.things))]

    def index_of(self, things: Mapping[int, Thing]) -> dict[Hashable, tuple[int, float]]:
        """For each trait, the things that have it, and what it tells."""
        index: dict[Hashable, tuple[int, float]] = {}
        for number, thing in things.items():
            self._budget.spend(1 + len(thing.traits) // 8)
            for trait, weight in thing.traits.items():
                mask, known = index.get(trait, (0, 0.0))
                index[trait] = (mask | 1 << number, max(known, weight))
        return index

    def referents(
        self,
        doc: Doc,
        is_ruled_out: Callable[[int, int], bool | None],
        learnt: Index | None = None,
    ) -> tuple[list[Referent], int]:
        """What the message describes, in its order, and what it rules out. None from `is_ruled_out` skips a span."""
        by_phrase: defaultdict[Span, list[_Hit]] = defaultdict(list)
        denied: defaultdict[Span, list[_Hit]] = defaultdict(list)
        for hit in self._hits(doc, learnt or {}):
            self._budget.spend(2)
            if (verdict := is_ruled_out(hit.start, hit.end)) is not None:
                is_a_name = hit.weight >= IDENTIFYING and hit.mask.bit_count() == 1
                (denied if verdict else by_phrase)[hit[:2] if is_a_name else _phrase(doc, hit)].append(hit)
        merged: list[Referent] = []
        claimed = 0
        # The clearest descriptions come first, and vaguer ones that fit them are about the same things.
        for each in sorted(map(self._best, by_phrase.values()), key=lambda r: (r.mask.bit_count(), -r.strength)):
            if each.mask & claimed:
                self._budget.spend(len(merged) // 8)
                for known in (other for other in merged if other.mask & each.mask):
                    known.last = max(known.last, each.last) if each.mask == known.mask else known.last
                    known.mask &= each.mask
                    known.strength = max(known.strength, each.strength) + min(known.strength, each.strength) / 4
            else:
                merged.append(each)
            claimed |= each.mask if merged[-1] is each else 0
        enough = min(TELLING, max((each.strength for each in merged), default=0) * 0.6)
        ruled_out = union(each.mask for each in map(self._best, denied.values()) if each.strength > SLIGHT)
        return sorted((each for each in merged if each.strength >= enough), key=lambda each: each.start), ruled_out

    def by_rank(self, doc: Doc, shown: Sequence[int], nouns: frozenset[str]) -> Iterator[Referent]:
        """The things that the message picks by their place among those `shown`."""
        for start, end, rank in _ranks(doc, len(shown), nouns | (doc.terms & self._index.keys())):
            if 0 <= rank < len(shown):
                yield Referent(shown[rank], IDENTIFYING, start, end)

    def extreme(self, doc: Doc, cue: Cue, among: int) -> int:
        """Those of `among` that are the cheapest, the latest or whatever the cue asks for; none if that is unknown."""
        tag = next(iter(_EXTREMES.keys() & cue.tags), "latest")
        start, end = doc.phrase(cue.start, cue.end)
        about = terms(doc.folded[max(start, cue.start - _NEARBY) : min(end, cue.end + _NEARBY)])
        self._budget.spend(among.bit_count())
        measures = {number: _measure(self.things[number], tag, about) for number in members(among)}
        if "next" in cue.tags:
            measures = {n: each for n, each in measures.items() if not each or not date.min < each.date() < doc.today}
        if None in measures.values() or len(set(map(type, measures.values()))) != 1:
            return 0
        best = _EXTREMES[tag](measures.values())
        return union(1 << number for number, measure in measures.items() if measure == best)

    def _hits(self, doc: Doc, learnt: Index) -> Iterator[_Hit]:
        index = {**learnt, **self._index} if learnt else self._index
        self._budget.spend(1 + len(doc.text) // 50 + len(index) * bool(learnt) // 50)
        for term in sorted((doc.terms & index.keys()) - self._ignored, key=str):
            mask, weight = index[term]
            for start, end in doc.term_spans.get(term, ()) if mask != self.everything else ():
                if weight >= IDENTIFYING or not _is_grammar(doc, start, end):
                    yield _Hit(start, end, mask, weight, term)
        for quantity in doc.quantities:
            mask, weight = self._fitting(doc, quantity, index)
            if 0 < mask < self.everything:
                yield _Hit(quantity.start, quantity.end, mask, weight, quantity.start)
        for cue in doc.cues if not doc.tags.isdisjoint(_PARTS_OF_DAY) else ():
            for part in cue.tags.intersection(_PARTS_OF_DAY) if not doc.quantities_in(cue.start, cue.end) else ():
                hours = [next((f.hour for _, f in each.figures if isinstance(f, time)), -1) for each in self.things]
                mask = union(1 << number for number, hour in enumerate(hours) if hour in _PARTS_OF_DAY[part])
                if 0 < mask < self.everything:
                    yield _Hit(cue.start, cue.end, mask, TELLING, part)

    def _fitting(self, doc: Doc, quantity: Quantity, index: Index) -> tuple[int, float]:
        """The things with a figure that is the quantity, lies in it, or is on the right side of it."""
        before = doc.tags_in(max(doc.phrase(quantity.start, quantity.end)[0], quantity.start - 14), quantity.start)
        after = doc.tags_in(quantity.end, quantity.end + 2)
        below, above = "below" in before or "at_most" in after, "above" in before or "at_least" in after
        if quantity.kind == "period" or (below != above and quantity.kind != "ordinal"):
            self._budget.spend(len(self.things))
            about = terms(doc.folded[slice(*doc.clause(quantity.start, quantity.end))])
            holds = (_lies_in(thing, quantity, below, above, about) for thing in self.things)
            return union(1 << number for number, fits in enumerate(holds) if fits), TELLING
        written = doc.folded[quantity.start : quantity.end]
        if quantity.kind == "number" and (_numbers_a_list(doc, quantity) or _is_pronoun(doc, quantity)):
            return 0, 0.0
        traits: list[Hashable] = [] if quantity.kind == "ordinal" else list(quantity.values)
        ordinal = quantity.number or quantity
        if ordinal.kind == "ordinal" and any(map(str.isdigit, written)):
            traits.append(("day", int(ordinal.values[0])))
        elif quantity.kind == "date" and quantity.relative and len(quantity.values) > 0 and _names_weekday(written):
            traits.append(("weekday", quantity.values[0].weekday()))
        mask, weight = next((index[trait] for trait in traits if trait in index), (0, 0.0))
        return mask, max(weight, TELLING) if quantity.unit else weight

    def _best(self, hits: list[_Hit]) -> Referent:
        scores = {self.everything: 0.0}
        for hit in {hit.trait: hit for hit in hits}.values():
            self._budget.spend(len(scores) // 4)
            parts = ((mask & hit.mask, score + hit.weight, mask & ~hit.mask, score) for mask, score in scores.items())
            scores = {m: s for inside, more, outside, same in parts for m, s in ((inside, more), (outside, same)) if m}
        top = max(scores.values())
        mask = union(each for each, score in scores.items() if score > top - 0.01)
        used = [hit for hit in hits if hit.mask & mask]
        return Referent(mask, top, min(hit.start for hit in used), max(hit.end for hit in used), used[-1].start)


def superlatives(doc: Doc) -> list[Cue]:
    if doc.tags.isdisjoint(_EXTREMES) and "last" not in doc.tags:
        return []
    cues = (cue for cue in doc.cues if "last" in cue.tags or not cue.tags.isdisjoint(_EXTREMES))
    return [cue for cue in cues if not doc.quantities_in(cue.start, cue.end) and _has_determiner(doc, cue.start)]


def union(masks: Any) -> int:
    return reduce(or_, masks, 0)


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _phrase(doc: Doc, hit: _Hit) -> Span:
    """Cut also at "from", "to" and "for", which part the old thing from the new."""
    start, end = doc.phrase(hit.start, hit.end)
    for cue in doc.cues_in(start, end):
        if "preposition" in cue.tags or "party" in cue.tags:
            start, end = (cue.start, end) if cue.start <= hit.start else (start, min(end, cue.start))
    return start, end


def _is_grammar(doc: Doc, start: int, end: int) -> bool:
    """The verbs of "I confirm, cancel it" describe no confirmed or cancelled booking."""
    word = doc.folded[start:end]
    if word.isascii() and not word.endswith(listed("participle")) and (doc.text[start:end].islower() or not start):
        previous = doc.folded[max(0, start - 8) : start].split()[-1:]
        if terms(word) <= group("acts") | group("removes") | group("handles") and not any(
            w in listed("determiners") for w in previous
        ):
            return True
    tags = ("yes", "no", "okay", "request", "neutral", "thanks", "corrects")
    return any(cue.end >= end and not cue.tags.isdisjoint(tags) for cue in doc.cues_in(start - 12, start + 1))


def _numbers_a_list(doc: Doc, quantity: Quantity) -> bool:
    is_marked = doc.folded[quantity.end : quantity.end + 1] in (".", ")", "、")
    return is_marked and bool(_LIST_NUMBER.search(doc.folded[max(0, quantity.start - 6) : quantity.start]))


def _is_pronoun(doc: Doc, quantity: Quantity) -> bool:
    """As in "the blue one" and "of those two"."""
    if quantity.unit or doc.folded[quantity.start].isdigit():
        return False
    before = doc.folded[max(0, quantity.start - 8) : quantity.start].split()[-1:]
    ends_phrase = not doc.words_in(quantity.end, doc.phrase(quantity.start, quantity.end)[1])
    return quantity.values[0] == 1 or (ends_phrase and any(word in listed("pointers") for word in before))


def _names_weekday(written: str) -> bool:
    return not group("weekdays").isdisjoint(terms(written))


def _has_determiner(doc: Doc, start: int) -> bool:
    """As in "the later one", and not in "remind me later"."""
    before = doc.folded[doc.phrase(start, start)[0] : start].split()
    determines = any(word in listed("determiners") or word.endswith(listed("possessive")) for word in before[-2:])
    return determines or not before or is_unspaced(doc.folded[start : start + 1])


def _ranks(doc: Doc, count: int, nouns: set[Hashable] | frozenset[Hashable]) -> Iterator[tuple[int, int, int]]:
    def picks(start: int, end: int) -> bool:
        after = term_list(doc.folded[end : doc.phrase(start, end)[1]])[:1]
        is_noun_phrase = not after or after[0] in nouns or after[0] in group("fillers") | group("option")
        return is_unspaced(doc.folded[start:end]) or (is_noun_phrase and _has_determiner(doc, start + _article(start)))

    def _article(start: int) -> int:
        return 4 * doc.folded.startswith("the ", start)

    for quantity in doc.quantities:
        number = quantity.number if quantity.number and quantity.number.kind == "ordinal" else quantity
        if number.kind == "ordinal" and (quantity is number or not doc.folded[number.start].isdigit()):
            if picks(number.start, number.end):
                yield number.start, number.end, int(number.values[0]) - 1
        elif quantity.kind == "number" and not quantity.unit and _is_option_number(doc, quantity):
            yield quantity.start, quantity.end, int(quantity.values[0]) - 1
    for cue in doc.cues:
        places = {"first": 0, "last": count - 1, "middle": count // 2 if count % 2 else -1}
        for tag in places.keys() & cue.tags if not doc.quantities_in(cue.start, cue.end - 4) else ():
            if picks(cue.start, cue.end):
                yield cue.start, cue.end, places[tag]
    if letter := _LETTER_PICK.search(doc.text[:80]):
        yield *letter.span(), ord(letter[letter.lastindex or 0].lower()) - ord("a")


def _is_option_number(doc: Doc, quantity: Quantity) -> bool:
    before = doc.folded[max(0, quantity.start - 8) : quantity.start]
    is_alone = len(doc.text) < 30 and doc.words_in(0, len(doc.text)) <= 2 and doc.folded[quantity.start].isdigit()
    return is_alone or before.endswith("#") or not group("option").isdisjoint(term_list(before)[-1:])


def _lies_in(thing: Thing, quantity: Quantity, below: bool, above: bool, about: set[str]) -> bool:
    if quantity.kind == "period":
        first, last = quantity.values[0]
        days = [figure for _, figure in thing.figures if isinstance(figure, date)]
        if below != above:
            return any(day < first if below else day > last for day in days[:1])
        return any(first <= day <= last or (quantity.yearless and day.month == first.month) for day in days)
    limit = quantity.values[0]
    alike = [(key, figure) for key, figure in thing.figures if type(figure) is type(limit)]
    if quantity.kind == "number":
        about = about | group("money") if quantity.unit and dimension(quantity.unit) == "money" else about
        alike = [pair for pair in alike if pair[0] & about] or alike[-1:]
    return any(figure <= limit if below else figure >= limit for _, figure in alike[:1])


def _measure(thing: Thing, tag: str, about: set[str]) -> Any:
    days = [figure for _, figure in thing.figures if isinstance(figure, date)]
    clocks = [figure for _, figure in thing.figures if isinstance(figure, time)]
    if tag in ("earliest", "latest"):
        return datetime.combine(next(iter(days), date.min), next(iter(clocks), time.min)) if days or clocks else None
    numbers = [(key, f) for key, f in thing.figures if isinstance(f, Decimal) and key.isdisjoint(group("identifier"))]
    is_about_time = tag in ("least", "most") and bool(about & group("duration_scale"))
    if tag in ("cheapest", "dearest"):
        preferred = [group("money")]
    else:
        scales = [group(each) for each in _SCALES if about & group(each)]
        preferred = [frozenset(about), *scales, *(() if is_about_time else (group("size"), group("money")))]
    for wanted in preferred:
        if matching := [figure for key, figure in numbers if key & wanted]:
            return matching[0]
    if is_about_time and len(clocks) > 1:
        return datetime.combine(date.min, clocks[1]) - datetime.combine(date.min, clocks[0])
    return numbers[0][1] if len(numbers) == 1 and not is_about_time else None
