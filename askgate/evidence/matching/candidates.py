"""The values in a passage that could fill a field, whatever the call has put there."""

from collections import deque

from askgate.evidence.matching.labels import find_labels
from askgate.evidence.matching.numbers import read_quantities
from askgate.evidence.matching.target import Target
from askgate.text.doc import Doc, Mention, Span
from askgate.text.names import is_place
from askgate.text.patterns import (
    ADDRESS_DETAIL,
    NAME,
    QUOTED,
    SPACED_DIGITS,
    STREET_ADDRESS,
    outline,
)
from askgate.text.terms import STOP_WORDS, count_words, is_unspaced, listed, terms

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


def find_candidates(target: Target, doc: Doc) -> list[Mention]:
    """Every value of the field's sort, in order. The list is shared, and must not be changed."""
    if (found := doc.candidates.get(target.sort)) is None:
        found = doc.candidates[target.sort] = _search(target, doc)
    return found


def _search(target: Target, doc: Doc) -> list[Mention]:
    if target.shape in ("number", "date", "time"):
        return [
            Mention(doc, quantity.start, quantity.end, values[0], quantity)
            for quantity, values in read_quantities(target, doc)
        ]
    if target.shape == "label":
        return find_labels(target, doc)
    if target.shape == "code":
        spans = _codes_like(target, doc)
    elif target.is_address:
        spans = _addresses(doc)
    elif target.shape == "name":
        spans = _places(doc) if target.names_a_place else _names(doc, target.act.verbs)
    else:
        spans = []
    return [Mention(doc, start, end, doc.text[start:end]) for start, end in sorted(spans)]


def _codes_like(target: Target, doc: Doc) -> list[Span]:
    wanted = _outlines(target)
    if wanted == {"digits"}:
        spans = [match.span() for match in SPACED_DIGITS.finditer(doc.folded)]
    else:
        spans = [span for span, its_outline in doc.codes if its_outline in wanted]
    if target.series and wanted <= _IDENTIFIERS:
        # `card_17` is a rival of `card_52`, and not of `user_52`.
        opening, length = target.series
        spans = [
            (start, end) for start, end in spans if doc.folded[start : start + 2] == opening or end - start == length
        ]
    return [span for span in spans if all(q.kind == "number" and not q.unit for q in doc.quantities_in(*span))]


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


def _addresses(doc: Doc) -> list[Span]:
    spans = []
    for match in STREET_ADDRESS.finditer(doc.folded):
        start, end = match.span()
        while detail := ADDRESS_DETAIL.match(doc.folded, end):
            end = detail.end()
        if is_unspaced(match[0]):  # the pattern cannot tell where such an address begins
            cues = doc.cues_in(start, end - _SHORTEST_ADDRESS)
            start = max((cue.end for cue in cues if cue.tags & {"to", "change"}), default=start)
        spans.append((start, end))
    return spans


def _places(doc: Doc) -> list[Span]:
    spans = [(start, end) for start, end in _capitalised(doc) if _is_written_as_place(doc, start, end)]
    starts = {start for start, _ in spans}
    for cue in doc.cues:
        if not cue.tags.isdisjoint(_LEADS_TO_PLACE) and cue.end not in starts and cue.end + 1 not in starts:
            for span in _place_at(doc.folded, cue.end):
                spans.append(span)
                starts.add(span[0])
    return spans


def _is_written_as_place(doc: Doc, start: int, end: int) -> bool:
    folded = doc.folded
    # A capital that opens a sentence says nothing, and "Nice" and "Reading" are towns.
    if not (start or end >= len(folded) - 1 or " " in folded[start:end] or folded[end] == ","):
        return False
    if is_place(folded[start:end]):
        return True
    before = doc.tags_in(start - _PREPOSITION_REACH, start)
    if _is_abbreviation(doc, start, end) and not before.isdisjoint(("preposition", "at")):
        return True
    return "at" in before and folded[start - 1] == " " and not doc.quantities_in(start, end)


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


def _names(doc: Doc, verbs: frozenset[str]) -> list[Span]:
    """Quoted and capitalised phrases, and whatever follows "I meant"."""
    spans = [match.span(match.lastindex or 0) for match in QUOTED.finditer(doc.folded)]
    spans += [(start, end) for start, end in _capitalised(doc) if _is_written_as_name(doc, start, end, verbs)]
    for cue in doc.cues if "replaces" in doc.tags else ():
        if "replaces" in cue.tags:
            rest = doc.folded[cue.end : doc.clause(cue.end, cue.end)[1]].rstrip(" .,!?，。")
            start, end = cue.end + len(rest) - len(rest.lstrip()), cue.end + len(rest)
            covered = any(start < right and left < end for left, right in spans[-_NEARBY_NAMES:])
            if covered or not 0 < count_words(rest) <= _MOST_NAME_WORDS:
                continue
            if not (doc.tags_in(start, end) & {"okay", "yes"} or doc.quantities_in(start, end)):
                spans.append((start, end))
    return spans


def _is_written_as_name(doc: Doc, start: int, end: int, verbs: frozenset[str]) -> bool:
    opens_sentence = not doc.folded[doc.sentence(start, end)[0] : start].strip()
    if opens_sentence or _is_abbreviation(doc, start, end):
        return False
    return not (terms(doc.folded[start:end]) <= verbs or doc.quantities_in(start, end))


def _is_abbreviation(doc: Doc, start: int, end: int) -> bool:
    return end - start <= _LONGEST_ABBREVIATION and doc.text[start:end].isupper()


def _capitalised(doc: Doc) -> list[Span]:
    spans = []
    for match in NAME.finditer(doc.text):
        start, end = match.span()
        words = deque(doc.folded[start:end].split(" "))
        while words and (words[0] in STOP_WORDS or _is_cue(doc, start, len(words[0]))):
            start += len(words.popleft()) + 1
        while words and words[-1] in STOP_WORDS:
            end -= len(words.pop()) + 1
        if words:
            spans.append((start, end))
    return spans


def _is_cue(doc: Doc, start: int, length: int) -> bool:
    return any(cue.end == start + length for cue in doc.cues_in(start, start + 1))
