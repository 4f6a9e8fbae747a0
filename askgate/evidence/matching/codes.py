"""Finds an identifier, an address or a link in a text, also where it is punctuated another way."""

import re

from askgate.evidence.matching.target import Target
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import SPACED_DIGITS, find_whole, stands_whole

_SCHEME = re.compile(r"^https?://|/$")
_NOT_A_DIGIT = re.compile(r"\D")
_GROUP = re.compile(r"[a-z0-9]+")
_SHORTEST_GROUPED = 6  # characters, as is the next
_LONGEST_GROUPED = 100


def find_code(target: Target, doc: Doc) -> list[Mention]:
    text = target.text
    spans = find_whole(doc.folded, text, code=True)
    if not spans and "://" in text:
        spans = find_whole(doc.folded, _SCHEME.sub("", text), code=True)
    if not spans and SPACED_DIGITS.fullmatch(text):
        digits = _NOT_A_DIGIT.sub("", text)
        spans = [m.span() for m in SPACED_DIGITS.finditer(doc.folded) if _NOT_A_DIGIT.sub("", m[0]) == digits]
    if not spans and _may_be_grouped(text) and text[:2] in doc.folded:
        spans = _spaced_out(text, doc.folded)
    return [Mention(doc, start, end, target.raw) for start, end in spans]


def _may_be_grouped(code: str) -> bool:
    return _SHORTEST_GROUPED <= len(code) <= _LONGEST_GROUPED and code.replace("-", "").isalnum()


def _spaced_out(code: str, folded: str) -> list[tuple[int, int]]:
    """A code that was typed in groups, as on a card, or with its dashes left out."""
    compact = code.replace("-", "")
    if compact not in folded.replace(" ", "").replace("-", ""):
        return []
    groups = list(_GROUP.finditer(folded))
    spans = []
    for first, opening in enumerate(groups):
        joined, last = opening[0], first
        while compact.startswith(joined) and joined != compact and last + 1 < len(groups):
            if folded[groups[last].end() : groups[last + 1].start()] not in (" ", "-"):
                break
            last += 1
            joined += groups[last][0]
        if joined == compact:
            span = opening.start(), groups[last].end()
            spans += [span] if stands_whole(folded, *span, code=True) else []
    return spans
