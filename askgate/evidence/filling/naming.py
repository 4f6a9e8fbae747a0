"""What the words around a name say about it."""

import re
from dataclasses import replace
from itertools import pairwise

from askgate.evidence.filling.phrases import Phrase, any_language
from askgate.evidence.matching.target import Target
from askgate.evidence.names import is_place
from askgate.evidence.reading.passage import Passage
from askgate.evidence.reading.terms import count_words, unpack_name

_BEFORE_NO_NAME = re.compile(any_language("before_no_name"))
_PLACEHOLDER = re.compile(any_language("placeholder"))
_NAME_JOIN = re.compile(any_language("name_join"))
_WORK = re.compile(any_language("work"))
_MADE_BY = re.compile(any_language("made_by"))
_ASKS_WHETHER = re.compile(any_language("asks_whether"))
_ANOTHER = re.compile(any_language("another"))
_LEADS = {lead: re.compile(any_language(f"before_{lead}")) for lead in ("offer", "spot", "town", "maker", "sort")}
_REACH = 20  # characters


def names_nothing(passage: Passage, start: int, end: int) -> bool:
    """The "eat" of "I'd like to eat", or "something nearby". Capitals make a name of either."""
    if passage.text[start + 1 : end] != passage.folded[start + 1 : end]:
        return False
    is_verb = passage.text[start].islower() and _BEFORE_NO_NAME.search(passage.folded, max(0, start - _REACH), start)
    return bool(is_verb or _PLACEHOLDER.match(passage.folded, start, end))


def lead_of(passage: Passage, start: int) -> str | None:
    """How the name at `start` is brought in: as an "offer", a "spot", a "town", a "maker" or a "sort" of thing."""
    opening = max(0, start - _REACH)
    return next((lead for lead, words in _LEADS.items() if words.search(passage.folded, opening, start)), None)


def joined_names(passage: Passage, phrases: list[Phrase]) -> list[Phrase]:
    """ "Pride and Prejudice" may be one name, where a field takes only one."""
    names = sorted((each for each in phrases if each.origin == "name"), key=lambda each: each.start)
    return [
        Phrase(first.start, second.end, "name")
        for first, second in pairwise(names)
        if _NAME_JOIN.fullmatch(passage.folded, first.end, second.start)
        if not is_place(passage.folded[second.start : second.end])
        and not passage.quantities_in(second.start, second.end)
    ]


def has_maker(passage: Passage, end: int) -> bool:
    return _MADE_BY.match(passage.folded, end) is not None


def without_maker(target: Target, passage: Passage, phrase: Phrase) -> Phrase:
    """The song "Harbour Lights by Ana Ruiz" is called "Harbour Lights", but "Stand by Me" has no maker in it."""
    by = _MADE_BY.search(passage.folded, phrase.start, phrase.end)
    if by is None or phrase.origin == "quoted" or not count_words(passage.folded[by.end() : phrase.end]):
        return phrase
    return replace(phrase, end=by.start()) if _WORK.search(unpack_name(target.field.name)) else phrase


def asks_about_it(passage: Passage, at: int) -> bool:
    """Whether the sentence at `at` asks a yes or no about something known, and not for another like it."""
    start, end = passage.sentence(at, at)
    return bool(_ASKS_WHETHER.search(passage.folded, start, end)) and not _ANOTHER.search(passage.folded, start, end)
