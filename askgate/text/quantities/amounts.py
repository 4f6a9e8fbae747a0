"""A number with its sign, currency and unit."""

import re
from datetime import date
from decimal import Decimal
from functools import cache

from askgate.text.quantities.grammar import LOOK_BACK, any_of, meanings, shared_pattern
from askgate.text.quantities.numerals import HALF, read_number, spelled_digits, whole_number, with_scale
from askgate.text.quantities.quantity import Quantity
from askgate.text.quantities.units import convert, dimension, is_currency

# The unit that may follow, and how many of it make one of the first: "1 hour 30", "5 feet 10".
_SUBUNITS = {
    "year": ("month", 12),
    "week": ("day", 7),
    "day": ("hour", 24),
    "hour": ("minute", 60),
    "minute": ("second", 60),
    "foot": ("inch", 12),
    "lb": ("oz", 16),
    "m": ("cm", 100),
    "kg": ("g", 1000),
}
_BARE_POINT = re.compile(r"(?<![^ (=$-])\.\d", re.ASCII)
_UNSAID_SUBUNITS = {"cent", "minute", "inch", "cm"}


def amount(match: re.Match[str], today: date) -> list[Quantity]:
    """The rule matches what stands before the number: a `minus`, a `currency`, or nothing."""
    text, parts = match.string, match.groupdict()
    start, first = match.span()
    if start == first and text[start - 1 : start] == "." and _BARE_POINT.match(text, start - 1):
        start = first = start - 1
    number = read_number(text, first)
    if not number:
        return []
    value, end = number
    currency = parts.get("currency")
    found = Quantity("number", start, end, (value,), meanings("currency")[currency] if currency else None)
    if text.find(".", start, end - 2) >= 0 and (bearing := shared_pattern("southwest").match(text, end)):
        found.values, found.end = (-value, value), bearing.end()  # a latitude or longitude
    elif tail := _tail().match(text, end):
        _read_tail(found, tail)
    if parts.get("minus") or (text[start - 1 : start] == "-" and _is_minus_sign(text, start - 1)):
        found.start -= not parts.get("minus")
        found.values = tuple(-value for value in found.values)
    return [found]


def measured(match: re.Match[str], today: date) -> list[Quantity]:
    """An amount that counts only with a unit or a scale: "a week" and "a dozen", but not "a table"."""
    return [found for found in amount(match, today) if found.unit or found.values[0] > 1]


def idiom(match: re.Match[str], today: date) -> list[Quantity]:
    """Words with a fixed value, written in their table as the readings and then any unit."""
    readings, _, unit = meanings("idiom")[match["idiom"]].partition(" ")
    return [Quantity("number", *match.span(), tuple(map(Decimal, readings.split(","))), unit or None)]


def ordinal(match: re.Match[str], today: date) -> list[Quantity]:
    return [Quantity("ordinal", *match.span(), (Decimal(whole_number(match["rank"])),))]


def digit_by_digit(match: re.Match[str], today: date) -> list[Quantity]:
    return [Quantity("number", *match.span(), (Decimal(spelled_digits(match[0]) or whole_number(match[0])),))]


def fraction(match: re.Match[str], today: date) -> list[Quantity]:
    parts = match.groupdict()
    top = _value(parts["top"]) if parts["top"] else Decimal(1)
    bottom = Decimal(meanings("part")[parts["part"]]) if parts.get("part") else _value(parts["bottom"])
    whole = _value(parts["whole"]) if parts.get("whole") else 0
    if bottom in (100, 1000):
        return [Quantity("number", *match.span(), (top,), "percent" if bottom == 100 else "permille")]
    value, end = with_scale(whole + top / bottom, match.string, match.end())
    found = Quantity("number", match.start(), end, (value,))
    if tail := _tail().match(match.string, found.end):
        _read_tail(found, tail)
    return [found]


def tenths(match: re.Match[str], today: date) -> list[Quantity]:
    """三成 is 30%. With `paid`, it is what is left after a discount: 八折 is 80% to pay, or 20% off."""
    value = Decimal(spelled_digits(match["tenths"]) or _value(match["tenths"]))
    percent = value * 10 if value < 10 else value
    return [Quantity("number", *match.span(), (percent, 100 - percent) if match["paid"] else (percent,), "percent")]


