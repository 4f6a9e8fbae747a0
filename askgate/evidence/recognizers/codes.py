"""Exact text: identifiers, mail addresses, phone numbers, paths and links."""

import re
from collections.abc import Hashable
from typing import Any

from askgate.evidence.argument import Argument, Recognizer
from askgate.evidence.recognizers.spelling import find_alias, find_in_band, find_reworded
from askgate.text.doc import Doc, Mention, Span
from askgate.text.folding import fold
from askgate.text.patterns import SPACED_DIGITS, find_codes, find_whole, outline, stands_whole

CODE_SORTS = frozenset({"email", "phone", "path", "url", "identifier"})

_IDENTIFIERS = frozenset({"snake", "dashed", "plain"})  # outlines
_SCHEME = re.compile(r"^https?://|/$")
_NOT_A_DIGIT = re.compile(r"\D")
_GROUP = re.compile(r"[a-z0-9]+")
_WORDY = re.compile(r"(?:[a-z]{2,}|\d{1,3})(?:[_-](?:[a-z]{3,}|\d{1,3}))+")
_LINK = re.compile(r"""https?://[^\s'"]+""")
_LINK_PARTS = re.compile(r"[:/?&=]")
_GROUPED = range(6, 101)  # the lengths of a code that may be typed in groups


class Codes(Recognizer):
    type = "code"

    def read(self, argument: Argument) -> str | None:
        # A number sign before an identifier is punctuation.
        text = argument.text.removeprefix("#") if argument.has_digits else argument.text
        is_token = " " not in text and (text.isdigit() or (not text.isalpha() and find_codes(text) == [(0, len(text))]))
        return text if is_token or SPACED_DIGITS.fullmatch(text) else None

    def is_exact(self, argument: Argument) -> bool:
        # `last_week` is a phrase in the spelling of a code.
        return argument.raw is None or bool(argument.spec.named & CODE_SORTS) or not _WORDY.fullmatch(argument.value)

    def shape(self, argument: Argument) -> Hashable:
        return argument.field.format if argument.raw is None else (outline(argument.value), _series(argument))

    def key(self, argument: Argument, cell: Any) -> Hashable:
        return fold(str(cell)).strip().removeprefix("#")

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        found = [Mention(doc, *span, argument.raw) for span in _spelled(argument.value, doc.folded)]
        found = found or find_alias(argument, argument.raw, doc) or find_in_band(argument, doc)
        found = found or _from_template(argument, doc)
        tool = argument.tool
        may_be_words = not (tool.changes_things and (argument.spec.named or tool.removes))
        return found or (find_reworded(argument, doc) if may_be_words and _WORDY.fullmatch(argument.value) else [])

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        wanted = _outlines(argument)
        if wanted == {"digits"}:
            spans = [match.span() for match in SPACED_DIGITS.finditer(doc.folded)]
        else:
            spans = [span for span, its_outline in doc.codes if its_outline in wanted]
        if (series := _series(argument)) and wanted <= _IDENTIFIERS:
            # `card_17` is a rival of `card_52`, and not of `user_52`.
            spans = [(s, e) for s, e in spans if doc.folded[s : s + 2] == series[0] or e - s == series[1]]
        return [
            Mention(doc, start, end, doc.text[start:end])
            for start, end in spans
            if all(each.kind == "number" and not each.unit for each in doc.quantities_in(start, end))
        ]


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


def _spelled(code: str, folded: str) -> list[Span]:
    spans = find_whole(folded, code, code=True)
    if not spans and "://" in code:
        spans = find_whole(folded, _SCHEME.sub("", code), code=True)
    if not spans and SPACED_DIGITS.fullmatch(code):
        digits = _NOT_A_DIGIT.sub("", code)
        spans = [match.span() for match in SPACED_DIGITS.finditer(folded) if _NOT_A_DIGIT.sub("", match[0]) == digits]
    if not spans and len(code) in _GROUPED and code[:2] in folded and code.replace("-", "").isalnum():
        spans = _in_groups(code.replace("-", ""), folded)
    return spans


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
