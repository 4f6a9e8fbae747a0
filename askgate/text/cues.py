"""Finds the phrases that negate, correct, accept or place a value, in one pass over a text."""

import re
from collections import defaultdict
from functools import cache
from itertools import accumulate, compress
from typing import NamedTuple

from askgate.languages import load, load_shared
from askgate.text.folding import fold
from askgate.text.terms import is_unspaced
from askgate.text.trie import longest_of


class Cue(NamedTuple):
    start: int
    end: int
    tags: frozenset[str]


def _tags_by_phrase() -> dict[str, frozenset[str]]:
    tags: defaultdict[str, set[str]] = defaultdict(set)
    for language in load("cues").values():
        for tag, phrases in language["cues"].items():
            for phrase in map(str.strip, fold(phrases).split(",")):
                tags[phrase].add(tag)
                tags[phrase.replace("'", "")].add(tag)
    return {phrase: frozenset(found) for phrase, found in tags.items()}


_TAGS = _tags_by_phrase()
_LONGEST_REPLY = 20  # characters
_TOKEN = re.compile(r"([^ ](?:(?<=[a-z0-9])[a-z0-9_/@']*+)?+)")


def _phrases_by_opening() -> dict[str, list[str]]:
    phrases: dict[str, list[str]] = {}
    for phrase in _TAGS:
        if opening := _TOKEN.match(phrase):
            phrases.setdefault(opening[0], []).append(phrase)
    return phrases


_PHRASES = _phrases_by_opening()


@cache
def _opened_by(token: str) -> re.Pattern[str]:
    """Compiled on first use: one pattern for all cues would take longer than the rest of a first check."""
    words = {phrase for phrase in _PHRASES[token] if phrase[0].isalnum() and not is_unspaced(phrase)}
    # A word inside a code, a path or an address is no cue.
    whole_word = rf"(?<![a-z0-9_/@'-]){longest_of(words)}(?![a-z0-9_/@']|\.[a-z])"
    signs = longest_of(set(_PHRASES[token]) - words)
    return re.compile(f"{whole_word}|{signs}" if words else signs)


def find_cues(folded: str, start: int = 0, end: int | None = None) -> list[Cue]:
    cues, stop = [], len(folded) if end is None else end
    pieces = _TOKEN.split(folded[start:stop])
    starts = accumulate(map(len, pieces), initial=start)
    # Only the tokens that open a phrase reach this loop.
    for token, at in compress(zip(pieces, starts, strict=False), map(_PHRASES.get, pieces)):
        if at >= start and (match := _opened_by(token).match(folded, at, stop)):
            start = match.end()
            cues.append(Cue(at, start, _TAGS[match[0]]))
    return cues


def foreign_reply(folded: str) -> list[Cue]:
    """A message that is a bare yes or no in a language with no folder."""
    reply = folded.strip(" .!¡。\n").replace(",", "") if len(folded) <= _LONGEST_REPLY else ""
    return [Cue(0, len(folded), tags)] if reply and (tags := _foreign_replies().get(reply)) else []


@cache
def _foreign_replies() -> dict[str, frozenset[str]]:
    replies = load_shared("others")["replies"]
    tags = {"yes": frozenset({"yes", "affirms"}), "no": frozenset({"no"})}
    return {fold(word.strip()): tags[answer] for answer, words in replies.items() for word in words.split(",")}


def tags_of(folded: str) -> set[str]:
    return {tag for cue in find_cues(folded) for tag in cue.tags}
