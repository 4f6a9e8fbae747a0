"""Where a field's value stands in a passage."""

import re
from decimal import Decimal

from askgate.evidence.folding import fold
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.codes import find_code
from askgate.evidence.matching.labels import find_explained
from askgate.evidence.matching.numbers import agrees, read_quantities
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.wording import find_alias, find_name, find_reworded
from askgate.evidence.reading.passage import Mention, Passage
from askgate.evidence.reading.patterns import (
    find_whole,
)
from askgate.evidence.reading.terms import group, spaced_words, terms

_BAND = re.compile(r"(\d{1,6}) ?- ?(\d{1,6})\D{0,20}")
_WORDY = re.compile(r"(?:[a-z]{2,}|\d{1,3})(?:[_-](?:[a-z]{3,}|\d{1,3}))+")
_LINK_PATTERN = re.compile(r"""https?://[^\s'"]+""")
_LINK_PARTS = re.compile(r"[:/?&=]")
_NEXT_WORD_REACH = 20  # characters


def find_mentions(target: Target, passage: Passage, dated: bool = True) -> list[Mention]:
    """Where the target's own value stands."""
    if target.shape == "label":
        found = [mention for mention in find_candidates(target, passage) if mention.value == target.raw]
        return found or (_with_figures(target, passage) if target.has_digits else [])
    if target.shape == "code":
        found = find_code(target, passage) or find_alias(target, target.raw, passage) or _in_range(target, passage)
        found = found or _from_template(target, passage)
        return found or ([] if target.act.changes_things and target.topic.named else _as_words(target, passage))
    if target.shape == "name":
        return _with_figures(target, passage) or find_explained(target, passage)
    found = [
        Mention(passage, quantity.start, quantity.end, target.value, quantity)
        for quantity, values in read_quantities(target, passage)
        if agrees(target, quantity, values, dated)
    ]
    if found or target.shape != "number":
        return found
    if "identifier" in target.topic.sorts or (isinstance(target.raw, str) and not target.topic.sorts):
        spans = find_whole(passage.folded, target.text, code=True)
        found = [Mention(passage, *span, target.value) for span in spans if not passage.quantities_in(*span)]
    return found or find_explained(target, passage) or (_find_one(target, passage) if target.value == 1 else [])


def _with_figures(target: Target, passage: Passage) -> list[Mention]:
    return find_name(target, passage) or (_in_range(target, passage) if target.has_digits else [])


def _in_range(target: Target, passage: Passage) -> list[Mention]:
    """The band "6-8" of a field that offers bands, where the user said 7."""
    band = _BAND.fullmatch(target.text)
    if band is None or not (target.field.options or target.topic.name_terms & group("band")):
        return []
    low, high = map(Decimal, band.groups())
    inside = (q for q in passage.quantities if q.kind == "number" and low <= q.values[0] <= high)
    return [Mention(passage, quantity.start, quantity.end, target.raw, loose=True) for quantity in inside]


def _from_template(target: Target, passage: Passage) -> list[Mention]:
    """A link built on a pattern such as "https://{host}/status", whose every part the schema or the user gave."""
    if "://" not in target.text:
        return []
    patterns = _LINK_PATTERN.findall(f"{fold(target.field.description)} {passage.folded}")
    known = {part for pattern in patterns if "{" in pattern for part in _LINK_PARTS.split(pattern)}
    parts = set(_LINK_PARTS.split(target.text)) - known - {""}
    spans = [find_whole(passage.folded, part, code=True) for part in parts]
    return [Mention(passage, *max(spans)[-1], target.raw, loose=True)] if known and spans and all(spans) else []


def _as_words(target: Target, passage: Passage) -> list[Mention]:
    """`last_week` is a phrase in the spelling of a code."""
    return (
        find_reworded(target, passage)
        if _WORDY.fullmatch(target.text) and not (target.act.changes_things and target.act.removes)
        else []
    )


def _find_one(target: Target, passage: Passage) -> list[Mention]:
    """The number one, as in "a ticket" and "just me"."""
    if target.topic.dimension or "identifier" in target.topic.named:
        return []
    counted = target.topic.name_terms
    found = []
    for cue in passage.cues:
        noun = (
            " ".join(spaced_words(passage.folded[cue.end : cue.end + _NEXT_WORD_REACH])[:1])
            if "article" in cue.tags
            else ""
        )
        if (
            ("alone" in cue.tags and counted & group("person"))
            or ("single" in cue.tags and "count" in target.topic.sorts)
            or (noun and terms(noun) & counted)
        ):
            found.append(Mention(passage, cue.start, cue.end + len(noun) + bool(noun), Decimal(1), loose=True))
    return found
