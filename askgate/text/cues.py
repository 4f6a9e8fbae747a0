"""Finds the phrases that negate, correct, accept or place a value, in one pass over a text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from askgate.languages import load
from askgate.text.terms import is_unspaced


class Cue(NamedTuple):
    start: int
    end: int
    tags: frozenset[str]


def _tags_by_phrase() -> dict[str, frozenset[str]]:
    tags: defaultdict[str, set[str]] = defaultdict(set)
    for language in load("cues").values():
        for tag, phrases in language["cues"].items():
            for phrase in map(str.strip, phrases.split(",")):
                tags[phrase].add(tag)
                tags[phrase.replace("'", "")].add(tag)
    return {phrase: frozenset(found) for phrase, found in tags.items()}


def _longest_of(phrases: Iterable[str]) -> str:
    """A pattern shaped as a trie: a flat alternation would try every phrase at every word."""
    trie: dict[str, Any] = {}
    for phrase in phrases:
        node = trie
        for character in phrase:
            node = node.setdefault(character, {})
        node[""] = {}

    def pattern(node: dict[str, Any]) -> str:
        branches = [re.escape(character) + pattern(rest) for character, rest in node.items() if character]
        if not branches:
            return ""
        if len(node) == 1:
            return branches[0]
        return f"(?:{'|'.join(branches)}){'?' if '' in node else ''}"

    return pattern(trie)


_TAGS = _tags_by_phrase()
_WORDS = {phrase for phrase in _TAGS if phrase[0].isalnum() and not is_unspaced(phrase)}
# A word inside a code, a path or an address is no cue.
_WHOLE_WORDS = rf"(?<![a-z0-9_/@'-]){_longest_of(sorted(_WORDS))}(?![a-z0-9_/@']|\.[a-z])"
_SIGNS = sorted(_TAGS.keys() - _WORDS)
_ASCII_CUE = re.compile(f"{_WHOLE_WORDS}|{_longest_of(sign for sign in _SIGNS if sign.isascii())}")
_ANY_CUE = re.compile(f"{_WHOLE_WORDS}|{_longest_of(_SIGNS)}")


def find_cues(folded: str, start: int = 0, end: int | None = None) -> list[Cue]:
    pattern = _ASCII_CUE if folded.isascii() else _ANY_CUE
    matches = pattern.finditer(folded, start, len(folded) if end is None else end)
    return [Cue(match.start(), match.end(), _TAGS[match[0]]) for match in matches]


def tags_of(folded: str) -> set[str]:
    return {tag for cue in find_cues(folded) for tag in cue.tags}
