"""How names are compared, and the everyday ones that names.toml adds to those of the libraries."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from askgate.languages import load
from askgate.text.folding import fold

if TYPE_CHECKING:
    from babel import Locale

LONGEST_NAME = 80


def key_of(folded: str) -> str:
    """The same for "st. john's" and "st johns", or "winston-salem" and "winston salem"."""
    if folded.isalpha():
        return folded
    return " ".join(folded.replace(".", "").replace("'", "").replace("-", " ").replace("_", " ").split())


@cache
def everyday_names(table: str) -> dict[str, list[str]]:
    """One table of names.toml, folded, with every language's names together."""
    merged: dict[str, list[str]] = {}
    for words in load("names").values():
        for thing, names in words.get(table, {}).items():
            merged.setdefault(thing, []).extend(map(fold, names))
    return merged


@cache
def common_words() -> frozenset[str]:
    return frozenset(word for words in load("names").values() for word in words["common_words"].split())


@cache
def locales() -> "list[Locale]":
    from babel import Locale

    return [Locale(code) for code in load("names")]


def respellings(name: str) -> list[str]:
    """`name` and its regular variants: "st louis" for "saint louis", 杭州 for 杭州市."""
    any_rule, rules = _respelling_rules()
    if not any_rule.search(name):
        return [name]
    return [name, *(pattern.sub(other, name) for pattern, other in rules if pattern.search(name))]


def telling(names: Iterable[str]) -> frozenset[str]:
    """The names whose presence in a text says something."""
    common = common_words()
    return frozenset(name for name in names if name not in common and (len(name) > 1 or not name.isalnum()))


@cache
def _respelling_rules() -> tuple[re.Pattern[str], list[tuple[re.Pattern[str], str]]]:
    rules = [rule for words in load("names").values() for rule in words["respellings"]]
    any_rule = re.compile("|".join(pattern for pattern, _ in rules))
    return any_rule, [(re.compile(pattern), other) for pattern, other in rules]
