"""The words with which people ask for what a program does."""

from functools import cache

from askgate.languages import load
from askgate.text.terms import terms


@cache
def phrases(section: str, key: str) -> tuple[str, ...]:
    """One entry of programs.toml in every language, as written."""
    entries = (language.get(section, {}).get(key, "") for language in load("programs").values())
    return tuple(each.strip() for entry in entries for each in entry.split(",") if each.strip())


@cache
def written(key: str) -> frozenset[str]:
    return frozenset(word for entry in phrases("words", key) for word in entry.split())


@cache
def words(key: str) -> frozenset[str]:
    """The terms of one group of words."""
    return frozenset(terms(" ".join(written(key))))


@cache
def all_intents() -> tuple[str, ...]:
    return tuple({intent: None for language in load("programs").values() for intent in language.get("intents", ())})
