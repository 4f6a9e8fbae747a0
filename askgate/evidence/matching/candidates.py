"""The values in a passage that could fill a field, whatever the call has put there."""

from collections import deque

from askgate.evidence.matching.labels import find_labels
from askgate.evidence.matching.numbers import read_quantities
from askgate.evidence.matching.target import Target
from askgate.evidence.names import is_place
from askgate.evidence.reading.passage import Mention, Passage, Span
from askgate.evidence.reading.patterns import (
    ADDRESS_DETAIL,
    NAME,
    QUOTED,
    SPACED_DIGITS,
    STREET_ADDRESS,
    outline,
)
from askgate.evidence.reading.terms import STOP_WORDS, count_words, is_unspaced, listed, terms

_IDENTIFIERS = frozenset({"snake", "dashed", "plain"})  # outlines
_PLACE_LENGTHS = (4, 3, 2)  # of a place's name in unspaced text
_LONGEST_PLACE = 40  # characters, as are the next four
_SHORTEST_LOWERCASE_PLACE = 5
_LONGEST_ABBREVIATION = 3
_PREPOSITION_REACH = 7
_SHORTEST_ADDRESS = 6
_MOST_NAME_WORDS = 3
_NEARBY_NAMES = 20
_LEADS_TO_PLACE = frozenset({"from", "to", "replaces", "at"})
_ENDS_A_NAME = STOP_WORDS - frozenset(listed("articles"))


def find_candidates(target: Target, passage: Passage) -> list[Mention]:
    """Every value of the field's sort, in order. The list is shared, and must not be changed."""
    if (found := passage.candidates.get(target.sort)) is None:
        found = passage.candidates[target.sort] = _search(target, passage)
    return found


def _search(target: Target, passage: Passage) -> list[Mention]:
    if target.shape in ("number", "date", "time"):
        return [
            Mention(passage, quantity.start, quantity.end, values[0], quantity)
            for quantity, values in read_quantities(target, passage)
        ]
    if target.shape == "label":
        return find_labels(target, passage)
    if target.shape == "code":
        spans = _codes_like(target, passage)
    elif target.is_address:
        spans = _addresses(passage)
    elif target.shape == "name":
        spans = _places(passage) if target.names_a_place else _names(passage, target.act.verbs)
    else:
        spans = []
    return [Mention(passage, start, end, passage.text[start:end]) for start, end in sorted(spans)]


def _codes_like(target: Target, passage: Passage) -> list[Span]:
    wanted = _outlines(target)
    if wanted == {"digits"}:
        spans = [match.span() for match in SPACED_DIGITS.finditer(passage.folded)]
    else:
        spans = [span for span, its_outline in passage.codes if its_outline in wanted]
    if target.series and wanted <= _IDENTIFIERS:
        # `card_17` is a rival of `card_52`, and not of `user_52`.
        opening, length = target.series
        spans = [
            (start, end)
            for start, end in spans
            if passage.folded[start : start + 2] == opening or end - start == length
        ]
    return [span for span in spans if all(q.kind == "number" and not q.unit for q in passage.quantities_in(*span))]


def _outlines(target: Target) -> set[str]:
    if target.raw is not None:
        return {outline(target.text)}
    sorts = target.topic.named or target.topic.sorts
    if target.field.format == "email" or ("email" in sorts and "identifier" not in sorts):
        return {"email"}
    if target.field.format == "uri" or "url" in sorts:
        return {"url"}
    if "phone" in sorts:
        return {"digits"}
    return {"path"} if "path" in sorts and "identifier" not in sorts else {"digits", *_IDENTIFIERS}


def _addresses(passage: Passage) -> list[Span]:
    spans = []
    for match in STREET_ADDRESS.finditer(passage.folded):
        start, end = match.span()
        while detail := ADDRESS_DETAIL.match(passage.folded, end):
            end = detail.end()
        if is_unspaced(match[0]):  # the pattern cannot tell where such an address begins
            cues = passage.cues_in(start, end - _SHORTEST_ADDRESS)
            start = max((cue.end for cue in cues if cue.tags & {"to", "change"}), default=start)
        spans.append((start, end))
    return spans


