"""Where a field's value stands in a passage."""

import re
from decimal import Decimal

from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.codes import find_code
from askgate.evidence.matching.labels import find_explained
from askgate.evidence.matching.numbers import agrees, read_quantities
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.wording import find_alias, find_name, find_reworded
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import (
    find_whole,
)
from askgate.text.terms import group, spaced_words, terms

_BAND = re.compile(r"(\d{1,6}) ?- ?(\d{1,6})\D{0,20}")
_WORDY = re.compile(r"(?:[a-z]{2,}|\d{1,3})(?:[_-](?:[a-z]{3,}|\d{1,3}))+")
_LINK_PATTERN = re.compile(r"""https?://[^\s'"]+""")
_LINK_PARTS = re.compile(r"[:/?&=]")
_NEXT_WORD_REACH = 20  # characters


def find_mentions(target: Target, doc: Doc, dated: bool = True) -> list[Mention]:
    """Where the target's own value stands."""
    if target.shape == "label":
        found = [mention for mention in find_candidates(target, doc) if mention.value == target.raw]
        return found or (_with_figures(target, doc) if target.has_digits else [])
    if target.shape == "code":
        found = find_code(target, doc) or find_alias(target, target.raw, doc) or _in_range(target, doc)
        found = found or _from_template(target, doc)
        return found or ([] if target.act.changes_things and target.topic.named else _as_words(target, doc))
    if target.shape == "name":
        return _with_figures(target, doc) or find_explained(target, doc)
    found = [
        Mention(doc, quantity.start, quantity.end, target.value, quantity)
        for quantity, values in read_quantities(target, doc)
        if agrees(target, quantity, values, dated)
    ]
    if found or target.shape != "number":
        return found
    if "identifier" in target.topic.sorts or (isinstance(target.raw, str) and not target.topic.sorts):
        spans = find_whole(doc.folded, target.text, code=True)
        found = [Mention(doc, *span, target.value) for span in spans if not doc.quantities_in(*span)]
    return found or find_explained(target, doc) or (_find_one(target, doc) if target.value == 1 else [])


def _with_figures(target: Target, doc: Doc) -> list[Mention]:
    return find_name(target, doc) or (_in_range(target, doc) if target.has_digits else [])


def _in_range(target: Target, doc: Doc) -> list[Mention]:
    """The band "6-8" of a field that offers bands, where the user said 7."""
    band = _BAND.fullmatch(target.text)
    if band is None or not (target.field.options or target.topic.name_terms & group("band")):
        return []
    low, high = map(Decimal, band.groups())
    inside = (q for q in doc.quantities if q.kind == "number" and low <= q.values[0] <= high)
    return [Mention(doc, quantity.start, quantity.end, target.raw, loose=True) for quantity in inside]


def _from_template(target: Target, doc: Doc) -> list[Mention]:
    """A link built on a pattern such as "https://{host}/status", whose every part the schema or the user gave."""
    if "://" not in target.text:
        return []
    patterns = _LINK_PATTERN.findall(f"{fold(target.field.description)} {doc.folded}")
    known = {part for pattern in patterns if "{" in pattern for part in _LINK_PARTS.split(pattern)}
    parts = set(_LINK_PARTS.split(target.text)) - known - {""}
    spans = [find_whole(doc.folded, part, code=True) for part in parts]
    return [Mention(doc, *max(spans)[-1], target.raw, loose=True)] if known and spans and all(spans) else []


def _as_words(target: Target, doc: Doc) -> list[Mention]:
    """`last_week` is a phrase in the spelling of a code."""
    return (
        find_reworded(target, doc)
        if _WORDY.fullmatch(target.text) and not (target.act.changes_things and target.act.removes)
        else []
    )


def _find_one(target: Target, doc: Doc) -> list[Mention]:
    """The number one, as in "a ticket" and "just me"."""
    if target.topic.dimension or "identifier" in target.topic.named:
        return []
    counted = target.topic.name_terms
    found = []
    for cue in doc.cues:
        noun = (
            " ".join(spaced_words(doc.folded[cue.end : cue.end + _NEXT_WORD_REACH])[:1])
            if "article" in cue.tags
            else ""
        )
        if (
            ("alone" in cue.tags and counted & group("person"))
            or ("single" in cue.tags and "count" in target.topic.sorts)
            or (noun and terms(noun) & counted)
        ):
            found.append(Mention(doc, cue.start, cue.end + len(noun) + bool(noun), Decimal(1), loose=True))
    return found
