"""Turns each language's quantities.toml into regular expressions.

`words` are tables from a meaning to its spellings, and `patterns` are named pieces of regular expression. In a
pattern, `{name}` stands for either, and `<name>` or `<name2>` also captures it. A rule is tried only at the words
listed in its `on`, and its `read` names the function that makes sense of the match. Its `before` must end where the
match starts. Its `when` names a cheap test that neighbouring rules share, so that one failure skips them all.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby

from askgate.errors import InputError
from askgate.languages import load, pattern
from askgate.languages.folders import added
from askgate.text.folding import fold
from askgate.text.trie import longest_of

DIGITS = "0123456789"
LOOK_BACK = 40

_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}|(?<!\?P)<(([a-z_]+)2?)>")
_WORD_END = "(?!(?<=[a-z])[a-z])"


@cache
def meanings(table: str) -> dict[str, str]:
    """What each spelling in the table means, in any language."""
    return {word: meaning for code in load("quantities") for word, meaning in _table(code, table).items()}


@cache
def shared_pattern(name: str, template: str = "%s") -> re.Pattern[str]:
    """The named pattern or table of any language, set into `template`."""
    return pattern("quantities", name, within=template, flags=re.ASCII, expand=_written_out)


def just_before(name: str, text: str, position: int) -> re.Match[str] | None:
    """The match of the named pattern that ends at `position`."""
    return shared_pattern(name, r"%s\Z").search(text, max(0, position - LOOK_BACK), position)


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words` that ends where a word does."""
    return f"{longest_of(words)}{_WORD_END}"


@dataclass
class QuantityRule:
    language: str
    read: str
    source: str
    before_source: str | None
    when: str | None

    # Compiled on first use: most programs never meet most rules.
    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(_expand(self.language, self.source), re.ASCII)

    @cached_property
    def _before(self) -> re.Pattern[str]:
        return re.compile(_expand(self.language, rf"(?:{self.before_source})\Z"), re.ASCII)

    def fits_after(self, text: str, position: int) -> bool:
        return bool(self._before.search(text, max(0, position - LOOK_BACK), position))


RuleGroups = list[tuple[re.Pattern[str] | None, list[QuantityRule]]]


@dataclass(slots=True)
class Grammar:
    trigger: re.Pattern[str]  # one character, then the trigger as group 1
    rules: Callable[[str], RuleGroups]  # of a trigger, in the order to try them


@cache
def grammar(ascii_only: bool) -> Grammar:
    """The rules for a text. Those of other scripts come first: they are the more specific about digits."""
    listed: list[tuple[QuantityRule, set[str]]] = []
    for code, language in sorted(load("quantities").items(), key=lambda item: item[1]["latin"]):
        if ascii_only and not language["latin"]:
            continue
        for entry in language["rules"]:
            rule = QuantityRule(code, entry["read"], entry["pattern"], entry.get("before"), entry.get("when"))
            listed.append((rule, _triggers(code, entry["on"])))

    @cache
    def rules(trigger: str) -> RuleGroups:
        # The scan stops at the longest trigger, so "next week" must bring the rules of "next" too.
        starts = _beginnings(trigger)
        return _grouped(rule for rule, words in listed if words & starts)

    triggers = {word for _, words in listed for word in words}
    latin = any_of(word for word in triggers if word[0].isascii() and word[0].isalnum())
    others = longest_of(word for word in triggers if not (word[0].isascii() and word[0].isalnum()))
    # Starting with a set of characters lets `re` skip to the next one in a tight loop.
    trigger = rf"[^a-z0-9]({latin}|{others})" if ascii_only else rf"(?s:.)({others}|(?<![a-z0-9]){latin})"
    return Grammar(re.compile(trigger), rules)


def _grouped(rules: Iterable[QuantityRule]) -> RuleGroups:
    groups = groupby(rules, lambda rule: rule.when)
    return [(shared_pattern(when) if when else None, list(group)) for when, group in groups]


def _beginnings(word: str) -> set[str]:
    return {word[:end] for end in range(1, len(word) + 1) if not re.fullmatch("[a-z]{2}", word[end - 1 : end + 1])}


def _triggers(code: str, on: str) -> set[str]:
    words: set[str] = set()
    for entry in on.split("|"):
        if entry == "{digits}":
            words.update(DIGITS)
        else:
            words.update(_table(code, entry[1:-1]) if entry.startswith("{") else [entry])
    return words


def _written_out(code: str, name: str) -> str | None:
    language = load("quantities")[code]
    return _expand(code, f"{{{name}}}") if name in language["patterns"] or name in language["words"] else None


@cache
def _table(code: str, name: str) -> dict[str, str]:
    table = load("quantities")[code]["words"].get(name, {})
    return {
        word: meaning
        for meaning, spellings in table.items()
        for word in (fold(spellings) if code in added() else spellings).split("|")
    }


def _expand(code: str, source: str) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        name = placeholder[1] or placeholder[3]
        piece = load("quantities")[code]["patterns"].get(name)
        body = _expand(code, piece) if piece else any_of(_table(code, name) or _missing(code, name))
        return f"(?P<{placeholder[2]}>{body})" if placeholder[2] else f"(?:{body})"

    return _PLACEHOLDER.sub(fill, source)


def _missing(code: str, name: str) -> list[str]:
    raise InputError(f"{code}/quantities.toml uses {name!r}. Define it under [words] or [patterns].")
