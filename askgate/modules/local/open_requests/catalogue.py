"""The kinds of detail and of risk that the local reader can name, from each language's details.toml."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from askgate.languages import DEFAULT_LANGUAGE, load
from askgate.text.folding import fold


@dataclass(frozen=True, slots=True)
class Detail:
    name: str
    kind: Literal["intent", "epistemic"]
    severity: float
    when: re.Pattern[str]
    needed: re.Pattern[str]
    given: re.Pattern[str]
    given_by: tuple[str, ...]
    replaces: tuple[str, ...]
    options: frozenset[str]  # folded, in every language


def entry(section: str, name: str, language: str = DEFAULT_LANGUAGE) -> dict[str, Any]:
    """One detail's or risk's wording; in the default language where `language` has none."""
    files = load("details")
    found: dict[str, Any] = files.get(language, {}).get(section, {}).get(name) or files[DEFAULT_LANGUAGE][section][name]
    return found


@cache
def pattern(*keys: str) -> re.Pattern[str]:
    """The pattern under `keys`, in any language: a Chinese request may well say "Python"."""
    choices = [file["whole"].format(found) for file in load("details").values() if (found := _under(file, keys))]
    return re.compile("|".join(choices) or "(?!)")


def names(section: str) -> list[str]:
    return list(load("details")[DEFAULT_LANGUAGE][section])


@cache
def details() -> tuple[Detail, ...]:
    return tuple(
        Detail(
            name=name,
            kind=fields.get("kind", "intent"),
            severity=fields["severity"],
            when=pattern("details", name, "when"),
            needed=pattern("details", name, "needed"),
            given=pattern("details", name, "given"),
            given_by=tuple(fields.get("given_by", ())),
            replaces=tuple(fields.get("replaces", ())),
            options=frozenset(
                fold(option) for code in load("details") for option in entry("details", name, code).get("options", ())
            ),
        )
        for name, fields in load("details")[DEFAULT_LANGUAGE]["details"].items()
    )


def _under(table: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        table = table.get(key, {})
    return table
