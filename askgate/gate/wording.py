"""One language's phrases, and how values and users' words are shown in them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from askgate.errors import InputError
from askgate.gate.spoken import spoken
from askgate.languages import load

_LONGEST_TEXT = 200
_JOINERS = "\u200c\u200d"  # invisible, but part of emoji and of some scripts' spelling


class Wording:
    """The file wording.toml of one language."""

    def __init__(self, language: str) -> None:
        phrases = load("wording")[language]
        self.language = language
        self.words: dict[str, str] = phrases["words"]
        self.questions: dict[str, str] = phrases["questions"]
        self.why: dict[str, str] = phrases["why"]
        self.action: dict[str, str] = phrases["action"]
        self.prompt: dict[str, str] = phrases["prompt"]
        self.card: dict[str, str] = phrases["card"]
        self.sources: dict[str, str] = phrases["sources"]
        self.plans: dict[str, str] = phrases["plans"]
        self.handoff: dict[str, str] = phrases["handoff"]
        self.grammar = {name: re.compile(pattern) for name, pattern in phrases["grammar"].items()}

    def quote(self, text: str) -> str:
        is_fit = len(text) <= _LONGEST_TEXT and text.isprintable()
        return f"“{text if is_fit else printable(shorten(text))}”"

    def with_label(self, label: str | None, value: Any, shown: str) -> str:
        """A value under its label. Two records may share a name, so the value stays, unless the label says it all."""
        if label is None:
            return shown
        return label if label == self.spoken(value) else self.quote(label) + self.words["aside"].format(shown)

    def spoken(self, value: Any) -> str | None:
        return spoken(value, self.language)

    def show(self, value: Any) -> str:
        return self.quote(value) if isinstance(value, str) else shorten(self.show_whole(value))

    def show_whole(self, value: Any, labels: Mapping[Any, str] | None = None, depth: int = 0) -> str:
        """`labels` are what people call the strings and whole numbers in it."""
        if labels and type(value) in (str, int) and value in labels:
            return self.with_label(labels[value], value, self.show_whole(value))
        if isinstance(value, str):
            return f"“{printable(value)}”"
        if isinstance(value, bool):
            return self.words["yes" if value else "no"]
        if isinstance(value, (int, float)):
            return printable(str(value))
        if value is None or (isinstance(value, (Mapping, list, tuple)) and not value):
            return self.words["nothing"]
        if depth > 32:
            return "…"
        if isinstance(value, Mapping):
            entry = self.words["entry"].format
            parts = [
                entry(name=humanise(str(k)), value=self.show_whole(v, labels, depth + 1)) for k, v in value.items()
            ]
        elif isinstance(value, list | tuple):
            parts = [self.show_whole(item, labels, depth + 1) for item in value]
        else:
            return printable(str(value))
        joined = self.words["comma"].join(parts)
        return f"({joined})" if depth and len(parts) > 1 else joined

    def either(self, choices: Sequence[str]) -> str:
        *others, last = choices
        return self.words["or"].format(others=self.words["comma"].join(others), last=last) if others else last


def wording_for(language: str) -> Wording:
    known = load("wording")
    if isinstance(language, str) and language in known:
        return _wording(language)
    code = language if isinstance(language, str) else ""
    code = code.lower().replace("_", "-").partition("-")[0]
    if code not in known:
        raise InputError(f"language is {language!r}, which askgate does not speak. Use one of: {', '.join(known)}.")
    return _wording(code)


_wording = cache(Wording)


def printable(text: str) -> str:
    """`text` on one line, with terminal escapes and direction overrides spelt out so that they cannot act."""
    if text.isprintable():
        return text
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() or char in _JOINERS else ascii(char)[1:-1] for char in line)


def shorten(text: str) -> str:
    """Cuts the middle, since the end of an address or a path says as much as its start."""
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]}…{text[-half:]}"


_WORD_BREAK = re.compile(r"[_\-.$\s]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def humanise(name: str) -> str:
    """`deliveryDate` and `delivery_date` as "delivery date"."""
    words = [word if word.isupper() else word.lower() for word in _WORD_BREAK.split(shorten(name)) if word]
    return printable(" ".join(words) or name)
