"""What the words around a name say about it."""

from dataclasses import replace
from itertools import pairwise

from askgate.evidence.argument import Argument
from askgate.evidence.filling.phrases import Phrase
from askgate.languages import pattern
from askgate.text.doc import Doc
from askgate.text.names import is_place
from askgate.text.terms import count_words, unpack_name

_BEFORE_NO_NAME = pattern("filling", "before_no_name")
_PLACEHOLDER = pattern("filling", "placeholder")
_NAME_JOIN = pattern("filling", "name_join")
_WORK = pattern("filling", "work")
_MADE_BY = pattern("filling", "made_by")
_ASKS_WHETHER = pattern("filling", "asks_whether")
_ANOTHER = pattern("filling", "another")
_LEADS = {lead: pattern("filling", f"before_{lead}") for lead in ("offer", "spot", "town", "maker", "sort")}
_REACH = 20  # characters


def names_nothing(doc: Doc, start: int, end: int) -> bool:
    """The "eat" of "I'd like to eat", or "something nearby". Capitals make a name of either."""
    if doc.text[start + 1 : end] != doc.folded[start + 1 : end]:
        return False
    is_verb = doc.text[start].islower() and _BEFORE_NO_NAME.search(doc.folded, max(0, start - _REACH), start)
    return bool(is_verb or _PLACEHOLDER.match(doc.folded, start, end))


def lead_of(doc: Doc, start: int) -> str | None:
    """How the name at `start` is brought in: as an "offer", a "spot", a "town", a "maker" or a "sort" of thing."""
    opening = max(0, start - _REACH)
    return next((lead for lead, words in _LEADS.items() if words.search(doc.folded, opening, start)), None)


def joined_names(doc: Doc, phrases: list[Phrase]) -> list[Phrase]:
    """ "Pride and Prejudice" may be one name, where a field takes only one."""
    names = sorted((each for each in phrases if each.origin == "name"), key=lambda each: each.start)
    return [
        Phrase(first.start, second.end, "name")
        for first, second in pairwise(names)
        if _NAME_JOIN.fullmatch(doc.folded, first.end, second.start)
        if not is_place(doc.folded[second.start : second.end]) and not doc.quantities_in(second.start, second.end)
    ]


def has_maker(doc: Doc, end: int) -> bool:
    return _MADE_BY.match(doc.folded, end) is not None


def without_maker(argument: Argument, doc: Doc, phrase: Phrase) -> Phrase:
    """The song "Harbour Lights by Ana Ruiz" is called "Harbour Lights", but "Stand by Me" has no maker in it."""
    by = _MADE_BY.search(doc.folded, phrase.start, phrase.end)
    if by is None or phrase.origin == "quoted" or not count_words(doc.folded[by.end() : phrase.end]):
        return phrase
    return replace(phrase, end=by.start()) if _WORK.search(unpack_name(argument.field.name)) else phrase


def asks_about_it(doc: Doc, at: int) -> bool:
    """Whether the sentence at `at` asks a yes or no about something known, and not for another like it."""
    start, end = doc.sentence(at, at)
    return bool(_ASKS_WHETHER.search(doc.folded, start, end)) and not _ANOTHER.search(doc.folded, start, end)
