"""The stretches of a message that could be a value in words, and the lists that they form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from askgate import languages
from askgate.text.doc import Doc, Mention, Span
from askgate.text.patterns import QUOTED
from askgate.text.quantities import Quantity
from askgate.text.terms import STOP_WORDS, count_words, is_unspaced

Origin = Literal["typed", "example", "quoted", "labelled", "linked", "name", "chunk", "answer"]


pattern = partial(languages.pattern, "filling")


def _either(*entries: str) -> str:
    return "|".join(pattern(entry).pattern for entry in entries)


_NEW_STATEMENT = re.compile(_either("statement_mark", "link"))
_JOIN = re.compile(f"(?P<last>{_either('last_join')})|{_either('join')}")
_ENDING_LINK = re.compile(f"(?:{_either('link', 'weak_link')})[ :\"'`]*$")
_EXAMPLES = re.compile(rf"(?:{_either('examples')})([^)。;]{{1,300}})")
_EXAMPLE_JOIN = re.compile(f"[,，/]|{_either('last_join', 'join', 'alternative')}")
_FIRST_PHRASE = re.compile(r"[^,.;:(，。；：（]{1,120}")
_SPACED_STOPS = "|".join(sorted((word for word in STOP_WORDS if word.isascii()), key=len, reverse=True))
_BOUNDARY = re.compile(
    rf"""(?<![\w'-])(?:{_SPACED_STOPS})(?![\w'-])|["()\[\]{{}}]|{_either("link", "weak_link", "boundary")}"""
)
_MARKUP = re.compile(r'["\[\]{}]')
_EDGES = " \n\t,.;:!?，。、\"'`()「」《》"
_LONGEST_LABEL = 40  # characters
_LONGEST_ITEM = 5  # words
_LONGEST_PHRASE = 200  # characters


@dataclass(slots=True, frozen=True)
class Phrase:
    start: int
    end: int
    origin: Origin
    label: Span | None = None  # the words that say what it is


def find_phrases(doc: Doc, start: int, end: int) -> list[Phrase]:
    """Those that quotation marks, a label or capitals set apart. Of two with one span, the better marked stays."""
    key = ("phrases", max(0, start), min(end, len(doc.text)))
    if key not in doc.memo:
        doc.memo[key] = _find_phrases(doc, *key[1:])
    found: list[Phrase] = doc.memo[key]
    return found


def _find_phrases(doc: Doc, start: int, end: int) -> list[Phrase]:
    window = (max(0, start - _LONGEST_PHRASE), end + _LONGEST_PHRASE)
    quoted = {match.start(): match.span(match.lastindex or 0) for match in QUOTED.finditer(doc.folded, *window)}
    inside = {position for span in quoted.values() for position in range(*span)}
    unquoted = [
        *_labelled(doc, pattern("link").finditer(doc.folded, *window), "labelled", quoted),
        *_names(doc, window),
        *_labelled(doc, pattern("weak_link").finditer(doc.folded, *window), "linked", quoted),
    ]
    spans = set(quoted.values())
    found = [
        *(each for each in unquoted if each.origin == "labelled" and (each.start, each.end) in spans),
        *(Phrase(*span, "quoted") for span in quoted.values()),
        *(
            each
            for each in unquoted
            if inside.isdisjoint((each.start, each.end - 1)) and not _MARKUP.search(doc.folded, each.start, each.end)
        ),
    ]
    return list({(each.start, each.end): each for each in reversed(found) if start <= each.start < end}.values())[::-1]


def find_chunks(doc: Doc, start: int, limit: int) -> Iterator[Phrase]:
    """What is left between the small words: roughly, the noun phrases."""
    while start < limit:
        end = min(limit, doc.clause(start, start + 1)[1])
        edges = [start, *(edge for match in _BOUNDARY.finditer(doc.folded, start, end) for edge in match.span())]
        for left, right in zip(edges[::2], [*edges[1::2], end], strict=True):
            left, right = trim(doc, left, right)
            if right - left > 1:
                yield Phrase(left, right, "chunk")
        start = end


