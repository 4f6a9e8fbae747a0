"""Whether a value that the user did say is meant for this field."""

from itertools import pairwise

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.shares import is_anothers_share
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.patterns import outline

_RECENT = 4  # mentions of one value that are weighed; a long conversation repeats itself
_CLEAR_MARGIN = 1.5


def swapped_with(call: Call, target: Target) -> Target | None:
    """The field whose value belongs here, while this one's belongs there."""
    for peer in call.peers(target):
        if peer.said and peer.value != target.value and _are_alike(target, peer):
            here, there = target.said[-1], peer.said[-1]
            if (peers_gain := call.fit(peer, here) - call.fit(target, here)) < 0:
                continue
            own_gain = call.fit(target, there) - call.fit(peer, there)
            enough = 1 if target.shape == "code" and target.act.changes_things else 2
            if own_gain >= 0 and peers_gain + own_gain >= enough:
                return peer
    return None


def is_meant_elsewhere(call: Call, target: Target, mention: Mention) -> bool:
    """Whether the mention answers another field, which has no value of its own in the user's words."""
    if mention.loose and target.shape == "number":
        return False  # said by what the code means, which no other field explains
    if is_anothers_share(call, target, mention):
        return True
    peers = [
        peer
        for peer in call.peers(target)
        if all(map(mention.overlaps, peer.said[-_RECENT:])) and _are_alike(target, peer)
        if peer.raw is None or peer.takes_same_sort(target)
    ]
    is_destination = target.shape == "name" and target.topic.role == "to" and "place" in target.topic.sorts
    if not (peers or target.item or is_destination) or mention.doc.tags & {"same", "every", "product"}:
        return False
    fit = call.fit(target, mention)
    if fit < 0 and (
        (is_destination and call.setting(mention).role) or (target.item and _is_shared(call, target, mention))
    ):
        return True
    return fit <= 0 and any(call.fit(peer, mention) >= max(fit, 0) + _CLEAR_MARGIN for peer in peers)


def crossed_items(call: Call) -> set[Target]:
    """The fields of list items that the call pairs up otherwise than the user did.

    However "pay Ana 180 and Ben 95" is worded, the amounts come in the order of the names.
    """
    crossed: set[Target] = set()
    anchors = {anchor.item: anchor for found in call.anchors.values() for _, anchor in found if len(anchor.said) == 1}
    columns: dict[tuple[object, ...], list[tuple[int, Target]]] = {}
    for target in call.targets:
        anchor = anchors.get(target.item)
        if anchor and anchor is not target and len(target.said) == 1 and not target.in_list:
            doc = target.said[0].doc
            if doc is anchor.said[0].doc and not doc.tags & {"corrects", "change"}:
                column = (doc.index, target.item[:-1], target.field.keys[len(target.item) :])
                columns.setdefault(column, []).append((anchor.said[0].start, target))
    for entries in columns.values():
        ordered = [target for _, target in sorted(entries, key=lambda entry: entry[0])]
        for first, second in pairwise(ordered):
            if first.said[0].start > second.said[0].start:
                crossed |= {first, second}
    return crossed


def _are_alike(target: Target, peer: Target) -> bool:
    if target.family != "text":
        return True
    if {target.topic.role, peer.topic.role} == {"from", "to"}:
        return True
    if target.shape != peer.shape or peer.raw is None or target.field.options != peer.field.options:
        return False
    if target.shape == "code":
        return outline(target.text) == outline(peer.text)
    both_names = str(target.raw).istitle() and str(peer.raw).istitle() and target.act.changes_things
    return target.shape == "label" or both_names or target.topic.head == peer.topic.head


def _is_shared(call: Call, target: Target, mention: Mention) -> bool:
    """Whether another item of the list rests on the same mention, and the user gave this item apart from it."""
    suffix = target.field.keys[len(target.item) :]
    return (
        target.shape == "number"
        and any(
            other.item != target.item and other.field.keys[len(other.item) :] == suffix and other.value == target.value
            for other in call.targets
        )
        and "and" in mention.doc.tags
    )
