"""Names of people, places and things, and street addresses: any text that is of no other type."""

import re
from collections import deque
from collections.abc import Hashable
from datetime import date
from itertools import pairwise

from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.recognizers.codes import CODE_SORTS
from askgate.evidence.recognizers.dictation import find_spoken
from askgate.evidence.recognizers.spelling import find_alias, find_explained, find_in_band, find_reworded
from askgate.text.doc import Doc, Mention, Span, per_doc
from askgate.text.names import is_place, lies_in
from askgate.text.patterns import ADDRESS_DETAIL, NAME, QUOTED, STREET_ADDRESS, find_whole, stands_whole
from askgate.text.quantities import find_quantities
from askgate.text.terms import STOP_WORDS, count_words, group, is_unspaced, listed, spaced_words, terms

_PLACE_LENGTHS = (4, 3, 2)  # of a place's name in unspaced text
_LONGEST_NAME = 40  # characters, as are the next five
_SHORTEST_LOWERCASE_PLACE = 5
_LONGEST_ABBREVIATION = 3
_PREPOSITION_REACH = 7
_SHORTEST_ADDRESS = 6
_BARE_ANSWER = 5
_MOST_NAME_WORDS = 3
_SHORTEST_RESPACED = 8  # letters
_SHORTEST_MISTYPED = 6
_WORD = re.compile(r"[^\W\d_]+(?:'s)?")
_VOWEL = re.compile("[aeiou]")
_SPACING = re.compile("[ '.]")
_MONTH = re.compile(r"\d{4}-\d\d")
_UNSPACED_NAME = re.compile(f"[^\\s，。?!{''.join(word for word in listed('demonstratives') if len(word) == 1)}]*")
_LEADS_TO_PLACE = frozenset({"from", "to", "replaces", "at"})
_ENDS_A_NAME = STOP_WORDS - frozenset(listed("articles"))


class Names(Recognizer):
    type = "name"

    def read(self, argument: Argument) -> str:
        return argument.text

    def is_exact(self, argument: Argument) -> bool:
        return argument.is_address or bool(argument.spec.named & CODE_SORTS)

    def shape(self, argument: Argument) -> Hashable:
        return argument.is_address, argument.names_a_place, _day_in(argument) is not None

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        return find_name(argument, doc) or find_explained(argument, doc)

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        if argument.is_address:
            spans = _addresses(doc)
        elif day := _day_in(argument):  # "Friday" competes with other days
            days = (
                each for each in doc.quantities if each.kind == "date" and day not in doc.folded[each.start : each.end]
            )
            spans = [(each.start, each.end) for each in days]
        else:
            spans = _places(doc) if argument.names_a_place else _names(doc, argument.tool.verbs)
            spans = spans + _after_roles(argument, doc) if argument.spec.role and not doc.folded.isascii() else spans
        return [Mention(doc, start, end, doc.text[start:end]) for start, end in sorted(dict(spans).items())]


def find_name(argument: Argument, doc: Doc) -> list[Mention]:
    spans = find_whole(doc.folded, argument.text)
    if argument.text in STOP_WORDS and len(doc.text) > _BARE_ANSWER:
        # Capitals tell the state "IN" and the month "May" from the words.
        written = ((span, doc.text[slice(*span)]) for span in spans)
        spans = [span for span, word in written if word.isupper() or (word.istitle() and word == argument.raw)]
    if spans:
        return [Mention(doc, *span, argument.raw) for span in spans if not _is_cut_short(argument, doc, *span)]
    return (
        find_alias(argument, argument.raw, doc)
        or _find_located(argument, doc)
        or _find_respaced(argument, doc)
        or _find_month(argument, doc)
        or find_reworded(argument, doc)
        or _find_shortened(argument, doc)
        or _find_mistyped(argument, doc)
        or _find_day(argument, doc)
        or _find_spelled(argument, doc)
        or (find_in_band(argument, doc) if argument.has_digits else [])
    )


def _day_in(argument: Argument) -> str | None:
    """The value, if it is a word for a day."""
    is_word = "date" in argument.spec.sorts and argument.text.isalpha()
    return (
        argument.text
        if is_word and any(q.kind == "date" for q in find_quantities(argument.text, date.today()))
        else None
    )


def _find_spelled(argument: Argument, doc: Doc) -> list[Mention]:
    """A code of letters, or a name that is given letter by letter."""
    if " " in argument.text or not (argument.tool.changes_things or argument.is_exact or argument.raw != argument.text):
        return []
    return [Mention(doc, *span, argument.raw) for span in find_spoken(argument, doc)]


