"""Exact text: identifiers, mail addresses, phone numbers, links, versions and secrets."""

import re
from collections.abc import Hashable
from typing import Any

from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.recognizers.dictation import PLATE, find_spoken, national, respelled_addresses, spoken_codes
from askgate.evidence.recognizers.exact import has_hidden, is_link, is_part, is_secret, is_written_as, without_scheme
from askgate.evidence.recognizers.spelling import find_alias, find_in_band, find_reworded
from askgate.text.doc import Doc, Mention, Span
from askgate.text.folding import fold
from askgate.text.given_secrets import given_secrets
from askgate.text.patterns import SPACED_DIGITS, find_codes, find_whole, outline, stands_whole

CODE_SORTS = frozenset({"email", "phone", "path", "url", "identifier"})

_IDENTIFIERS = frozenset({"snake", "dashed", "plain"})  # outlines
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.[^\s@]+|[a-z]+://\S+")
_VERSION = re.compile(r"v?(\d+(?:\.\d+)+\S*)")
_NOT_A_DIGIT = re.compile(r"\D")
_GROUP = re.compile(r"[a-z0-9]+")
_WORDY = re.compile(r"(?:[a-z]{2,}|\d{1,3})(?:[_-](?:[a-z]{3,}|\d{1,3}))+")
_LINK = re.compile(r"""https?://[^\s'"]+""")
_LINK_PARTS = re.compile(r"[:/?&=]")
_HARDWARE = re.compile(  # a MAC address, in any maker's notation
    r"(?<![\w:.-])(?:[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5,7}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2})(?![:.-]?\w)"
)
_HEX_MARKS = re.compile("[:.-]")
_GROUPED = range(6, 101)  # the lengths of a code that may be typed in groups


class Codes(Recognizer):
    type = "code"

    def read(self, argument: Argument) -> str | None:
        # A number sign before an identifier is punctuation.
        text = argument.text.removeprefix("#") if argument.has_digits else argument.text
        is_token = " " not in text and (text.isdigit() or (not text.isalpha() and find_codes(text) == [(0, len(text))]))
        if is_token or SPACED_DIGITS.fullmatch(text) or _ADDRESS.fullmatch(text) or has_hidden(text):
            return text
        if _HARDWARE.fullmatch(text):
            return text
        return text if is_secret(argument) or (argument.has_digits and PLATE.fullmatch(text)) else None

    def is_exact(self, argument: Argument) -> bool:
        # `last_week` is a phrase in the spelling of a code.
        is_named_so = argument.raw is None or bool(argument.spec.named & CODE_SORTS)
        return is_named_so or not _WORDY.fullmatch(argument.value) or is_secret(argument)

    def shape(self, argument: Argument) -> Hashable:
        if _is_given_secret(argument):
            return "secret", outline(argument.value), _series(argument)
        return argument.field.format if argument.raw is None else (outline(argument.value), _series(argument))

    def key(self, argument: Argument, cell: Any) -> Hashable:
        return fold(str(cell)).strip().removeprefix("#")

    def is_written_as(self, argument: Argument, cell: Any) -> bool:
        return is_written_as(argument, str(cell))

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        found = [Mention(doc, *span, argument.raw) for span in _written(argument, doc) or find_spoken(argument, doc)]
        if found or is_secret(argument) or has_hidden(argument.text):
            return found
        if "@" in argument.text:
            return [Mention(doc, *at, argument.raw) for at, each in respelled_addresses(doc) if each == argument.text]
        found = find_alias(argument, argument.raw, doc) or find_in_band(argument, doc)
        found = found or _from_template(argument, doc)
        tool = argument.tool
        may_be_words = not (tool.changes_things and (argument.spec.named or tool.removes))
        return found or (find_reworded(argument, doc) if may_be_words and _WORDY.fullmatch(argument.value) else [])

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        if _is_given_secret(argument) and doc.role == "user" and (given := given_secrets(doc)):
            return [Mention(doc, start, end, doc.text[start:end]) for start, end in given]
        wanted = _outlines(argument)
        if wanted == {"digits"}:
            spans = [match.span() for match in SPACED_DIGITS.finditer(doc.folded)]
        else:
            spans = [span for span, its_outline in doc.codes if its_outline in wanted]
        if (series := _series(argument)) and wanted <= _IDENTIFIERS:
            # `card_17` is a rival of `card_52`, and not of `user_52`.
            spans = [(s, e) for s, e in spans if doc.folded[s : s + 2] == series[0] or e - s == series[1]]
        found = [
            Mention(doc, start, end, doc.text[start:end])
            for start, end in spans
            if all(each.kind == "number" and not each.unit for each in doc.quantities_in(start, end))
        ]
        if series and series[1] and doc.role == "user" and argument.tool.changes_things and doc.corrects():
            runs = (Mention(doc, *span, run.upper()) for span, run in spoken_codes(doc) if len(run) == series[1])
            found += [run for run in runs if not any(map(run.overlaps, found))]
        if wanted == {"email"}:
            found += [Mention(doc, *span, address) for span, address in respelled_addresses(doc)]
        return sorted(found, key=lambda each: each.start)


