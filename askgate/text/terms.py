"""Text as comparable terms: stems where words are spaced, character pairs where they are not."""

import re
import threading
from functools import cache
from itertools import chain, filterfalse
from operator import add

import Stemmer

from askgate.caching import CLEARERS
from askgate.languages import load
from askgate.text.folding import fold

UNSPACED = "".join(language.get("unspaced", "") for language in load("language").values())
LETTER = rf"[^\W_{UNSPACED}]"

_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?")
_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SHORTEST_ROOT = 5
_LONGEST_ENDING = 3
_LONGEST_KEPT_WORD = 40
_MOST_KEPT_WORDS = 20_000
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")


@cache
def _spaced_word() -> re.Pattern[str]:
    """Compiled on first use, since a range of thousands of characters takes milliseconds."""
    return re.compile(rf"{LETTER}+(?:'[a-z]+)?")


@cache
def listed(group: str) -> tuple[str, ...]:
    """The words of one group in every language, as written."""
    return tuple(word for cues in load("cues").values() for word in fold(cues["words"].get(group, "")).split())


STOP_WORDS = frozenset(listed("stop"))
_is_stop_word = STOP_WORDS.__contains__
_STOP_CHARACTERS = re.compile("|".join(word for word in STOP_WORDS if _UNSPACED_RUN.fullmatch(word)))


class _Stemmers(threading.local):
    """A stemmer keeps state, so each thread has its own. Its cache is off, as no other thread could clear it."""

    def __init__(self) -> None:
        self.all = [Stemmer.Stemmer(entry["stemmer"], 0) for entry in load("language").values() if "stemmer" in entry]


_STEMMERS = _Stemmers()


def _stems(words: list[str]) -> list[str]:
    for stemmer in _STEMMERS.all:
        words = stemmer.stemWords(words)
    return words


_SYNONYMS = {
    stem: head
    for cues in load("cues").values()
    for head, others in zip(_stems(list(cues["synonyms"])), cues["synonyms"].values(), strict=True)
    for stem in _stems(fold(others).split())
}


def spaced_words(folded: str) -> list[str]:
    return (_ASCII_WORD if folded.isascii() else _spaced_word()).findall(folded)


def unspaced_runs(folded: str) -> list[str]:
    return [] if folded.isascii() else _UNSPACED_RUN.findall(_STOP_CHARACTERS.sub(" ", folded))


def is_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED_RUN.search(text) is not None


def _read_terms(folded: str) -> list[str]:
    found = _stems(list(filterfalse(_is_stop_word, spaced_words(folded))))
    for run in unspaced_runs(folded):
        found += map(add, run, run[1:]) if len(run) > 1 else run
    return list(map(_SYNONYMS.get, found, found))


class _TermsByWord(dict[str, tuple[str, ...]]):
    """A bounded cache. A plain lookup takes half the time of a call through `lru_cache`."""

    def __missing__(self, word: str) -> tuple[str, ...]:
        found = tuple(_read_terms(word))
        if len(self) >= _MOST_KEPT_WORDS:
            self.clear()
        if len(word) <= _LONGEST_KEPT_WORD:
            self[word] = found
        return found


_KEPT_WORDS = _TermsByWord()
_terms_of_word = _KEPT_WORDS.__getitem__
CLEARERS.append(_KEPT_WORDS.clear)


def term_list(folded: str) -> list[str]:
    """The terms of `folded`, without stop words; in order, where it is in one script."""
    return [*chain.from_iterable(map(_terms_of_word, folded.split()))] if folded.isascii() else _read_terms(folded)


def terms(folded: str) -> set[str]:
    return set(term_list(folded))


def term_spans(folded: str) -> dict[str, list[tuple[int, int]]]:
    """Where each term stands."""
    words = list((_ASCII_WORD if folded.isascii() else _spaced_word()).finditer(folded))
    found = list(zip(_stems(list(map(re.Match.group, words))), map(re.Match.span, words), strict=True))
    for run in () if folded.isascii() else _UNSPACED_RUN.finditer(_STOP_CHARACTERS.sub(" ", folded)):
        width = min(2, len(run[0]))
        found += [(folded[i : i + width], (i, i + width)) for i in range(run.start(), run.end() - width + 1)]
    spans: dict[str, list[tuple[int, int]]] = {}
    for term, span in found:
        spans.setdefault(_SYNONYMS.get(term, term), []).append(span)
    return spans


def akin(wanted: str, found: set[str]) -> set[str]:
    """The terms in `found` that differ from the wanted one only by an ending which the stemmer leaves on."""
    if len(wanted) < _SHORTEST_ROOT or not wanted.isalpha():
        return set()
    root = wanted[:_SHORTEST_ROOT]
    return {
        term
        for term in found
        if term.startswith(root)
        and abs(len(term) - len(wanted)) <= _LONGEST_ENDING
        and (term.startswith(wanted) or wanted.startswith(term))
    }


def character_terms(folded: str) -> set[str]:
    """Single characters as terms: in unspaced text a verb or a measure word is often just one."""
    return {_SYNONYMS.get(character, character) for run in unspaced_runs(folded) for character in run}


def count_words(folded: str) -> int:
    """About how many words `folded` has, without stop words."""
    spaced = len(list(filterfalse(_is_stop_word, spaced_words(folded))))
    return spaced if folded.isascii() else spaced + sum((len(run) + 1) // 2 for run in unspaced_runs(folded))


def unpack_name(identifier: str) -> str:
    """`checkInDate` or `check_in_date` as "check in date"."""
    return fold(identifier if identifier.islower() else _CAMEL_HUMP.sub(" ", identifier)).replace("_", " ")


@cache
def group(name: str) -> frozenset[str]:
    """The terms of one group of schema words."""
    return frozenset(_SYNONYMS.get(stem, stem) for stem in _stems(list(listed(name))))


_TITLE_CHARACTERS = "".join(title for title in group("titles") if len(title) == 1 and is_unspaced(title))


def without_title(folded: str) -> str:
    """An unspaced name without a title of one character at its end, such as the word for "city"."""
    return folded.rstrip(_TITLE_CHARACTERS)