def _value(words: str) -> Decimal:
    number = read_number(words, 0)
    if not number:
        raise ValueError(words)
    return number[0]


def _is_minus_sign(text: str, dash: int) -> bool:
    before = text[max(0, dash - 2) : dash]
    if not before or before[-1] in "([{=:,，\"'<>~\n\t":
        return True
    # After a number, a dash makes a range: "5 -10", 3元-5元.
    return not before[0].isdigit() if before[-1] == " " else not before.isascii() and not before[0].isdigit()


def _read_tail(found: Quantity, tail: re.Match[str]) -> None:
    text, value = tail.string, found.values[0]
    if suffix := tail["suffix"]:
        scale, _, doubtful = meanings("suffix")[suffix].partition("?")
        scaled = value * Decimal(scale)
        # 5m is five million only where it is money; otherwise it may be metres or minutes.
        is_sure = not doubtful or found.unit or tail["unit"]
        found.values = (scaled,) if is_sure else (scaled, value) if doubtful == "likely" else (value, scaled)
        found.end = tail.end("suffix")
    if not tail["unit"]:
        return
    unit = _sense(tail["unit"], text, found.start, tail.end())
    if found.unit and not is_currency(unit):
        return  # "$50 nights"
    found.unit, found.end = unit, tail.end()
    if half := shared_pattern("and_half").match(text, found.end):
        found.values, found.end = (found.values[0] + HALF,), half.end()
        return
    if unit == "hour" and (quarters := shared_pattern("and_quarter").match(text, found.end)):
        found.values, found.end = (found.values[0] + Decimal(3 if quarters["three"] else 1) / 4,), quarters.end()
        return
    while found.values[0] % 1 == 0 and _add_subunit(found, text):
        pass


def _sense(word: str, text: str, start: int, end: int) -> str:
    """A pound is money, unless the talk is of weight."""
    other = meanings("other_unit").get(word)
    if other and shared_pattern(f"near_{other}").search(text, max(0, start - LOOK_BACK), end + LOOK_BACK // 2):
        return other
    return meanings("unit")[word]


def _add_subunit(found: Quantity, text: str) -> bool:
    unit = found.unit or ""
    subunit, count = ("cent", 100) if is_currency(unit) else _SUBUNITS.get(unit, ("", 0))
    link = shared_pattern("subunit_link").match(text, found.end) if subunit else None
    number = read_number(text, link.end()) if link else None
    if not link or not number or not 0 < number[0] < count:
        return False
    value, end = number
    if tail := _tail().match(text, end):
        word = tail["suffix"] or tail["unit"]
        said = {meanings("unit").get(word), meanings("subunit").get(word)}
        if "jiao" in said and subunit == "cent":
            value, end = value * 10, tail.end()
            if cents := shared_pattern("last_cents").match(text, end):
                value, end = value + whole_number(cents[0][0]), cents.end()
        elif subunit in said:
            end = tail.end()
        else:
            return False
    elif subunit not in _UNSAID_SUBUNITS or len(link[0]) > 1 or not shared_pattern("phrase_end").match(text, end):
        return False
    elif not link[0] and end - link.end() == 1 and count == 100:
        value *= 10  # 十二块五, 一米八
    if dimension(unit) == "money" or unit == "m":
        found.values = (found.values[0] + value / count,)
    else:
        # In the smaller unit, where the sum is exact.
        found.values, found.unit = ((convert(found.values[0], unit, subunit) or 0) + value,), subunit
    found.end = end
    return True


@cache
def _tail() -> re.Pattern[str]:
    gap, not_a_unit = shared_pattern("unit_gap").pattern, shared_pattern("not_a_unit").pattern
    return re.compile(
        rf"(?:(?<=\d)(?P<suffix>{any_of(meanings('suffix'))})(?![/2]\w|2))?"
        rf"(?:{gap}?(?!{not_a_unit})(?P<unit>{any_of(meanings('unit'))}))?(?(suffix)|(?(unit)|(?!)))",
        re.ASCII,
    )
