"""Regular expressions for the shapes of text: codes, addresses, names."""

import re

from askgate.languages import pattern
from askgate.text.terms import is_unspaced

STREET_ADDRESS = pattern("language", "street_address")
ADDRESS_DETAIL = pattern("language", "address_detail")
COUNTED = pattern("language", "counted")
NAME = pattern("language", "name")
QUOTED = re.compile(r"""(?<![a-z0-9])(["'`])([^"'`\n]{1,200})\1(?![a-z0-9])|[「《]([^」》\n]{1,200})[」》]""")
SPACED_DIGITS = re.compile(r"(?<![a-z0-9])\+?\(?\d(?:[ ().-]{0,2}\d){6,24}(?![a-z0-9])")

_TOKEN = re.compile(r"[a-z0-9/~+][a-z0-9_./@:+\\~%?=&-]*")
_CODE_MARK = re.compile(r"[_@\\]|^[/~]|[a-z]/.*[/.]|[a-z]{2}\.[a-z]{2}|[a-z][-:./]?\d|\d[a-z]+\d|\d\.\d+\.\d|\d{7}")
_GLUED_SCRIPTS = (("\u0e00", "\u0eff"), ("\u3040", "\u30ff"), ("\uac00", "\ud7af"))  # Thai and Lao, kana, Hangul
_JOINERS = "-_./@\\"


def find_codes(folded: str) -> list[tuple[int, int]]:
    """The spans of identifiers, mail addresses, paths and links."""
    spans = []
    for match in _TOKEN.finditer(folded):
        token = match[0].rstrip(".:?-")
        if not token.isalpha() and len(token) > 1 and _CODE_MARK.search(token[:200]):
            spans.append((match.start(), match.start() + len(token)))
    return spans


def outline(code: str) -> str:
    """What two codes of one sort have in common."""
    if "@" in code:
        return "email"
    if "://" in code or code.startswith("www."):
        return "url"
    if "/" in code or "\\" in code or re.search(r"\.[a-z]{2,4}$", code):
        return "path"
    if not any(map(str.isalpha, code)):
        return "digits"
    return "snake" if "_" in code else "dashed" if "-" in code else "plain"


def find_whole(folded: str, needle: str, *, code: bool = False) -> list[tuple[int, int]]:
    """Where `needle` stands whole: not inside a longer word, nor as a part of a longer code."""
    spans, start = [], folded.find(needle) if needle else -1
    while start >= 0:
        end = start + len(needle)
        if stands_whole(folded, start, end, code=code):
            spans.append((start, end))
        start = folded.find(needle, end)
    return spans


def stands_whole(folded: str, start: int, end: int, *, code: bool) -> bool:
    before, after = folded[max(0, start - 2) : start][::-1], folded[end : end + 2]
    return _is_edge(folded[start], before, code) and _is_edge(folded[end - 1], after, code)


def _is_edge(inner: str, outward: str, code: bool) -> bool:
    if not outward or outward[0] == " " or is_unspaced(inner):
        return True
    if inner.isascii() and not outward.isascii() and any(low <= outward[0] <= high for low, high in _GLUED_SCRIPTS):
        return True  # these put no space after a code
    if not code and outward == "n\\":  # a line break in pasted JSON
        return True
    if _is_letter(outward[0]):
        return not (code or inner.isalnum())
    joins = _JOINERS + "+" if code else "_@" if inner.isalpha() else "-_./@"
    return not (outward[0] in joins and _is_letter(outward[1:]))


def _is_letter(character: str) -> bool:
    return character.isalnum() and not is_unspaced(character)
