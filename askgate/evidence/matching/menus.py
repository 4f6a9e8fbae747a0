"""An agent's message that offers several things, cut into its items."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.choosing import Item, figures_of
from askgate.evidence.matching.target import Target
from askgate.text.cues import Cue
from askgate.text.doc import Doc, Mention, Span
from askgate.text.patterns import in_any_language
from askgate.text.terms import count_words, terms

_NUMBERED = re.compile(
    rf"^(?:\W{{0,4}}(?:(?:{in_any_language('option')}) )?\d{{1,2}}[.):、]|\(?[a-f][.)] )"
    r"|(?<=[ :;，])\(?(?:\d[.)、] ?(?=\D)|[a-f]\) )",
    re.MULTILINE,
)
_DASHED = re.compile(r"^[-*•] ", re.MULTILINE)
_SHORT_LIST = 400  # characters; a longer one that asks for no choice is a summary


@dataclass(slots=True)
class Menu:
    items: list[Item]
    own: int  # the item that holds the value


def read_menu(call: Call, target: Target, mention: Mention) -> Menu | None:
    """None where the value is offered by itself."""
    doc = mention.doc
    if not call.effort.read(doc):
        return None
    listed = _listed_items(doc)
    if not listed and doc.tags.isdisjoint(("or", "and", "choice", "which")):
        return None
    rivals = call.rivals(target, doc)
    is_plain_list = bool(rivals) and not target.item and target.shape != "name" and len(doc.text) < _SHORT_LIST
    spans = listed if listed and (_asks_which(doc) or is_plain_list) else _inline_items(target, mention, rivals)
    own = next((number for number, (start, end) in enumerate(spans) if start <= mention.start < end), None)
    if own is None or len(spans) < 2:
        return None
    start, end = spans[own]
    has_rival = any(spans[0][0] <= rival.start < start or end <= rival.start < spans[-1][1] for rival in rivals)
    # Code cannot spot every name, so the wording of a choice must do.
    is_worded_as_choice = doc.has_tag("or", spans[0][0], spans[-1][1]) or _asks_which(doc)
    if has_rival or (target.shape == "name" and not target.item and is_worded_as_choice):
        call.effort.take(len(spans))
        return Menu([_describe(doc, span) for span in spans], own)
    return None


def _asks_which(doc: Doc) -> bool:
    return any(
        "choice" in cue.tags
        or ("which" in cue.tags and doc.is_question(cue.start, cue.end) and not doc.folded.endswith(", ", 0, cue.start))
        for cue in doc.cues
    )


def _listed_items(doc: Doc) -> list[Span]:
    for marker in (_NUMBERED, _DASHED):
        starts = [match.start() for match in marker.finditer(doc.folded)]
        if len(starts) > 1:
            gap = doc.folded.find("\n\n", starts[-1])
            return list(pairwise([*starts, gap if gap > 0 else len(doc.folded)]))
    return []


def _inline_items(target: Target, mention: Mention, rivals: list[Mention]) -> list[Span]:
    """The parts of "A, B or C"."""
    doc = mention.doc
    asks_which = _asks_which(doc)
    reach = [mention, *rivals] if asks_which and target.shape in ("code", "time", "date", "label") else [mention]
    start = min(doc.sentence(each.start, each.end)[0] for each in reach)
    end = max(doc.sentence(each.start, each.end)[1] for each in reach)
    values = sorted([mention, *(rival for rival in rivals if start <= rival.start < end)], key=lambda each: each.start)
    inside = {position for value in values for position in range(value.start, value.end)}
    joints = [cue for cue in doc.cues_in(start, end) if cue.tags & {"or", "and"} and cue.start not in inside]
    if len(values) == 1:
        return _around_joints(mention, joints, (start, end), asks_which)
    spans = list(pairwise([start, *_cuts(values, joints), end]))
    if any("or" in cue.tags for cue in joints) or asks_which:
        return spans
    # Names joined by "and" are alternatives when each has a price or a time of its own.
    is_compared = target.shape != "name" or all(doc.quantities_in(*span) for span in spans)
    return spans if joints and is_compared else []


def _around_joints(mention: Mention, joints: list[Cue], sentence: Span, asks_which: bool) -> list[Span]:
    folded = mention.doc.folded
    beside = [
        cue for cue in joints if not count_words(folded[min(cue.end, mention.end) : max(cue.start, mention.start)])
    ]
    if not any("or" in cue.tags or asks_which for cue in beside):
        return []
    return list(pairwise([sentence[0], *(cue.start for cue in joints), sentence[1]]))


def _cuts(values: list[Mention], joints: list[Cue]) -> list[int]:
    cuts, starts = [], [cue.start for cue in joints]
    for first, second in pairwise(values):
        between = starts[bisect_left(starts, first.end) : bisect_left(starts, second.start)]
        clause_start = second.doc.clause(second.start, second.end)[0]
        if between or clause_start >= first.end:
            cuts.append(between[-1] if between else clause_start)
    return cuts


def _describe(doc: Doc, span: Span) -> Item:
    # The number that opens an item is its rank.
    quantities = [q for q in doc.quantities_in(*span) if q.start > span[0] + 3 or q.unit or q.kind != "number"]
    return Item(terms(doc.folded[slice(*span)]), [figure for each in quantities for figure in figures_of(each)])