def _places(passage: Passage) -> list[Span]:
    spans = [(start, end) for start, end in _capitalised(passage) if _is_written_as_place(passage, start, end)]
    starts = {start for start, _ in spans}
    for cue in passage.cues:
        if not cue.tags.isdisjoint(_LEADS_TO_PLACE) and cue.end not in starts and cue.end + 1 not in starts:
            for span in _place_at(passage.folded, cue.end):
                spans.append(span)
                starts.add(span[0])
    return spans


def _is_written_as_place(passage: Passage, start: int, end: int) -> bool:
    folded = passage.folded
    # A capital that opens a sentence says nothing, and "Nice" and "Reading" are towns.
    if not (start or end >= len(folded) - 1 or " " in folded[start:end] or folded[end] == ","):
        return False
    if is_place(folded[start:end]):
        return True
    before = passage.tags_in(start - _PREPOSITION_REACH, start)
    if _is_abbreviation(passage, start, end) and not before.isdisjoint(("preposition", "at")):
        return True
    return "at" in before and folded[start - 1] == " " and not passage.quantities_in(start, end)


def _place_at(folded: str, start: int) -> list[Span]:
    """A place right after a cue, in a script without capitals or typed without them."""
    if is_unspaced(folded[start : start + 1]):
        return [(start, start + n) for n in _PLACE_LENGTHS if is_place(folded[start : start + n])][:1]
    words = folded[start + 1 : start + _LONGEST_PLACE].split(" ")
    # Many a town shares its name with a common word, so one word alone must be all that follows.
    stands_alone = len(words) == 1 or not words[0].isalpha() or words[1] in _ENDS_A_NAME
    for length in range(_MOST_NAME_WORDS, 0 if stands_alone else 1, -1):
        name = " ".join(words[:length]).rstrip(".,!?")
        if len(name) >= _SHORTEST_LOWERCASE_PLACE and is_place(name):
            return [(start + 1, start + 1 + len(name))]
    return []


def _names(passage: Passage, verbs: frozenset[str]) -> list[Span]:
    """Quoted and capitalised phrases, and whatever follows "I meant"."""
    spans = [match.span(match.lastindex or 0) for match in QUOTED.finditer(passage.folded)]
    spans += [(start, end) for start, end in _capitalised(passage) if _is_written_as_name(passage, start, end, verbs)]
    for cue in passage.cues if "replaces" in passage.tags else ():
        if "replaces" in cue.tags:
            rest = passage.folded[cue.end : passage.clause(cue.end, cue.end)[1]].rstrip(" .,!?，。")
            start, end = cue.end + len(rest) - len(rest.lstrip()), cue.end + len(rest)
            covered = any(start < right and left < end for left, right in spans[-_NEARBY_NAMES:])
            if covered or not 0 < count_words(rest) <= _MOST_NAME_WORDS:
                continue
            if not (passage.tags_in(start, end) & {"okay", "yes"} or passage.quantities_in(start, end)):
                spans.append((start, end))
    return spans


def _is_written_as_name(passage: Passage, start: int, end: int, verbs: frozenset[str]) -> bool:
    opens_sentence = not passage.folded[passage.sentence(start, end)[0] : start].strip()
    if opens_sentence or _is_abbreviation(passage, start, end):
        return False
    return not (terms(passage.folded[start:end]) <= verbs or passage.quantities_in(start, end))


def _is_abbreviation(passage: Passage, start: int, end: int) -> bool:
    return end - start <= _LONGEST_ABBREVIATION and passage.text[start:end].isupper()


def _capitalised(passage: Passage) -> list[Span]:
    spans = []
    for match in NAME.finditer(passage.text):
        start, end = match.span()
        words = deque(passage.folded[start:end].split(" "))
        while words and (words[0] in STOP_WORDS or _is_cue(passage, start, len(words[0]))):
            start += len(words.popleft()) + 1
        while words and words[-1] in STOP_WORDS:
            end -= len(words.pop()) + 1
        if words:
            spans.append((start, end))
    return spans


def _is_cue(passage: Passage, start: int, length: int) -> bool:
    return any(cue.end == start + length for cue in passage.cues_in(start, start + 1))