def opens_sentence(mention: Mention) -> bool:
    doc = mention.doc
    return not doc.folded[doc.sentence(mention.start, mention.end)[0] : mention.start].strip()


def first_phrase(description: str) -> str:
    phrase = _FIRST_PHRASE.search(description)
    return phrase[0].strip() if phrase else ""


def is_label(doc: Doc, end: int) -> bool:
    """The "ID" of "学生ID是7" says what the value is, and is not one."""
    return is_unspaced(doc.folded[end : end + 1]) and pattern("link").match(doc.folded, end) is not None


def examples_in(description: str) -> list[str]:
    """The sample values in a field's folded description."""
    samples = (each for match in _EXAMPLES.finditer(description) for each in _EXAMPLE_JOIN.split(match[1]))
    return [sample for each in samples if count_words(sample := each.strip(_EDGES))]


def label_before(doc: Doc, start: int) -> Span:
    """The words that lead up to a value, less any that link them to it."""
    folded = doc.folded
    if label := _label_in_turn(doc, start):
        return label
    opening = max(doc.clause(start, start + 1)[0], start - _LONGEST_LABEL)
    joins = (join.end() for join in _JOIN.finditer(folded, opening, start + 1))
    earlier = (each.end for each in doc.quantities_in(opening, start) if each.end <= start)
    opening = max([opening, *earlier, *(each for each in joins if each <= start)])
    link = _ENDING_LINK.search(folded, opening, start)
    return opening, link.start() if link else start


def label_after(doc: Doc, end: int) -> Span:
    """The words that a number counts."""
    limit = _before_trailer(doc, end + 1, min(doc.clause(end - 1, end)[1], end + _LONGEST_LABEL))
    join = _JOIN.search(doc.folded, end, limit)
    return end, join.start() if join else limit


def range_end(doc: Doc, quantity: Quantity) -> Literal["lower", "upper"] | None:
    """Which end of "between 5 and 9" a quantity is."""
    for other in doc.quantities_in(quantity.start - 10, quantity.end + 10):
        first, second = sorted((other, quantity), key=lambda each: each.start)
        rises = other.kind == quantity.kind and first.values < second.values
        if rises and pattern("range").fullmatch(doc.folded, first.end, second.start):
            return "lower" if quantity is first else "upper"
    return None


def trim(doc: Doc, start: int, end: int) -> Span:
    """The span without the marks at its edges, or an article that is no part of a name."""
    text = doc.folded[start:end]
    start, end = end - len(text.lstrip(_EDGES)), start + len(text.rstrip(_EDGES))
    article = pattern("article").match(doc.folded, start, max(start, end))
    return (article.end() if article and not doc.text[start].isupper() else start), max(start, end)


def list_items(doc: Doc, start: int, end: int) -> list[Span]:
    """The items of the list that begins with the span, which may hold several of them."""
    folded = doc.folded
    limit = doc.sentence(start, end)[1]
    items: list[Span] = []
    sure, left = 0, start
    while left < limit:
        join = _JOIN.search(folded, left, limit)
        stop = join.start() if join else limit
        right = min(stop, max(end, doc.clause(left, left + 1)[1]))
        if left >= end:
            right = _before_trailer(doc, left, right)
            if _NEW_STATEMENT.search(folded, left, right) or not 0 < count_words(folded[left:right]) <= _LONGEST_ITEM:
                break
        elif right > end:
            right = end
        items.append(trim(doc, left, right))
        # Commas alone may as well part clauses.
        if left < end or is_unspaced(folded[left:right]) or _ends_list(doc, items):
            sure = len(items)
        if join is None or folded[right:stop].strip(_EDGES):
            break
        left = join.end()
    return [(left, right) for left, right in items[:sure] if left < right]


