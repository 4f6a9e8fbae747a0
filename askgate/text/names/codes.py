"""The names behind currency, language and time zone codes, from the Unicode CLDR by way of Babel."""

from collections.abc import Iterable, Mapping
from functools import cache

from askgate.text.folding import fold
from askgate.text.names.spelling import everyday_names, key_of, locales, respellings, telling

_Index = dict[str, frozenset[str]]
_NONE: frozenset[str] = frozenset()


def currency_names(folded: str) -> frozenset[str]:
    return _currencies().get(key_of(folded), _NONE)


def language_names(folded: str) -> frozenset[str]:
    key, languages = key_of(folded), _languages()
    names = languages.get(key, _NONE)
    base, _, variety = key.partition(" ")
    # A tag such as pt-BR also goes by the names of its language.
    if variety and len(base) <= 3 and key != folded:
        return names | languages.get(base, _NONE)
    return names


def time_zone_names(folded: str) -> frozenset[str]:
    return _time_zones().get(key_of(folded), _NONE)


def _index(things: Mapping[str, Iterable[str]]) -> _Index:
    """Each thing's names under each of them. Where two things share a name, a code wins, and then the first."""
    spelt = {code: {v for name in (code, *names) for v in respellings(fold(name))} for code, names in things.items()}
    told = {code: telling(names) for code, names in spelt.items()}
    index = {key_of(fold(code)): names for code, names in told.items()}
    for code, names in spelt.items():
        for name in names:
            index.setdefault(key_of(name), told[code])
    return index


def _starting_with_everyday(table: str) -> dict[str, list[str]]:
    return {code: [*names] for code, names in everyday_names(table).items()}


@cache
def _currencies() -> _Index:
    from babel.numbers import get_currency_name

    things = _starting_with_everyday("currencies")
    for locale in locales():
        for code, name in locale.currencies.items():
            counted = [get_currency_name(code, count, locale) for count in (1, 2)]
            things.setdefault(code, []).extend([name, *counted, locale.currency_symbols.get(code, code)])
    return _index(things)


@cache
def _languages() -> _Index:
    from babel.core import get_global

    things = _starting_with_everyday("languages")
    for locale in locales():
        for code, name in locale.languages.items():
            things.setdefault(code.replace("_", "-"), []).append(name)
    index = _index(things)
    # Three-letter and retired codes are understood, but too many are words for a text to be searched for them.
    for alias, code in get_global("language_aliases").items():
        if code in index:
            index.setdefault(key_of(fold(alias)), index[code])
    return index


@cache
def _time_zones() -> _Index:
    from babel.core import get_global

    shared = _shared_times()
    index = _index(shared)
    groups, aliases = get_global("meta_zones"), get_global("zone_aliases")
    countries, zones_of = get_global("zone_territories"), get_global("territory_zones")
    for zone in sorted({*groups, *countries}):
        names = [zone, zone.rpartition("/")[2].replace("_", " "), *everyday_names("zones").get(zone, ())]
        country = countries.get(zone, "")
        for locale in locales():
            names.append(locale.time_zones.get(zone, {}).get("city", zone))
            if len(zones_of.get(country, ())) == 1:
                names.append(locale.territories.get(country, zone))
        own = [fold(name) for name in names]
        told = telling([*own, *map(fold, shared.get(groups.get(zone, ""), ()))])
        index[key_of(own[0])] = told
        for name in own:
            index.setdefault(key_of(name), told)
    for alias, zone in aliases.items():
        if known := index.get(key_of(fold(zone))):
            index.setdefault(key_of(fold(alias)), known)
    return index


def _shared_times() -> dict[str, list[str]]:
    """The times that several zones keep, such as Eastern Time, under CLDR's identifiers for them."""
    times = _starting_with_everyday("times")
    for locale in locales():
        for group, lengths in locale.meta_zones.items():
            times.setdefault(group, []).extend(lengths.get("long", {}).values())
    return times
