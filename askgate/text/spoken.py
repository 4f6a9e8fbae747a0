"""Codes as people say them: "B as in Bravo, double seven, oh three", "bob at corp dot example"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from askgate.languages import load
from askgate.text.segments import Span
from askgate.text.terms import UNSPACED, is_unspaced

_PAUSE = re.compile(r"[ ,，、·()\[\]-]{0,3}")
_SHORTEST_RUN = 3  # characters
_LONGEST_ACRONYM = 4
_LONGEST_TEXT = 5_000  # characters; nobody dictates more
_MARKS = "@._/:+-"


class Sound(NamedTuple):
    """A word or a phrase, and the characters that it stands for."""

    start: int
    end: int
    characters: str
    kind: Literal["spelled", "symbol", "word"]
    word: str  # as written: "mike" may be a name, and "dot" a part of one
    follows: bool  # whether it goes on from the sound before it


class _Words(NamedTuple):
    token: re.Pattern[str]
    spelled: dict[str, str]
    tens: dict[str, str]
    symbols: dict[str, str]
    repeats: dict[str, int]
    fillers: frozenset[str]
    capitals: frozenset[str]
    also_words: frozenset[str]


@cache
def _words() -> _Words:
    files = load("spoken").values()
    digits, tens, symbols, repeats = (
        {word: meaning for file in files for word, meaning in file.get(table, {}).items()}
        for table in ("digits", "tens", "symbols", "repeats")
    )
    connectors, fillers, capitals, also_words = (
        frozenset(word for file in files for word in file.get(name, ()))
        for name in ("connectors", "fillers", "capitals", "also_words")
    )
    letters = {word: word[0] for file in files for word in file.get("alphabet", {}).get("words", "").split()}
    unsplit = [word for word in (*letters, *symbols, *repeats, *fillers) if "-" in word or is_unspaced(word)]
    token = re.compile(
        rf"(?P<letter>[a-z]),? (?:{'|'.join(sorted(connectors))}) (?P=letter)[a-z-]+"
        rf"|{'|'.join(sorted(unsplit, key=len, reverse=True))}|[a-z0-9]+(?:'[a-z]+)?|[{UNSPACED}]"
        r"|[@_/+]|(?<=\w)[.:-](?=\w)"
    )
    return _Words(token, digits | letters, tens, symbols, repeats, fillers, capitals, also_words)


def read_sounds(text: str, folded: str) -> list[Sound]:
    words, sounds = _words(), list[Sound]()
    times, is_capital, opening, previous_end, follows = 1, False, None, 0, False
    for match in words.token.finditer(folded) if len(folded) <= _LONGEST_TEXT else ():
        word, (start, end) = match[0], match.span()
        gap, previous_end = folded[previous_end:start], end
        if opening is None:
            # A transcript may put a full stop after each character.
            is_stop = gap == ". " and bool(sounds) and sounds[-1].kind == "spelled" and len(sounds[-1].characters) == 1
            follows = bool(sounds) and (is_stop or _PAUSE.fullmatch(gap) is not None)
        if word in words.fillers or word in words.repeats:
            times, is_capital = words.repeats.get(word, times), is_capital or word in words.capitals
            opening = start if opening is None else opening
            continue
        characters = match["letter"] or words.spelled.get(word) or (word in words.tens and words.tens[word] + "0")
        is_short = len(word) <= _LONGEST_ACRONYM and text[start:end].isupper()
        if word in _MARKS or word in words.symbols:
            sound = Sound(start, end, words.symbols.get(word, word), "symbol", word, follows)
        elif characters or is_short or (len(word) == 1 and word.isascii()) or any(map(str.isdigit, word)):
            characters = (characters or word) * times
            sound = Sound(start, end, characters.upper() if is_capital else characters, "spelled", word, follows)
        else:
            sound = Sound(start, end, word, "word", word, follows and (opening is None or is_capital))
        if times > 1 and opening is not None:
            sound = sound._replace(start=opening)
        times, is_capital, opening = 1, False, None
        tens = sounds[-2 if sounds[-1].word == "-" and len(sounds) > 1 else -1] if sounds else sound
        is_unit = word in words.spelled and sound.characters in "123456789" and gap in ("", " ")
        if sounds and tens.word in words.tens and is_unit:  # "forty-two"
            del sounds[sounds.index(tens) :]
            sound = tens._replace(end=end, characters=tens.characters[0] + sound.characters, word=word)
        sounds.append(sound)
    return sounds


def spelled_runs(sounds: list[Sound]) -> Iterator[tuple[Span, str]]:
    """Each stretch that is spelled out from end to end, also without an edge that may be a mere word."""
    run: list[Sound] = []
    for sound in (*sounds, Sound(0, 0, "", "word", "", False)):
        is_part = sound.kind == "spelled" or (sound.kind == "symbol" and sound.characters not in "@:")
        if run and not (is_part and sound.follows):
            while run and run[-1].kind == "symbol":
                run.pop()
            yield from _readings(run)
            run = []
        if is_part and (run or sound.kind == "spelled" or sound.characters == "+"):
            run.append(sound)


def _readings(run: list[Sound]) -> Iterator[tuple[Span, str]]:
    def is_loose_end(sound: Sound) -> bool:
        return sound.word in _words().also_words

    for first in (0, 1) if run and is_loose_end(run[0]) else (0,):
        for last in (0, 1) if run and is_loose_end(run[-1]) and not run[-1].characters.isdigit() else (0,):
            part = run[first : len(run) - last]
            if len(part) > 1 and len(characters := "".join(each.characters for each in part)) >= _SHORTEST_RUN:
                yield (part[0].start, part[-1].end), characters


def find_dictated(sounds: list[Sound], address: str) -> list[Span]:
    """Where a mail address, a link or a file's name is said word by word, from its start to its end."""
    spans = []
    for first, opening in enumerate(sounds):
        if opening.kind == "symbol" and opening.characters != "/":
            continue
        before = sounds[first - 1] if opening.follows else None
        if before and _goes_on(before, opening) and before.word not in _words().also_words:
            continue
        at, last, is_spoken = 0, first, False
        while at < len(address) and last < len(sounds) and (last == first or sounds[last].follows):
            sound = sounds[last]
            said = next((each for each in (sound.word, sound.characters.lower()) if address.startswith(each, at)), None)
            if said is None and not (sound.word == "-" and len(sounds[last - 1].word) == 1):  # "s-m-i-t-h"
                break
            is_spoken |= sound.kind == "symbol" and said != sound.word
            at, last = at + len(said or ""), last + 1
        after = sounds[last] if last < len(sounds) and sounds[last].follows else None
        is_cut = after is not None and after.kind == "symbol" and after.characters != "@"
        if at == len(address) and is_spoken and not is_cut:
            spans.append((opening.start, sounds[last - 1].end))
    return spans


def _goes_on(before: Sound, sound: Sound) -> bool:
    """An "at" may merely lead up to an address: "reach me at bob at corp dot example"."""
    return before.characters != "@" if before.kind == "symbol" else before.kind == sound.kind == "spelled"
