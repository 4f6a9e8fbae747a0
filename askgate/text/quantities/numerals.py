"""The value of a number, in digits, in words or in both."""

import re
from decimal import Decimal
from functools import cache

from askgate.languages import load
from askgate.text.quantities.grammar import any_of, meanings, shared_pattern

HALF = Decimal("0.5")

_PLAIN = r"(?:\d{1,40}(?:\.\d{1,40})?|\.\d{1,40})(?:e[+-]?\d{1,2}(?![a-z\d]))?"
# Commas group thousands, except in a list: [100,200] and 5,100,200,7.
_GROUPED = r"(?<!\[)(?<!\d,)[1-9]\d{0,2}(?:(?:,\d{3}){1,9}|(?:,\d\d){1,3},\d{3})(?:\.\d{1,40})?(?!,?\d|\])"
_DIGITS = re.compile(rf"{_GROUPED}|{_PLAIN}", re.ASCII)
_MOST_WORDS = 40


def read_number(text: str, position: int) -> tuple[Decimal, int] | None:
    """The longest well-formed number that starts at `position`, and where it ends."""
    if digits := _DIGITS.match(text, position):
        return with_scale(Decimal(digits[0].replace(",", "")), text, digits.end())
    if word := _lone_word().match(text, position):
        return Decimal(meanings("numeral")[word[0]]), word.end()
    return _read_words(text, position, None)


def with_scale(value: Decimal, text: str, end: int) -> tuple[Decimal, int]:
    """`value`, which ends at `end`, with any "million" or "and a half" that follows."""
    return (_continuation().match(text, end) and _read_words(text, end, value)) or (value, end)


def whole_number(words: str) -> int:
    """The value of words that a rule matched as a day, hour, year or the like."""
    if words.isascii() and words.isdigit():
        return int(words)
    if spelled := spelled_digits(words):
        return int(spelled)
    if ordinal := shared_pattern("ordinal", r"%s\Z").search(words):
        head = read_number(words[: ordinal.start()], 0)
        last = int(meanings("ordinal")[ordinal[0]])
        return last if not head else int(head[0]) * last if last >= 100 else int(head[0]) + last
    number = read_number(words, 0)
    if not number:
        raise ValueError(words)
    # A year is said in two halves: "nineteen ninety-nine".
    rest = read_number(words, number[1] + 1) if words[number[1] : number[1] + 1] in (" ", "-") else None
    return int(number[0] * 100 + rest[0]) if rest else int(number[0])


def spelled_digits(words: str) -> str | None:
    """The digits of "four oh seven" or 二零二三, if `words` are nothing else."""
    digits = meanings("digit")
    parts = words.replace("-", " ").split() if words.isascii() else list(words)
    return "".join(digits[part] for part in parts) if all(part in digits for part in parts) else None


def _read_words(text: str, end: int, pending: Decimal | None) -> tuple[Decimal, int] | None:
    groups: list[tuple[Decimal, Decimal]] = []  # (amount, scale): "two thousand", then "three hundred"
    closed = None  # the number as it stood after the last scale word
    elided = False  # 三百五 leaves out the last scale
    after_zero = False
    for _ in range(_MOST_WORDS):
        piece = _piece().match(text, end)
        if not piece:
            break
        word, role = piece[piece.lastgroup or 0], piece.lastgroup
        if piece["link"] and (pending is not None or not groups or role == "scale" or groups[-1][1] < 100):
            break
        if role == "scale":
            scale = Decimal(meanings("scale")[word])
            amount = pending or Decimal(0)
            while groups and groups[-1][1] < scale:
                amount += groups.pop()[0]
            if groups and groups[-1][1] == scale:
                return closed  # "one hundred and two hundred" are two numbers
            scaled = amount * scale if amount or pending is not None else scale
            groups.append((scaled.to_integral() if scaled % 1 == 0 else scaled, scale))
            pending, after_zero = None, False
            closed = sum((amount for amount, _ in groups), Decimal(0)), piece.end()
        elif role == "and_half":
            pending = groups[-1][1] * HALF if pending is None and groups else (pending or 0) + HALF
            elided = False
        elif role == "decimals":
            fraction = Decimal("0." + (spelled_digits(word) or "0"))
            pending, elided = (pending or 0) + fraction, False
        else:
            value = Decimal(word if role == "digits" else meanings("numeral")[word])
            if pending is not None:
                is_tens = 20 <= pending <= 90 and pending % 10 == 0 and text[end - 1].isalpha()
                if not (is_tens and role == "numeral" and 1 <= value <= 9):
                    break
                pending += value
            elif groups and (value >= groups[-1][1] or shared_pattern("not_a_numeral").match(text, end)):
                break
            elif groups and role == "digits" and text[end] in " -" and not _continuation().match(text, piece.end()):
                break  # "2 million 3 times"
            elif groups and value == 0:
                after_zero = True
            else:
                pending = value
                elided = bool(groups) and not after_zero and value < 10 and text[end - 1] in _eliding_scales()
        end = piece.end()
    if pending is None:
        return closed
    if elided:
        pending *= groups[-1][1] / 10
    return sum((amount for amount, _ in groups), pending), end


@cache
def _piece() -> re.Pattern[str]:
    and_half, link, point = (shared_pattern(name).pattern for name in ("and_half", "number_link", "decimal_point"))
    digit = any_of(meanings("digit"))
    return re.compile(
        rf"(?P<and_half>{and_half})|{point}(?P<decimals>{digit}(?: ?{digit}){{0,20}})"
        rf"|(?:(?P<link>{link})|(?<=[a-z\d½])[ -])?"
        rf"(?:(?P<scale>{_scale()})|(?P<numeral>{any_of(meanings('numeral'))})"
        r"|(?P<digits>\d{1,4}(?:\.\d{1,4})?(?!\d|[,:/]\d)))",
        re.ASCII,
    )


@cache
def _lone_word() -> re.Pattern[str]:
    """The usual case, which needs no arithmetic."""
    return re.compile(rf"(?>{any_of(meanings('numeral'))})(?!{_piece().pattern})", re.ASCII)


@cache
def _continuation() -> re.Pattern[str]:
    return re.compile(rf" ?{_scale()}|{shared_pattern('and_half').pattern}", re.ASCII)


def _scale() -> str:
    return f"(?!{shared_pattern('not_a_scale').pattern}){any_of(meanings('scale'))}"


@cache
def _eliding_scales() -> str:
    return "".join(language.get("eliding_scales", "") for language in load("quantities").values())
