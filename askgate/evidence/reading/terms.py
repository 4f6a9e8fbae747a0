"""Text as comparable terms: stems where words are spaced, character pairs where they are not."""

import re
import threading
from collections.abc import Iterable
from functools import cache

import Stemmer

from askgate.evidence.folding import fold
from askgate.languages import load

UNSPACED = "".join(language.get("unspaced", "") for language in load("language").values())
LETTER = rf"[^\W_{UNSPACED}]"

_SPACED_WORD = re.compile(rf"{LETTER}+(?:'[a-z]+)?")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?")
_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SHORTEST_ROOT = 5
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")


def listed(group: str) -> list[str]:
    """The words of one group in every language, as written."""
    return [word for cues in load("cues").values() for word in cues["words"].get(group, "").split()]


STOP_WORDS = frozenset(listed("stop"))
_STOP_CHARACTERS = re.compile("|".join(word for word in STOP_WORDS if _UNSPACED_RUN.fullmatch(word)))


class _Stemmers(threading.local):
    """A stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.all = [Stemmer.Stemmer(entry["stemmer"]) for entry in load("language").values() if "stemmer" in entry]


_STEMMERS = _Stemmers()


def _stems(words: list[str]) -> list[str]:
    for stemmer in _STEMMERS.all:
        words = stemmer.stemWords(words)
    return words


_SYNONYMS = {
    stem: _stems([head])[0]
    for cues in load("cues").values()
    for head, others in cues["synonyms"].items()
    for stem in _stems(others.split())
}


def spaced_words(folded: str) -> list[str]:
    return (_ASCII_WORD if folded.isascii() else _SPACED_WORD).findall(folded)


def unspaced_runs(folded: str) -> list[str]:
    return [] if folded.isascii() else _UNSPACED_RUN.findall(_STOP_CHARACTERS.sub(" ", folded))


def is_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED_RUN.search(text) is not None


def term_list(folded: str) -> list[str]:
    """The terms of `folded`, without stop words; in order, where it is in one script."""
    found = _stems([word for word in spaced_words(folded) if word not in STOP_WORDS])
    for run in unspaced_runs(folded):
        found += [run[i : i + 2] for i in range(len(run) - 1)] or [run]
    return [_SYNONYMS.get(term, term) for term in found]


def terms(folded: str) -> set[str]:
    return set(term_list(folded))


def term_spans(folded: str) -> dict[str, list[tuple[int, int]]]:
    """Where each term stands."""
    words = list((_ASCII_WORD if folded.isascii() else _SPACED_WORD).finditer(folded))
    found = list(zip(_stems([word[0] for word in words]), (word.span() for word in words), strict=True))
    for run in () if folded.isascii() else _UNSPACED_RUN.finditer(_STOP_CHARACTERS.sub(" ", folded)):
        width = min(2, len(run[0]))
        found += [(folded[i : i + width], (i, i + width)) for i in range(run.start(), run.end() - width + 1)]
    spans: dict[str, list[tuple[int, int]]] = {}
    for term, span in found:
        spans.setdefault(_SYNONYMS.get(term, term), []).append(span)
    return spans


def akin(wanted: Iterable[str], found: set[str]) -> set[str]:
    """The terms in `found` that differ from a wanted one only by an ending which the stemmer leaves on."""
    stems = tuple(term for term in wanted if len(term) >= _SHORTEST_ROOT and term.isalpha())
    return {
        term
        for term in (found if stems else ())
        if len(term) >= _SHORTEST_ROOT
        for stem in stems
        if abs(len(term) - len(stem)) <= 3 and (term.startswith(stem) or stem.startswith(term))
    }


def character_terms(folded: str) -> set[str]:
    """Single characters as terms: in unspaced text a verb or a measure word is often just one."""
    return {_SYNONYMS.get(character, character) for run in unspaced_runs(folded) for character in run}


def count_words(folded: str) -> int:
    """About how many words `folded` has, without stop words."""
    spaced = sum(word not in STOP_WORDS for word in spaced_words(folded))
    return spaced + sum((len(run) + 1) // 2 for run in unspaced_runs(folded))


def unpack_name(identifier: str) -> str:
    """`checkInDate` or `check_in_date` as "check in date"."""
    return fold(_CAMEL_HUMP.sub(" ", identifier)).replace("_", " ")


@cache
def group(name: str) -> frozenset[str]:
    """The terms of one group of schema words."""
    return frozenset(_SYNONYMS.get(stem, stem) for stem in _stems(listed(name)))