def _find_respaced(argument: Argument, doc: Doc) -> list[Mention]:
    """As "Guest House" and "guesthouse", or "King's Lynn" and "kings lynn"."""
    letters = _SPACING.sub("", argument.text)
    if not _SHORTEST_RESPACED <= len(letters) <= _LONGEST_NAME or argument.has_digits or letters[-3:] not in doc.folded:
        return []
    if letters not in _SPACING.sub("", doc.folded):
        return []
    found = re.finditer(f"{_SPACING.pattern}?".join(map(re.escape, letters)), doc.folded)
    return [
        Mention(doc, *each.span(), argument.raw) for each in found if stands_whole(doc.folded, *each.span(), code=False)
    ]


def _find_mistyped(argument: Argument, doc: Doc) -> list[Mention]:
    """A name with a slip in one long word, and its other words right. One word alone may be another name."""
    if argument.has_digits or argument.is_exact or len(argument.wording - doc.terms) != 1 or len(argument.wording) < 2:
        return []
    wanted = spaced_words(argument.text.replace("'", ""))
    words = [(match[0].replace("'", ""), *match.span()) for match in _WORD.finditer(doc.folded)]
    found = []
    for run in zip(*(words[n:] for n in range(len(wanted))), strict=False):
        slips = [(own, word) for own, (word, _, _) in zip(wanted, run, strict=True) if own != word]
        # Muller and Miller are both names, and so are Petersen and Peterson.
        is_a_name = (
            argument.tool.changes_things and not is_place(argument.text) and doc.text[run[0][1] : run[-1][2]].istitle()
        )
        if (
            len(slips) == 1
            and _is_slip(*slips[0])
            and not (is_a_name and len({_VOWEL.sub("a", each) for each in slips[0]}) == 1)
        ):
            found.append(Mention(doc, run[0][1], run[-1][2], argument.raw, loose=True))
    return found


def _is_slip(word: str, typed: str) -> bool:
    """One letter is wrong, missing, extra or out of place. The first and the last tell Mario from Maria."""
    if min(len(word), len(typed)) < _SHORTEST_MISTYPED or (word[0], word[-1]) != (typed[0], typed[-1]):
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(word, typed) == 1


def _find_day(argument: Argument, doc: Doc) -> list[Mention]:
    """As "thursday", where the user wrote "thurs"."""
    day = _day_in(argument)
    said = (each for each in doc.quantities if each.kind == "date") if day else ()
    return [
        Mention(doc, q.start, q.end, argument.raw) for q in said if str(day).startswith(doc.folded[q.start : q.end])
    ]


def _find_month(argument: Argument, doc: Doc) -> list[Mention]:
    """As "2027-05", where the user said May."""
    if not _MONTH.fullmatch(argument.text):
        return []
    periods = (each for each in doc.quantities if each.kind == "period")
    months = (q for q in periods if any({f"{day:%Y-%m}" for day in period} == {argument.text} for period in q.values))
    return [Mention(doc, each.start, each.end, argument.raw) for each in months]


def _after_roles(argument: Argument, doc: Doc) -> list[Span]:
    """In a script without capitals, a name is what stands between "from" and "to", or after them."""
    cues = [cue for cue in doc.cues if "preposition" in cue.tags and is_unspaced(doc.folded[cue.start : cue.end])]
    spans = []
    for first, second in pairwise(cues):
        if "from" in first.tags and "to" in second.tags and doc.clause(first.start, first.end)[1] > second.start:
            spans += [(first.end, second.start), (second.end, doc.clause(second.start, second.end)[1])]
    names = ((start, start + len(_UNSPACED_NAME.match(doc.folded[start:end] + " ")[0])) for start, end in spans)  # type: ignore[index]
    return [
        (start, end)
        for start, end in names
        if end - start >= 2 and doc.folded[start : start + 2] not in listed("businesses")
    ]


