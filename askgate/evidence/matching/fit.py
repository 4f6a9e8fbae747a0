"""How well the words around a mention fit a field."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.quantities import dimension

if TYPE_CHECKING:
    from askgate.evidence.matching.call import Call

HINT = 1.0  # a word of the description, a unit, or the agent's question
NAMED = 1.5  # the field's name leads up to the value
PLAIN = 2.0  # the field's noun follows the value, or a "from" or "to" stands before it
_ANOTHER_ITEM = -3.0


def measure_fit(call: Call, target: Target, mention: Mention) -> float:
    setting, topic = call.setting(mention), target.topic
    own = call.own_terms(target)
    score = 0.0
    if not own.isdisjoint(setting.noun):
        score += PLAIN
    elif hits := own & setting.lead:
        score += NAMED if hits & topic.name_terms else HINT
    elif not own.isdisjoint(call.question(mention.doc).lead):
        score += HINT
    if topic.role:
        if setting.role:
            score += PLAIN if setting.role == topic.role else -PLAIN
        elif asked := call.question(mention.doc).role:
            score += HINT if asked == topic.role else -HINT
    if topic.is_limit and setting.bound:
        score += HINT if topic.bound in (None, setting.bound) else -HINT
    if mention.quantity and mention.quantity.unit and topic.dimension == dimension(mention.quantity.unit):
        score += HINT
    return score + (_item_fit(call, target, mention) if target.item else 0)


def anchor_start(anchor: tuple[Mention, Target]) -> int:
    return anchor[0].start


def _item_fit(call: Call, target: Target, mention: Mention) -> float:
    """By which item of the list is named in the same phrase."""
    anchors = call.anchors.get(mention.doc.index, [])
    first, last = (bisect_left(anchors, edge, key=anchor_start) for edge in call.setting(mention).phrase)
    others = (anchor for _, anchor in anchors[first:last] if anchor is not target)
    beside = {anchor.item for anchor in others if anchor.item[:-1] == target.item[:-1]}
    if not beside:
        return 0
    return PLAIN if target.item in beside else _ANOTHER_ITEM
