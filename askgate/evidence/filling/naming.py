"""What the words around a name say about it."""

import re
from itertools import pairwise

from askgate.evidence.filling.phrases import Phrase, any_language
from askgate.evidence.reading.passage import Passage

_BEFORE_NO_NAME = re.compile(any_language("before_no_name"))
_PLACEHOLDER = re.compile(any_language("placeholder"))
_NAME_JOIN = re.compile(any_language("name_join"))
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
    ]


def asks_about_it(passage: Passage, at: int) -> bool:
    """Whether the sentence at `at` asks a yes or no about something known, and not for another like it."""
    start, end = passage.sentence(at, at)
    return bool(_ASKS_WHETHER.search(passage.folded, start, end)) and not _ANOTHER.search(passage.folded, start, end)
