"""Numbers as other locales write them: 1.250,50 and 1 250 and 1'250.

They are respelled as 1,250.50 at the same length, so that the scanner knows one notation and its spans still hold.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache

from askgate.languages import load_shared
from askgate.text.quantities.grammar import any_of, meanings, shared_pattern
from askgate.text.quantities.quantity import Quantity
from askgate.text.quantities.units import is_currency, minor_units

# 1.250 or 1,250: a thousand and more, or one and a quarter.
ONE_GROUP = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d)", re.ASCII)

_MAY_DIFFER = re.compile(r"\d(?:[. ']\d{3}|,\d\d?)(?!\d)", re.ASCII)
_LOCAL = re.compile(
    r"(?<![\w.,'/:+-])(?<!\d )(?P<whole>[1-9]\d{0,2}(?P<group>[. '])\d{3}(?:(?P=group)\d{3}){0,3}|\d{1,12})"
    r"(?P<fraction>,\d\d?|(?<=[ ']\d{3})\.\d\d?)?(?![.,'/:-]?\d| \d{3})",
    re.ASCII,
)
_REACH = 12  # characters, enough for a currency before a number

Language = Callable[[], str | None]  # of the text; most texts never need to know


def respelled(folded: str, language: Language) -> str:
    if not _MAY_DIFFER.search(folded):
        return folded

    def respell(match: re.Match[str]) -> str:
        group, fraction = match["group"], match["fraction"] or ""
        if not (group or fraction) or not _is_one_number(match, language):
            return match[0]
        return match["whole"].replace(group or ",", ",") + fraction.replace(",", ".")

    return _LOCAL.sub(respell, folded)


def mark_doubtful(found: list[Quantity], scanned: str, folded: str, language: Language) -> None:
    """Gives both readings to "€1.250" in English, and to "1,250" where the comma is a decimal sign."""
    for quantity in found if ONE_GROUP.search(folded) else ():
        match = ONE_GROUP.search(folded, quantity.start, quantity.end) if quantity.kind == "number" else None
        if not match or match[0] != scanned[match.start() : match.end()]:
            continue
        small, value = Decimal(match[0].replace(",", ".")), quantity.values[0]
        is_money = is_currency(quantity.unit or "") and minor_units(quantity.unit) < 1000
        if match[1] == "." and is_money and value == small:
            quantity.values, quantity.ambiguous = (small * 1000, small), True
        elif match[1] == "," and value == small * 1000 and language() in _comma_languages():
            quantity.values, quantity.ambiguous = (value, small), True


def _is_one_number(match: re.Match[str], language: Language) -> bool:
    """As against a list (3,4), two numbers side by side, or a decimal fraction."""
    whole, group, fraction = match["whole"], match["group"], match["fraction"]
    if group == "'" or (group and fraction) or (group == "." and whole.count(".") == 2):
        return True
    if group == "." and whole.count(".") == 1:
        return language() in _comma_languages()
    if _is_priced(match):
        return True
    if group == ".":
        return False  # a network address
    return whole.endswith(" 000") or (whole.count(" ") < 2 and language() in _comma_languages())


def _is_priced(match: re.Match[str]) -> bool:
    before, after = _currency_marks()
    text, start = match.string, match.start()
    if match["group"] == " " and shared_pattern("priced_thing").match(text, match.end()):
        return False
    return bool(after.match(text, match.end()) or before.search(text, max(0, start - _REACH), start))


@cache
def _currency_marks() -> tuple[re.Pattern[str], re.Pattern[str]]:
    units = (word for word, unit in meanings("unit").items() if is_currency(unit))
    return re.compile(rf"(?<![a-z]){any_of(meanings('currency'))} ?\Z"), re.compile(rf" ?{any_of(units)}")


@cache
def _comma_languages() -> frozenset[str]:
    return frozenset(load_shared("others")["decimal_comma"].split())
