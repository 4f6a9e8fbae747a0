"""What a place is also called, and what it lies in."""

from functools import cache

from askgate.evidence.names.gazetteer import Place, gazetteer
from askgate.evidence.names.spelling import LONGEST_NAME, common_words, everyday_names, key_of, respellings, telling

_WELL_KNOWN = 100_000  # people


def place_names(folded: str) -> frozenset[str]:
    key = key_of(folded)
    names: frozenset[str] = frozenset()
    for place in _likeliest(key):
        names |= _names_of(place) | _codes_of(place)
    if key in gazetteer().airports and not _is_everyday_name(key):
        names |= _airport_names(key)
    return names


def is_place(folded_name: str) -> bool:
    """Whether this names a country, a state or a town of 15,000 people. A code or a common word does not."""
    if len(folded_name) > LONGEST_NAME or folded_name in common_words():
        return False
    return key_of(folded_name) in gazetteer().named


def lies_in(folded_place: str, folded_region: str) -> bool:
    """Whether some place of this name lies in this state or country, which may be given by its code."""
    if max(len(folded_place), len(folded_region)) > LONGEST_NAME:
        return False
    regions = _all_called(key_of(folded_region))
    return any(_contains(region, place) for place in _all_called(key_of(folded_place)) for region in regions)


def _all_called(key: str) -> list[Place]:
    return [*gazetteer().named.get(key, ()), *gazetteer().coded.get(key, ())]


def _likeliest(key: str) -> list[Place]:
    """Of the towns that share a name, only the largest: "Paris" is not also called what Paris, Texas is."""
    places = _all_called(key)
    regions = [place for place in places if place.kind != "town"]
    town = next((place for place in places if place.kind == "town"), None)
    return [*regions, town] if town and (not regions or _is_well_known(town)) else regions


def _contains(region: Place, place: Place) -> bool:
    if region.country != place.country:
        return False
    if region.kind == "country":
        return place.kind != "country"
    if region.kind != "state" or place.kind != "town":
        return False
    if place.country == "US":  # the one country whose divisions GeoNames gives by their postal codes
        return place.division.lower() in region.codes
    return gazetteer().states_by_division.get((place.country, place.division)) == region.names[0]


def _is_well_known(place: Place) -> bool:
    return place.kind != "town" or place.population >= _WELL_KNOWN


def _is_everyday_name(code: str) -> bool:
    """USA is an airport's code too, but nobody means that. SAN does mean San Diego's, whatever town is called San."""
    return any(place.kind != "town" or place.names[0] != code for place in gazetteer().named.get(code, ()))


@cache
def _names_of(place: Place) -> frozenset[str]:
    names = [name for name in place.names if name == place.names[0] or not _means_another(name, place)]
    return telling([*names, *map(key_of, names)])


def _means_another(name: str, place: Place) -> bool:
    """Whether a better known place goes by this name. A town may share one with its own state or country."""
    for rival in gazetteer().named[key_of(name)]:
        if rival is place:
            return False
        if rival.kind == place.kind or rival.country != place.country:
            return True
    return False


@cache
def _codes_of(place: Place) -> frozenset[str]:
    """The codes that a reader would take for this place: "LA" is not Louisiana, nor "CA" Canada."""
    world = gazetteer()
    codes = _airport_codes(place) if place.kind == "town" else list(place.codes)
    if place.kind == "country":
        codes = [code for code in codes if len(world.coded[code]) == 1]
    return telling(code for code in codes if not _is_everyday_name(code))


def _airport_codes(town: Place) -> list[str]:
    """The main airports of a well-known town. An airfield's code would be three letters of noise."""
    world = gazetteer()
    if not _is_well_known(town):
        return []
    listed = [code for name in town.names for code in world.metropolitan_airports.get((town.country, name), ())]
    nearby = [code for name in town.names for code in world.airports_by_town.get(name, ()) if _town_of(code) is town]
    main = listed or [code for code in nearby if "international" in world.airports[code].name]
    is_large = town.population >= 5 * _WELL_KNOWN
    return main or (nearby if is_large else [])


def _town_of(code: str) -> Place | None:
    world = gazetteer()
    airport = world.airports[code]
    namesakes = [
        p for p in world.named.get(key_of(airport.town), ()) if p.kind == "town" and p.country == airport.country
    ]
    if airport.country == "US" and airport.state:  # Portland, Maine is not Portland, Oregon
        states = world.named[key_of(airport.state)]
        inside = [town for town in namesakes if any(_contains(state, town) for state in states)]
        return inside[0] if inside else None
    return namesakes[0] if namesakes else None


@cache
def _airport_names(code: str) -> frozenset[str]:
    """An airport goes by its own name and its town's, but never by the code of the town's other airport."""
    world = gazetteer()
    airport, town = world.airports[code], _town_of(code)
    names = [airport.name, *respellings(airport.town), *(_names_of(town) if town else ())]
    for (country, area), codes in world.metropolitan_airports.items():
        if code in codes:
            served = world.town(area, country)
            names += _names_of(served) if served else [area]
    return telling([*names, *everyday_names("airports").get(code.upper(), ())])