def _find_located(argument: Argument, doc: Doc) -> list[Mention]:
    """A region that the place does lie in adds no claim: "Austin, TX" where the user said Austin."""
    if "," not in argument.text or "place" not in argument.spec.sorts:
        return []
    parts = [part.strip() for part in argument.text.split(",")]
    found = find_name(Argument(argument.field, argument.tool, parts[0]).typed(argument.recognizer, parts[0]), doc)
    for index, region in enumerate(parts[1:] if found else (), 1):
        said = find_whole(doc.folded, region) or find_alias(argument, region, doc)
        # A search loses nothing by the region of a place too small to be on the map.
        harmless = not argument.tool.changes_things and len(parts) == len(region) == 2 and not is_place(parts[0])
        if not said and not harmless and not any(lies_in(inner, region) for inner in parts[:index]):
            return []
    return [Mention(doc, mention.start, mention.end, argument.raw) for mention in found]


def _find_shortened(argument: Argument, doc: Doc) -> list[Mention]:
    """A business by the start of its name. A person's surname is not for the agent to add."""
    if argument.spec.name_terms.isdisjoint(group("businesses")) or argument.text[:4] not in doc.folded:
        return []
    return [
        Mention(doc, start, end, argument.raw, loose=True)
        for start, end in (match.span() for match in NAME.finditer(doc.text))
        if argument.text.startswith(doc.folded[start:end] + " ") and terms(doc.folded[start:end]) - group("businesses")
    ]


def _is_cut_short(argument: Argument, doc: Doc, start: int, end: int) -> bool:
    """The user said more of this name than the call has: New York and not York, the flat as well as the street."""
    folded = doc.folded
    if argument.is_claim:
        return False
    if argument.is_address:
        return argument.field.name[-1:] != "1" and ADDRESS_DETAIL.match(folded, end) is not None
    after, before = folded[end : end + 2], folded[max(0, start - 2) : start][::-1]
    if argument.tool.changes_things and any(side[:1] == "-" and side[1:].isalnum() for side in (after, before)):
        return True
    if "place" not in argument.spec.sorts or start < 2 or folded[start - 1] != " ":
        return False
    previous = folded.rfind(" ", 0, start - 1) + 1
    return (
        doc.text[previous].isupper()
        and folded[previous : start - 1] not in STOP_WORDS
        and is_place(folded[previous:end])
        and not lies_in(folded[previous:end], argument.text)
    )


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


@per_doc
def _places(doc: Doc) -> list[Span]:
    spans = [(start, end) for start, end in capitalised(doc) if _is_written_as_place(doc, start, end)]
    starts = {start for start, _ in spans}
    for cue in doc.cues:
        if not cue.tags.isdisjoint(_LEADS_TO_PLACE) and cue.end not in starts and cue.end + 1 not in starts:
            spans += _place_at(doc.folded, cue.end)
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
    words = folded[start + 1 : start + _LONGEST_NAME].split(" ")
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
    for start, end in capitalised(doc):
        opens_sentence = not doc.folded[doc.sentence(start, end)[0] : start].strip()
        is_plain_word = opens_sentence and " " not in doc.folded[start:end]
        if not (is_plain_word or _is_abbreviation(doc, start, end) or doc.quantities_in(start, end)):
            spans += [] if terms(doc.folded[start:end]) <= verbs else [(start, end)]
    covered = {position for span in spans for position in range(*span)} if "replaces" in doc.tags else set()
    for cue in doc.cues if "replaces" in doc.tags else ():
        rest = doc.folded[cue.end : doc.clause(cue.end, cue.end)[1]].rstrip(" .,!?，。")
        start, end = cue.end + len(rest) - len(rest.lstrip()), cue.end + len(rest)
        is_free = covered.isdisjoint(range(start, end)) and not doc.quantities_in(start, end)
        if "replaces" in cue.tags and is_free and 0 < count_words(rest) <= _MOST_NAME_WORDS >= len(rest.split()):
            spans += [] if doc.tags_in(start, end) & {"okay", "yes"} else [(start, end)]
    return spans


def _is_abbreviation(doc: Doc, start: int, end: int) -> bool:
    return end - start <= _LONGEST_ABBREVIATION and doc.text[start:end].isupper()


@per_doc
def capitalised(doc: Doc) -> list[Span]:
    """The runs of capitalised words, without the stop words and cues at their edges."""
    spans = []
    for match in NAME.finditer(doc.text):
        start, end = match.span()
        words = deque(doc.folded[start:end].split(" "))
        while words and (
            words[0] in STOP_WORDS or any(cue.end == start + len(words[0]) for cue in doc.cues_in(start, start + 1))
        ):
            start += len(words.popleft()) + 1
        while words and words[-1] in STOP_WORDS:
            end -= len(words.pop()) + 1
        if words:
            spans.append((start, end))
    return spans
