"""Units: what they measure, how they convert, and which one a description names."""

import re
from decimal import Decimal
from functools import cache

from askgate.text.quantities.grammar import any_of, meanings, shared_pattern

_TABLE = {
    "duration": "ms=0.001 second=1 minute=60 hour=3600 day=86400 night=86400 week=604800 month=2592000 year=31536000",
    "mass": "mg=0.001 g=1 kg=1000 tonne=1000000 oz=28.349523125 lb=453.59237 jin=500",
    "length": "mm=0.001 cm=0.01 m=1 km=1000 inch=0.0254 foot=0.3048 yard=0.9144 mile=1609.344",
    "area": "m2=1 km2=1000000 ft2=0.09290304 hectare=10000 acre=4046.8564224",
    "volume": "ml=0.001 l=1 gallon=3.785411784",
    "speed": "km/h=1 mph=1.609344 m/s=3.6",
    "data": "byte=1 KB=1024 MB=1048576 GB=1073741824 TB=1099511627776",
    "ratio": "percent=0.01 permille=0.001 bp=0.0001 fraction=1",
    "power": "W=1 kW=1000",
    "energy": "Wh=1 kWh=1000",
    "frequency": "Hz=1 kHz=1000 MHz=1000000 GHz=1000000000",
    "temperature": "celsius=1 fahrenheit=1 kelvin=1",
    "money": "cent=0.01 jiao=0.1",
}
_UNITS = {
    unit: (measure, Decimal(size))
    for measure, entries in _TABLE.items()
    for unit, size in (entry.split("=") for entry in entries.split())
}
# A field may count in these: "revenue in millions".
_MULTIPLES = {"thousand": 10**3, "ten thousand": 10**4, "million": 10**6, "hundred million": 10**8, "billion": 10**9}
# ISO 4217: the minor unit is a hundredth, except for these.
_MINOR_UNITS = {
    **dict.fromkeys(("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV"), 1),
    **dict.fromkeys(("XAF", "XOF", "XPF"), 1),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 1000),
}
# A sign or word such as "$" or "¥" is read as the key, and serves for these too.
_NAMESAKES = {
    "USD": ("CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP"),
    "CNY": ("JPY", "TWD", "HKD"),
    "GBP": ("EGP",),
    "INR": ("PKR", "LKR", "NPR"),
    "CHF": ("XAF", "XOF", "XPF"),
    "MXN": ("ARS", "CLP", "COP", "PHP"),
}
_TOKEN = re.compile(r"[a-z]+|\S")


def dimension(unit: str) -> str:
    """What `unit` measures. A unit that is not known measures only itself."""
    if unit in _UNITS:
        return _UNITS[unit][0]
    return "money" if is_currency(unit) else unit


def is_currency(unit: str) -> bool:
    return len(unit) == 3 and unit.isupper() and unit.isalpha()


def minor_units(currency: str | None) -> int:
    """How many make one of the currency."""
    return _MINOR_UNITS.get(currency or "", 100)


def may_mean(read: str, currency: str) -> bool:
    """Whether words that were read as one currency may stand for `currency`."""
    return currency == read or currency in _NAMESAKES.get(read, ())


def convert(amount: Decimal, unit: str, to: str) -> Decimal | None:
    """`amount` in the other unit, or None where no fixed rate exists, as between currencies.

    Money, or a plain number with the unit "", also converts to a multiple such as "million".
    """
    if unit == to:
        return amount
    if to in _MULTIPLES and (not unit or is_currency(unit)):
        return amount / _MULTIPLES[to]
    measure = dimension(unit)
    if measure != dimension(to) or (is_currency(unit) and is_currency(to)):
        return None
    if measure == "temperature":
        return _from_celsius(_to_celsius(amount, unit), to)
    if (unit, to) == ("year", "month"):
        return amount * 12
    if (unit, to) == ("month", "year"):
        return amount / 12
    if "cent" in (unit, to) and (unit in _MINOR_UNITS or to in _MINOR_UNITS):
        return amount * minor_units(unit) if to == "cent" else amount / minor_units(to)
    return amount * _size(unit) / _size(to)


def unit_named_in(folded_description: str) -> str | None:
    """The unit that a field's name or description gives its value."""
    text = folded_description.replace("_", " ")
    units = meanings("unit")
    if multiple := shared_pattern("multiple").search(text):
        return meanings("multiple")[multiple[0]]
    if shared_pattern("in_cents").search(text):
        return "cent"
    if _openings().isdisjoint(_TOKEN.findall(text)):
        return None  # the usual case, which need not compile the table of units
    for match in _stated_unit().finditer(text):
        if not shared_pattern("not_a_stated_unit").match(text, match.start("unit")):
            return units[match["unit"]]
    # Without "in" or brackets, "day" and 日 are likelier to name a date than a unit.
    mentioned = shared_pattern("unit", r"(?<![a-z\d'])(?P<unit>%s)")
    named = {
        units[match["unit"]]
        for match in mentioned.finditer(text)
        if not shared_pattern("weak_unit").fullmatch(match["unit"])
        and not text[max(0, match.start() - 2) : match.start()].strip().isdigit()
    }
    return named.pop() if len(named) == 1 else None


@cache
def _openings() -> frozenset[str]:
    return frozenset(_TOKEN.findall(spelling)[0] for spelling in meanings("unit"))


@cache
def _stated_unit() -> re.Pattern[str]:
    return re.compile(f"{shared_pattern('unit_intro').pattern}(?P<unit>{any_of(meanings('unit'))})", re.ASCII)


def _size(unit: str) -> Decimal:
    return _UNITS[unit][1] if unit in _UNITS else Decimal(1)


def _to_celsius(amount: Decimal, unit: str) -> Decimal:
    return (amount - 32) * 5 / 9 if unit == "fahrenheit" else amount - Decimal("273.15") if unit == "kelvin" else amount


def _from_celsius(amount: Decimal, to: str) -> Decimal:
    return amount * 9 / 5 + 32 if to == "fahrenheit" else amount + Decimal("273.15") if to == "kelvin" else amount
