"""One pass over a text: stop at each word that can start a quantity, and try that word's rules there."""

import re
from collections.abc import Callable
from datetime import date

from askgate.text.quantities import amounts, dates, periods, times
from askgate.text.quantities.grammar import Grammar, RuleGroups, grammar
from askgate.text.quantities.neighbours import LONGEST_LINK, join
from askgate.text.quantities.quantity import Quantity

_READERS: dict[str, Callable[[re.Match[str], date], list[Quantity]]] = {
    reader.__name__: reader
    for reader in (
        *(amounts.amount, amounts.measured, amounts.idiom, amounts.ordinal, amounts.digit_by_digit),
        *(amounts.fraction, amounts.tenths, times.clock),
        *(dates.calendar_date, dates.numeric_date, dates.named_day, dates.holiday, dates.weekday),
        *(dates.nth_weekday, dates.offset, dates.edge),
        *(periods.month, periods.year, periods.part_of_year, periods.shifted, periods.rolling, periods.decade),
    )
}

# A code is a run of letters and digits with the marks of paths, addresses and part numbers between them.
_CODE_BEFORE = re.compile(r"(?<=[a-z0-9_@\\])|(?<=[a-z0-9][-/])|(?<=[a-z0-9]\.)(?=\d)|(?<=[ \"'(.~:]/)(?<!\d /)")
_CODE_AFTER = re.compile(
    r"(?<=[a-z0-9])(?:[a-z0-9_@\\]|[-/][a-z0-9]|\.(?:\d|[a-z]{2,3}\b(?![ ']\w)|(?:json|html|jpeg|docx|xlsx|yaml)\b))",
    re.ASCII,
)
_REST_OF_CODE = re.compile(r"[a-z0-9_@\\/.-]*+(?:(?<=[a-z])[?#:][\w/?#=&%.+-]*+(?<=[\w/]))?", re.ASCII)
_URL_BEFORE = re.compile(
    r"(?:://|www\.|/\w+\?)[^\s\"'<>,，。]*\Z|[a-z]\.[a-z]+:\Z|\d\.\d+\.\d+:\Z|localhost:\Z", re.ASCII
)
_PLAIN_WORDS = re.compile(
    r"(?:[-/][a-z]{2,}+){1,3}+(?![\w@\\/-]|\.\w)|(?<=\d)(?:x|[a-z]{3,}+)(?![\w@\\/-]|\.\w)", re.ASCII
)
_LOOK_BACK_FOR_URL = 200
_LONGEST_TRIGGER = 30
_LONGEST_RUN = 8


def find_quantities(folded: str, today: date) -> list[Quantity]:
    """Every quantity in the folded text, in order and without overlap."""
    language = grammar(folded.isascii())
    # The trigger pattern takes in the character before the word, so in the padded text it starts at the word's offset.
    padded = " " + folded
    found: list[Quantity] = []
    position = 0
    while trigger := language.trigger.search(padded, position):
        start = trigger.start()
        if padded[start] != " " and _is_inside_code(folded, start, found):
            position = _end_of_code(folded, trigger.end() - 1)
            continue
        read = _read_at(folded, start, language.rules(trigger[1]), today, language)
        if isinstance(read, int):
            position = read
            continue
        position = read[-1].end
        if _CODE_AFTER.match(folded, position):
            read, position = _read_glued(folded, read, today, language)
        for quantity in read:
            if found and quantity.start - found[-1].end <= LONGEST_LINK:
                last = found[-1]
                quantity.start = max(quantity.start, last.end)
                if last.kind == quantity.kind and join(folded, last, quantity):
                    continue
            found.append(quantity)
    return found


def _read_at(text: str, start: int, rules: RuleGroups, today: date, language: Grammar | None) -> list[Quantity] | int:
    """What the first fitting rule reads, or else where to go on. Without `language`, no rule reads a second date."""
    for test, group in rules:
        if test and not test.match(text, start):
            continue
        for rule in group:
            match = rule.pattern.match(text, start)
            if not match or (rule.before_source and not rule.fits_after(text, start)):
                continue
            if rule.read == "nothing":
                return max(match.end(), start + 1)
            try:
                if rule.read == "counted_from":
                    read = _count_from_date(match, today, language) if language else []
                else:
                    read = _READERS[rule.read](match, today)
            except (ValueError, ArithmeticError):  # February 30, or a day beyond the calendar
                continue
            if read:
                return read
    return start + 1


def _read_next(text: str, start: int, today: date, language: Grammar) -> list[Quantity]:
    """What starts exactly at `start`, whatever stands before it."""
    trigger = language.trigger.match(" " + text[start : start + _LONGEST_TRIGGER])
    read = _read_at(text, start, language.rules(trigger[1]), today, None) if trigger else []
    return read if isinstance(read, list) else []


def _count_from_date(match: re.Match[str], today: date, language: Grammar) -> list[Quantity]:
    read = _read_next(match.string, match.end(), today, language)
    return [dates.counted_from(match, read[0])] if len(read) == 1 and read[0].kind == "date" else []


def _read_glued(text: str, read: list[Quantity], today: date, language: Grammar) -> tuple[list[Quantity], int]:
    """Quantities with no space after them count if the whole run is a range, a size or a compound word."""
    dashes = 0
    while _CODE_AFTER.match(text, end := read[-1].end):
        joiner, kind = text[end], read[-1].kind
        is_joined = joiner in "-/x" or (joiner == "t" and kind == "date")
        more = _read_next(text, end + 1, today, language) if is_joined else []
        if not more and (words := _PLAIN_WORDS.match(text, end)):
            return read, words.end()
        dashes += joiner == "-" and kind == "number"
        if not more or dashes > 1 or len(read) > _LONGEST_RUN:
            return [], _end_of_code(text, end)
        read += more
    return read, read[-1].end


def _is_inside_code(text: str, start: int, found: list[Quantity]) -> bool:
    if not text[start].isascii():
        return False
    if text[start - 1] in "=:#?&+%":
        return bool(_URL_BEFORE.search(text, max(0, start - _LOOK_BACK_FOR_URL), start))
    is_currency_sign = not text[start].isalnum()
    return not is_currency_sign and bool(_CODE_BEFORE.match(text, start)) and not (found and found[-1].end == start)


def _end_of_code(text: str, position: int) -> int:
    rest = _REST_OF_CODE.match(text, position)
    return rest.end() if rest else position
