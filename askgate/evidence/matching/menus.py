"""An agent's message that offers several things, cut into its items."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.choosing import Item, figures_of
from askgate.evidence.matching.target import Target
from askgate.evidence.reading.cues import Cue
from askgate.evidence.reading.passage import Mention, Passage, Span
from askgate.evidence.reading.patterns import in_any_language
from askgate.evidence.reading.terms import count_words, terms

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
    passage = mention.passage
    if not call.effort.read(passage):
        return None
    listed = _listed_items(passage)
    if not listed and passage.tags.isdisjoint(("or", "and", "choice", "which")):
        return None
    rivals = call.rivals(target, passage)
    is_plain_list = bool(rivals) and not target.item and target.shape != "name" and len(passage.text) < _SHORT_LIST
    spans = listed if listed and (_asks_which(passage) or is_plain_list) else _inline_items(target, mention, rivals)
    own = next((number for number, (start, end) in enumerate(spans) if start <= mention.start < end), None)
    if own is None or len(spans) < 2:
        return None
    start, end = spans[own]
    has_rival = any(spans[0][0] <= rival.start < start or end <= rival.start < spans[-1][1] for rival in rivals)
    # Code cannot spot every name, so the wording of a choice must do.
    is_worded_as_choice = passage.has_tag("or", spans[0][0], spans[-1][1]) or _asks_which(passage)
    if has_rival or (target.shape == "name" and not target.item and is_worded_as_choice):
        call.effort.take(len(spans))
        return Menu([_describe(passage, span) for span in spans], own)
    return None


def _asks_which(passage: Passage) -> bool:
    return any(
        "choice" in cue.tags
        or (
            "which" in cue.tags
            and passage.is_question(cue.start, cue.end)
            and not passage.folded.endswith(", ", 0, cue.start)
        )
        for cue in passage.cues
    )


def _listed_items(passage: Passage) -> list[Span]:
    for marker in (_NUMBERED, _DASHED):
        starts = [match.start() for match in marker.finditer(passage.folded)]
        if len(starts) > 1:
            gap = passage.folded.find("\n\n", starts[-1])
            return list(pairwise([*starts, gap if gap > 0 else len(passage.folded)]))
    return []


def _inline_items(target: Target, mention: Mention, rivals: list[Mention]) -> list[Span]:
    """The parts of "A, B or C"."""
    passage = mention.passage
    asks_which = _asks_which(passage)
    reach = [mention, *rivals] if asks_which and target.shape in ("code", "time", "date", "label") else [mention]
    start = min(passage.sentence(each.start, each.end)[0] for each in reach)
    end = max(passage.sentence(each.start, each.end)[1] for each in reach)
    values = sorted([mention, *(rival for rival in rivals if start <= rival.start < end)], key=lambda each: each.start)
    inside = {position for value in values for position in range(value.start, value.end)}
    joints = [cue for cue in passage.cues_in(start, end) if cue.tags & {"or", "and"} and cue.start not in inside]
    if len(values) == 1:
        return _around_joints(mention, joints, (start, end), asks_which)
    spans = list(pairwise([start, *_cuts(values, joints), end]))
    if any("or" in cue.tags for cue in joints) or asks_which:
        return spans
    # Names joined by "and" are alternatives when each has a price or a time of its own.
    is_compared = target.shape != "name" or all(passage.quantities_in(*span) for span in spans)
    return spans if joints and is_compared else []


def _around_joints(mention: Mention, joints: list[Cue], sentence: Span, asks_which: bool) -> list[Span]:
    folded = mention.passage.folded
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
        clause_start = second.passage.clause(second.start, second.end)[0]
        if between or clause_start >= first.end:
            cuts.append(between[-1] if between else clause_start)
    return cuts


def _describe(passage: Passage, span: Span) -> Item:
    # The number that opens an item is its rank.
    quantities = [q for q in passage.quantities_in(*span) if q.start > span[0] + 3 or q.unit or q.kind != "number"]
    return Item(terms(passage.folded[slice(*span)]), [figure for each in quantities for figure in figures_of(each)])