def _is_given_secret(argument: Argument) -> bool:
    return argument.field.is_secret and argument.raw is not None


def _series(argument: Argument) -> tuple[str, int | None] | None:
    """What a numbered code shares with its rivals: its opening, or else its length."""
    if not argument.has_digits:
        return None
    return argument.value[:2], None if "_" in argument.value else len(argument.value)


def _outlines(argument: Argument) -> set[str]:
    if argument.raw is not None:
        return {outline(argument.value)}
    sorts = argument.spec.named or argument.spec.sorts
    if argument.field.format == "email" or ("email" in sorts and "identifier" not in sorts):
        return {"email"}
    if argument.field.format == "uri" or "url" in sorts:
        return {"url"}
    if "phone" in sorts:
        return {"digits"}
    return {"path"} if "path" in sorts and "identifier" not in sorts else {"digits", *_IDENTIFIERS}


def _written(argument: Argument, doc: Doc) -> list[Span]:
    code, folded = argument.value, doc.folded
    if _HARDWARE.fullmatch(code):
        bare = _HEX_MARKS.sub("", code)
        return [each.span() for each in _HARDWARE.finditer(folded) if _HEX_MARKS.sub("", each[0]) == bare]
    is_dotted = "." in code and "phone" not in argument.spec.sorts  # 10.1.11.2 is not 10.11.1.2
    if code[0] in "+(0123456789" and SPACED_DIGITS.fullmatch(code) and not is_dotted:
        return _numbers(argument, folded)
    spans = find_whole(folded, code, code=True)
    if not spans and is_link(argument):
        bare = code.removesuffix("/")
        spans = find_whole(folded, bare, code=True) or find_whole(folded, without_scheme(bare), code=True)
    if spans:
        return [s for s in spans if is_written_as(argument, doc.text[slice(*s)]) and not is_part(argument, doc, *s)]
    if version := _VERSION.fullmatch(code):
        return find_whole(folded, version[1] if code[0] == "v" else "v" + code, code=True)
    if len(code) in _GROUPED and code[:2] in folded and code.replace("-", "").isalnum() and not is_secret(argument):
        return _in_groups(code.replace("-", ""), folded)
    return []


def _numbers(argument: Argument, folded: str) -> list[Span]:
    """A long number in any grouping. The end of a phone number is no phone number."""
    digits = national(argument.value)
    spans = [match.span() for match in SPACED_DIGITS.finditer(folded) if national(match[0]) == digits]
    if spans or "phone" in argument.spec.sorts:
        return spans
    return find_whole(folded, argument.value, code=True) or _in_groups(_NOT_A_DIGIT.sub("", argument.value), folded)


def _in_groups(compact: str, folded: str) -> list[Span]:
    """A code that was typed in groups, as on a card, or with its dashes left out."""
    if compact not in folded.replace(" ", "").replace("-", ""):
        return []
    groups, spans = list(_GROUP.finditer(folded)), []
    for first, opening in enumerate(groups):
        joined, last = opening[0], first
        while compact.startswith(joined) and joined != compact and last + 1 < len(groups):
            if folded[groups[last].end() : groups[last + 1].start()] not in (" ", "-"):
                break
            last += 1
            joined += groups[last][0]
        if joined == compact and stands_whole(folded, opening.start(), groups[last].end(), code=True):
            spans.append((opening.start(), groups[last].end()))
    return spans


def _from_template(argument: Argument, doc: Doc) -> list[Mention]:
    """A link built on a pattern such as "https://{host}/status", whose every part the schema or the user gave."""
    if "://" not in argument.text:
        return []
    patterns = _LINK.findall(f"{fold(argument.field.description)} {doc.folded}")
    known = {part for pattern in patterns if "{" in pattern for part in _LINK_PARTS.split(pattern)}
    parts = set(_LINK_PARTS.split(argument.text)) - known - {""}
    spans = [find_whole(doc.folded, part, code=True) for part in parts]
    return [Mention(doc, *max(spans)[-1], argument.raw, loose=True)] if known and spans and all(spans) else []
