"""Time zones as people and programs name them: Europe/Berlin, UTC+8, "ET", "Berlin time", 北京时间."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from askgate.caching import sized_cache
from askgate.languages import load, pattern
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.names import other_names

_LONGEST_NAME = 40
_AREAS = "africa|america|antarctica|asia|atlantic|australia|europe|indian|pacific|etc|us|canada"
_IANA = rf"(?:{_AREAS})(?:/[a-z_+\d-]+){{1,2}}"
_OFFSET = re.compile(r"(?:utc|gmt)?(?: ?(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?)?", re.ASCII)
_NOTATION = re.compile(
    rf"(?<![a-z/])(?:{_IANA}|(?:utc|gmt)(?:[+-][01]?\d(?::?[0-5]\d)?)?)(?![a-z\d])"
    r"|(?:(?<=t\d\d:\d\d)|(?<=\d:\d\d:\d\d)|(?<=:\d\d\.\d{3})|(?<=:\d\d\.\d{6}))(?:z\b|[+-][01]\d:?[0-5]\d(?![\d:]))",
    re.ASCII,
)
_NEXT_WORDS = re.compile(r"[a-z]+(?: [a-z]+){0,2}|[一-鿿]{2,6}")
_WORD_START = re.compile(r"(?<![a-z.])[a-z]|[一-鿿]")
_WORD_END = re.compile(r"[a-z](?![a-z])|[一-鿿]")


class NamedZone(NamedTuple):
    start: int
    end: int
    zone: tzinfo | Literal["own", "theirs"]  # "my time", "her time"


def words(name: str, within: str = "%s") -> re.Pattern[str]:
    """A pattern of times.toml."""
    return pattern("times", name, within=within, flags=re.ASCII)


@sized_cache
def read_zone(name: str) -> tzinfo | None:
    """The zone in a text that is nothing else."""
    folded = fold(name).strip()
    if not folded or len(folded) > _LONGEST_NAME:
        return None
    if folded == "z":
        return UTC
    if offset := _OFFSET.fullmatch(folded):
        ahead = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
        return timezone(-ahead if offset["sign"] == "-" else ahead)
    if re.fullmatch(_IANA, folded) and (zone := _load(name.strip()) or _load(folded.title())):
        return zone
    bare = words("zone_suffix").sub("", folded)
    key = _table("zones").get(bare) or _table("places").get(bare) or _known().get(folded) or _known().get(bare)
    return _load(key) if key else None


def named_zones(doc: Doc) -> list[NamedZone]:
    """Every zone that the message names, in order and without overlap."""
    found: list[NamedZone] | None = doc.memo.get("zones")
    if found is None:
        found = doc.memo["zones"] = []
        for each in sorted(_find(doc), key=lambda each: (each.start, -each.end)):
            if not found or found[-1].end <= each.start:
                found.append(each)
    return found


def zone_at(doc: Doc, start: int) -> tzinfo | None:
    """The zone, or the place's, whose name starts here."""
    if notation := _NOTATION.match(doc.folded, start):
        return read_zone(doc.text[start : notation.end()])
    following = _NEXT_WORDS.match(doc.folded, start)
    if not following or doc.text[start].islower():
        return None
    ends = [each.end() for each in _WORD_END.finditer(doc.folded, start, following.end())]
    return next(filter(None, (read_zone(doc.folded[start:end]) for end in reversed(ends))), None)


def zones_like(now: datetime) -> list[tzinfo]:
    """The much-used zones that have this moment's offset, since an offset alone does not tell when clocks change."""
    zones = filter(None, map(_load, dict.fromkeys(_table("zones").values())))
    return [zone for zone in zones if zone.utcoffset(now.replace(tzinfo=None)) == now.utcoffset()]


def _find(doc: Doc) -> Iterator[NamedZone]:
    text = doc.folded
    for match in _NOTATION.finditer(text):
        if zone := read_zone(doc.text[slice(*match.span())]):
            yield NamedZone(*match.span(), zone)
    yield from (NamedZone(*match.span(), "own") for match in words("own_zone").finditer(text))
    yield from (NamedZone(*match.span(), "theirs") for match in words("their_zone").finditer(text))
    after_a_figure = {each.end + gap for each in doc.quantities if each.kind in ("time", "number") for gap in (0, 1, 2)}
    for match in _short_names().finditer(text):
        is_cued = match.start() in after_a_figure and (len(match[0]) <= 4 or words("ends").match(text, match.end()))
        if (is_cued or doc.text[slice(*match.span())].isupper()) and (zone := read_zone(match[0])):
            yield NamedZone(*match.span(), zone)
    for match in words("zone_name").finditer(text):
        for start in (each.start() for each in _WORD_START.finditer(text, *match.span())):
            is_cued = start in after_a_figure or not doc.text[start].islower()
            if is_cued and (zone := read_zone(text[start : match.end()])):
                yield NamedZone(start, match.end(), zone)
                break


@lru_cache(maxsize=256)  # zoneinfo itself keeps only eight
def _load(key: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(key)
    except (KeyError, ValueError, OSError):
        return None


@cache
def _table(name: str) -> dict[str, str]:
    tables = (file.get(name, {}) for file in load("times").values())
    return {word: key for table in tables for key, spellings in table.items() for word in spellings.split("|")}


@cache
def _short_names() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(_table('zones'))})(?![a-z\d-])")


@cache
def _known() -> dict[str, str]:
    """Each zone under its CLDR names. A name that several share goes to a much-used one."""
    from babel.core import get_global

    keys = (*_table("zones").values(), *_table("places").values(), *sorted(get_global("zone_territories")))
    return {name: key for key in reversed(keys) for name in other_names(key, "timezone")}
