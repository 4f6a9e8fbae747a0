"""Whether a value was taken from the right field of a record: the deposit and not the rent."""

from collections.abc import Sequence
from typing import Any

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.data import Leaf, as_number, equals, is_collection, leaves
from askgate.evidence.matching.target import Target
from askgate.text.cues import tags_of
from askgate.text.folding import fold
from askgate.text.patterns import outline
from askgate.text.terms import group, terms, unpack_name

_LARGEST_COMMON_NUMBER = 99


def fits_key(target: Target, leaf: Leaf) -> bool:
    """Whether the key allows that this is the field's value. Small numbers and flags turn up everywhere."""
    if not leaf.key or target.is_claim or target.shape not in ("number", "flag"):
        return True
    key, topic = leaf.key_terms, target.topic
    if key & group("bounds") and not topic.is_limit:
        return False
    if key & topic.terms or leaf.key == target.field.name:
        return True
    if target.shape == "flag":
        return False
    if "money" in topic.sorts:
        return bool(key & group("money")) or key.isdisjoint(group("identifier") | group("count") | group("numbered"))
    if "identifier" in topic.sorts:
        return bool(key & (group("identifier") | group("numbered")))
    return key.isdisjoint(group("money") | group("identifier")) or abs(target.value) > _LARGEST_COMMON_NUMBER


def is_asked_for(call: Call, target: Target, leaf: Leaf) -> bool:
    """A balance is an amount to pay only where the user wants all of it paid."""
    if target.is_claim or not call.act.changes_things or not leaf.key_terms & group("holdings") - target.topic.terms:
        return True
    return any("entire" in doc.tags for doc in call.conversation.user)


def better_field(call: Call, target: Target, leaf: Leaf) -> Leaf | None:
    """Another field of the same record that the user asked for, or that is named for this argument."""
    lists = [
        depth + 1 for depth, (holder, _) in enumerate(leaf.trail) if isinstance(holder, list) or is_collection(holder)
    ]
    top = max(lists, default=0)
    if top == len(leaf.trail) or target.in_list:
        return None
    said = call.conversation.user_terms
    own = _claim(target, leaf.trail[top:], said)
    for other in leaves(leaf.trail[top][0]):
        is_listed = any(isinstance(key, int) for _, key in other.trail)
        if not call.effort.take(1):
            break
        if is_listed or not _is_alike(target, leaf, other):
            continue
        if not call.effort.scan(len(call.targets)) or any(equals(each, other.value) for each in call.targets):
            continue
        if _claim(target, other.trail, said) > own:
            return other
    return None


def _is_alike(target: Target, leaf: Leaf, other: Leaf) -> bool:
    if target.shape == "number":
        is_identifier = bool(other.key_terms & group("identifier"))
        return as_number(other.value) is not None and is_identifier == ("identifier" in target.topic.sorts)
    if other.key == leaf.key or leaf.key_terms & other.key_terms & target.topic.name_terms:
        return isinstance(other.value, str) and outline(target.text) == outline(fold(other.value))
    return target.shape == "code" and outline(target.text) == outline(fold(str(other.value))) in ("email", "url")


def _claim(target: Target, trail: Sequence[tuple[Any, str | int]], said: set[str]) -> tuple[int, ...]:
    """How strongly the keys down to a leaf speak for it, weightiest reason first."""
    spelled = unpack_name(" ".join(str(key) for _, key in trail))
    words, named = terms(spelled) - group("generic"), target.topic.name_terms
    priced = target.shape == "number" and "money" in target.topic.sorts
    asked_for: set[str] = set()
    if priced or words & named or target.shape != "number":
        repeats_the_name = len(words) > 1 and words <= named
        asked_for = set() if repeats_the_name else (words & said) - group("money") - {target.topic.head}
    is_of_the_sort = bool(words & (group("money") if priced else named))
    is_current = priced and tags_of(spelled).isdisjoint(("former", "past", "last", "limit"))
    return len(asked_for), is_of_the_sort, is_current, words == named
