"""Language folders from outside the package: where they are, whether they are sound, and what English fills in."""

import os
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any
from unicodedata import normalize

from askgate.errors import InputError

VARIABLE = "ASKGATE_LANGUAGES"
SHIPPED = Path(__file__).parent

Table = dict[str, Any]

# What is said to people, and so falls back on English: whole files, or one table of a file.
_WORDING = {
    **dict.fromkeys(("wording", "replies", "policy", "reading", "simulation")),
    **{"history": "summary", "prose": "wording", "filling": "questions"},
}
# Where a language brings keys of its own.
_OPEN = re.compile(
    r"cues\.synonyms|quantities\.(?:patterns|words)|names\.\w+|prose\.first_person|(?:spoken|paths|nicknames)\.\w+"
)
_VARIANT = re.compile(r"_(?:noun|amount|clause|quoted)$")
_PATTERN = re.compile(
    r"language\.(?!stemmer|telling|name_links|unspaced)|filling\.(?!questions)|wording\.(?:grammar|descriptions)"
    r"|(?:facts|prose)\.patterns|quantities\.(?:patterns|rules\.\d+\.(?:pattern|before))"
)
_DEFAULTS: dict[str, Table] = {
    "language": {"word": "(?!)"},
    "quantities": {"latin": True},
    "names": {"common_words": ""},
    "facts": {"words": {"generic": ""}},
    "details": {"whole": "(?:{})", "filler": ""},
    "completion": {"claims": ["(?!)"]},
}
_KINDS = {str: "text", dict: "a table", list: "a list", bool: "true or false"}
_CODE = re.compile(r"[a-z]{2,3}")

_NAMED = os.environ.get(VARIABLE, "")


def check_unchanged() -> None:
    """Tables are built from the folders while askgate is imported, so a later change would silently do nothing."""
    if os.environ.get(VARIABLE, "") != _NAMED:
        raise InputError(f"{VARIABLE} has changed since askgate was imported. Set it before the first import.")


@cache
def added() -> dict[str, dict[str, Table]]:
    """The files of each added language, by its code and then by their names. Raises InputError for a bad folder."""
    languages: dict[str, dict[str, Table]] = {}
    for folder in (Path(each).expanduser().absolute() for each in _NAMED.split(os.pathsep) if each):
        if not _CODE.fullmatch(folder.name) or not any(folder.glob("*.toml")):
            raise InputError(f"{VARIABLE}: {folder} is no folder of TOML files named for a language's code, as de/ is.")
        if folder.name in languages or (SHIPPED / folder.name).is_dir():
            raise InputError(f"{VARIABLE}: {folder} is a second folder for {folder.name!r}. Each language has one.")
        languages[folder.name] = _read_folder(folder)
    return languages


def _read_folder(folder: Path) -> dict[str, Table]:
    from babel import localedata

    if not localedata.exists(folder.name):
        raise InputError(f"{VARIABLE}: {folder.name!r} in {folder} is no language's code. Use its ISO 639 code.")
    files = {file.stem: _read_file(file) for file in sorted(folder.glob("*.toml"))}
    return {part: _completed(part, files.get(part, {})) for part in {*files, *_WORDING, "language"}}


def _read_file(file: Path) -> Table:
    if not (shipped := _shipped(file.stem)):
        known = ", ".join(sorted(each.name for each in SHIPPED.glob("en/*.toml")))
        raise InputError(f"{file} is no file of a language folder. Use one of: {known}.")
    try:
        table = tomllib.loads(normalize("NFC", file.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError(f"{file} is not in UTF-8. Save it as that.") from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{file} cannot be read: {error}.") from None
    for key, problem in _problems(file.stem, table, shipped):
        raise InputError(f"{file}: {key.partition('.')[2]!r} {problem}.")
    return table


def _problems(key: str, value: Any, models: list[Any]) -> Iterator[tuple[str, str]]:
    """`models` are what the shipped languages have under the same key."""
    alike = [each for each in models if type(each) is type(value)]
    if models and not alike:
        yield key, f"must be {_KINDS.get(type(models[0]), 'a number')}, as it is in English"
    elif isinstance(value, dict):
        for name, entry in value.items():
            like = [each[found] for each in alike for found in (name, _VARIANT.sub("", name)) if found in each]
            if not like and not _OPEN.match(key):
                yield f"{key}.{name}", "is no key of this file. Translate the values, and keep the English keys"
            yield from _problems(f"{key}.{name}", entry, like or [v for each in alike for v in each.values()][:1])
    elif isinstance(value, list):
        for index, entry in enumerate(value):
            yield from _problems(f"{key}.{index}", entry, [item for each in alike for item in each])
            if key == "quantities.rules":
                yield from _rule_problems(f"{key}.{index}", entry)
    elif isinstance(value, str) and (problem := _text_problem(key, value, alike)):
        yield key, problem


def _rule_problems(key: str, rule: Table) -> Iterator[tuple[str, str]]:
    for name in sorted({"on", "read", "pattern"} - rule.keys()):
        yield f"{key}.{name}", "is missing"
    readers = {each["read"] for file in _shipped("quantities") for each in file["rules"]}
    if rule["read"] not in readers:
        yield f"{key}.read", f"must be one of: {', '.join(sorted(readers))}"


def _text_problem(key: str, text: str, models: list[str]) -> str | None:
    part, table, *_ = key.split(".")
    if key == "language.stemmer":
        import Stemmer

        return None if text in Stemmer.algorithms() else f"must be one of: {', '.join(Stemmer.algorithms())}"
    try:
        if _PATTERN.match(key):
            re.compile(text)
        elif part in _WORDING and _WORDING[part] in (None, table) and table != "markdown":
            known = {name for each in models for name in _placeholders(each)}
            if strange := _placeholders(text) - known:
                return f"has the placeholder {{{min(strange)}}}, which the English phrase lacks"
    except re.error as error:
        return f"is no regular expression: {error}"
    except ValueError:
        return "has a brace without its partner"
    return None


def _placeholders(phrase: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(phrase) if name is not None}


def _completed(part: str, own: Table) -> Table:
    """Wording that the file lacks is English. Words that it lacks match nothing."""
    english = _shipped(part)[0]
    if part in _WORDING and _WORDING[part] is None:
        return _laid_over(english, own)
    blank = {key: type(value)() for key, value in english.items() if isinstance(value, dict | list)}
    if table := _WORDING.get(part):
        blank[table] = english[table]
    return _laid_over(blank | _DEFAULTS.get(part, {}), own)


def _laid_over(base: Table, own: Table) -> Table:
    # An English variant of a phrase would be chosen before the translation of the phrase itself.
    kept = {key: value for key, value in base.items() if key in own or _VARIANT.sub("", key) not in own}
    return kept | {k: _laid_over(kept.get(k, {}), v) if isinstance(v, dict) else v for k, v in own.items()}


@cache
def _shipped(part: str) -> list[Table]:
    """English first."""
    return [tomllib.loads(file.read_text(encoding="utf-8")) for file in sorted(SHIPPED.glob(f"*/{part}.toml"))]