def are_joined(doc: Doc, end: int, start: int, *, surely: bool = False) -> bool:
    """Whether only a comma or an "and" stands between two values. A comma that could part clauses is not sure."""
    gap = doc.folded[end : min(start, end + 20)].strip("\"'`")
    if not 0 < start - end < 20 or (surely and gap.strip() in (",", "，")):
        return False
    return _JOIN.fullmatch(gap) is not None or gap.strip() == "，"


def turning_point(doc: Doc, end: int, start: int) -> int:
    """Where, between the last value of one record and the first of the next, the talk turns to the next."""
    if (opening := doc.sentence(start, start + 1)[0]) >= end:
        return opening
    joins = list(_JOIN.finditer(doc.folded, end, start))
    join = next((each for each in joins if each["last"]), joins[0] if joins else None)
    return join.end() if join else max(end, doc.clause(start, start + 1)[0])


def _label_in_turn(doc: Doc, start: int) -> Span | None:
    """ "Width and height are 3 and 4 respectively"."""
    opening, end = doc.sentence(start, start + 1)
    values: list[Quantity] = []
    for each in doc.quantities_in(opening, end) if pattern("in_turn").search(doc.folded, opening, end) else ():
        if values and are_joined(doc, values[-1].end, each.start):
            values.append(each)
        elif each.start <= start:
            values = [each]
    starts = [each.start for each in values]
    if start not in starts or len(values) < 2:
        return None
    link = _ENDING_LINK.search(doc.folded, opening, starts[0])
    end = link.start() if link else starts[0]
    edges = [opening, *(edge for join in _JOIN.finditer(doc.folded, opening, end) for edge in join.span()), end]
    labels = [span for span in zip(edges[::2], edges[1::2], strict=True) if count_words(doc.folded[slice(*span)])]
    return labels[starts.index(start) - len(values)] if len(labels) >= len(values) else None


def _ends_list(doc: Doc, items: list[Span]) -> bool:
    return any(join["last"] for join in _JOIN.finditer(doc.folded, items[-2][1], items[-1][0]))


def _labelled(doc: Doc, links: Iterator[re.Match[str]], origin: Origin, quoted: dict[int, Span]) -> Iterator[Phrase]:
    folded = doc.folded
    for link in links:
        label = label_before(doc, link.start())
        start = link.end() + folded.startswith(" ", link.end())
        if start in quoted:
            yield Phrase(*quoted[start], origin, label)
            continue
        end = min(doc.clause(start, start + 1)[1], start + _LONGEST_PHRASE)
        join = _JOIN.search(folded, start, end)
        end = _before_trailer(doc, start, join.start() if join else end)
        start, end = trim(doc, start, end)
        if count_words(folded[start:end]) and not _NEW_STATEMENT.search(folded, start, end):
            yield Phrase(start, end, origin, label)


def _before_trailer(doc: Doc, start: int, end: int) -> int:
    trailer = pattern("trailer").search(doc.folded, max(0, start - 1), end)
    return max(start, trailer.start()) if trailer else end


def _names(doc: Doc, window: Span) -> Iterator[Phrase]:
    for match in pattern("name").finditer(doc.text, *window):
        start, end = match.span()
        first, _, rest = doc.folded[start:end].partition(" ")
        # A superlative describes what follows it, so it may open a name.
        cues = (cue for cue in doc.cues_in(start, start + 1) if cue.tags.isdisjoint(("most", "least")))
        is_small = first in STOP_WORDS or any(cue.end == start + len(first.rstrip(".")) for cue in cues)
        # Within a clause, a capital on a small word shows that it belongs: "Best Western".
        is_within = rest and first not in STOP_WORDS and count_words(doc.folded[doc.clause(start, end)[0] : start])
        is_small = is_small or pattern("placeholder").fullmatch(first) is not None
        if is_small and not (is_within or (rest and pattern("article").match(doc.folded, start))):
            start += len(first) + 1
        if start < end and count_words(doc.folded[start:end]):
            yield Phrase(start, end, "name")
