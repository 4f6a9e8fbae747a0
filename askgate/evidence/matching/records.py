"""Whether a record that holds the value is the one that the user means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.choosing import Choice, Item, choose
from askgate.evidence.matching.data import Leaf, as_number, equals, is_collection, leaves
from askgate.evidence.matching.keys import better_field
from askgate.evidence.matching.results import Hit, is_echo
from askgate.evidence.matching.target import Target
from askgate.text.folding import fold
from askgate.text.quantities import read_moment
from askgate.text.terms import group, terms, unpack_name

_RECENT_RESULTS = 20
_LONGEST_TRAIT = 120  # characters; a longer field is prose, which anyone may have written
_NOUN_REACH = 30  # characters


@dataclass(slots=True)
class Rivalry:
    """The values that fit what the user said as well as the call's does, or better."""

    values: list[Any]
    better: bool


def rivalry(call: Call, target: Target, hit: Hit) -> Rivalry | None:
    """None where the value is the only one that fits."""
    trail = hit.leaf.trail
    for depth in range(len(trail) - 1, -1, -1):
        container, key = trail[depth]
        if not is_collection(container):
            continue
        if not call.effort.take(len(container)):
            return Rivalry([], better=False)
        keys = list(container) if isinstance(container, Mapping) else list(range(len(container)))
        below = [step for _, step in trail[depth + 1 :]]
        is_key = str(key).lower() == target.text
        values = keys if is_key else [_at(container[each], below) for each in keys]
        kept = [number for number, value in enumerate(values) if value is not None]
        values = [values[number] for number in kept]
        if all(equals(target, value) for value in values):
            continue
        index = kept.index(keys.index(key))
        records = [container[keys[number]] for number in kept]
        in_use = [other for other in call.targets if _same_column(target, other)]
        if target.item and depth and all(any(equals(other, value) for other in in_use) for value in values):
            owner = trail[depth - 1][0]
            if _is_identified(call, owner):
                return None
            if depth > 1 and is_collection(outer := trail[depth - 2][0]) and isinstance(outer, list):
                return _contest(
                    call, target, outer, [target.raw if each is owner else None for each in outer], outer.index(owner)
                )
        return _contest(call, target, records, values, index) or _other_field(call, target, hit.leaf)
    return _other_field(call, target, hit.leaf) or _other_results(call, target, hit)


def _other_results(call: Call, target: Target, hit: Hit) -> Rivalry | None:
    """Separate lookups that each returned a record of the same sort are several records too."""
    if target.shape != "code" or len(hit.leaf.trail) != 1 or target.item:
        return None
    key = hit.leaf.trail[0][1]
    records: dict[str, Mapping[Any, Any]] = {}
    for result in call.conversation.results[-_RECENT_RESULTS:]:
        record = call.data(result)
        # A lookup that follows a link in an earlier record leads on from it, and is no rival of it.
        sent = (
            {str(leaf.value) for leaf in leaves(result.message.answers.arguments)} if result.message.answers else set()
        )
        records = {value: old for value, old in records.items() if not any(f"{each}" in sent for each in old.values())}
        if isinstance(record, Mapping) and isinstance(value := record.get(key), str):
            is_new = not is_echo(call, Target(target.field, target.act, value), result)
            records |= {value: record} if is_new else {}
    values = list(records)
    if hit.leaf.value not in records:
        return Rivalry(values, better=False) if values else None
    if len(values) == 1:
        return None
    return _contest(call, target, list(records.values()), values, values.index(hit.leaf.value))


def _contest(call: Call, target: Target, records: list[Any], values: list[Any], index: int) -> Rivalry | None:
    column = [other for other in call.targets if _same_column(target, other)]
    conversation, count = call.conversation, len(records)
    comparisons = count * (len(column) + len(conversation.results) + len(call.facts))
    if not (call.effort.scan(comparisons) and all(call.effort.read(each, times=count) for each in conversation.user)):
        return Rivalry([], better=False)
    used = [any(equals(other, value) for other in column) for value in values]
    if _is_tied_to_the_call(call, target, records, index):
        return None
    items = [_describe(call, record) for record in records]
    _mark_by_host(call, records, items)
    choice = choose(items, index, call.conversation.user, ordered=True, removing=call.act.removes)
    if _settles(call, target, choice, items, values, index):
        return None
    narrowed_to_the_call = len(choice.fitting) < len(values) and all(used[number] for number in choice.fitting)
    if choice.pick == "unclear" and target.item and narrowed_to_the_call:
        return None
    fitting = (values[number] for number in choice.fitting if values[number] is not None)
    return Rivalry(list(dict.fromkeys(fitting)), better=choice.pick == "another")


def _settles(call: Call, target: Target, choice: Choice, items: list[Item], values: list[Any], index: int) -> bool:
    """Whether the user's words leave no other value than the call's."""
    if choice.pick == "another":
        return any(equals(target, values[number]) for number in choice.fitting)
    if choice.pick == "chosen" or all(equals(target, values[number]) for number in choice.fitting or [index]):
        return True
    if choice.pick == "one of many":
        return _may_take_all(call, target)
    finished = group("ended") | (frozenset() if call.act.removes else group("done"))
    return [number for number in choice.fitting if items[number].terms.isdisjoint(finished)] == [index]


def _may_take_all(call: Call, target: Target) -> bool:
    """The words "all of them" speak of the things acted on, not of the card that pays for them."""
    if target.item or len(call.targets) == 1:
        return True
    about = (target.topic.terms | target.topic.name_terms) - group("identifier")
    return bool(about & call.act.name_terms) or any(
        about & terms(doc.folded[cue.start : cue.end + _NOUN_REACH])
        for doc in call.conversation.user
        for cue in doc.cues
        if "every" in cue.tags
    )


def _is_tied_to_the_call(call: Call, target: Target, records: list[Any], index: int) -> bool:
    """The price or date of a record whose identifier the call also has: that identifier answers for the choice."""
    if "identifier" in target.topic.named:
        return False
    for other in call.targets:
        if other is target or other.item != target.item or other.raw is None or other.shape != "code":
            continue
        identifies = target.shape != "code" or other.said or "identifier" in other.topic.named
        if identifies and call.effort.take(len(records)):
            holders = [n for n, record in enumerate(records) if any(equals(other, x.value) for x in leaves(record))]
            if holders == [index]:
                return True
    return False


def _other_field(call: Call, target: Target, leaf: Leaf) -> Rivalry | None:
    other = better_field(call, target, leaf)
    return Rivalry([other.value], better=True) if other else None


def _describe(call: Call, record: Any) -> Item:
    item = Item()
    # A bare identifier is told from the others by what its own lookup returned.
    looked_up = [] if isinstance(record, Mapping | list) else _lookups_of(call, record)
    for leaf in leaves([record, *looked_up]):
        value, key = leaf.value, frozenset(leaf.key_terms)
        if value is True:
            item.terms |= key - group("generic") | (key & group("marks"))
        elif (number := as_number(value)) is not None:
            item.figures.append((key, number))
            if isinstance(value, str):
                item.terms |= {value, value[-4:]}
        elif isinstance(value, str) and len(value) <= _LONGEST_TRAIT:
            moment = read_moment(value) if value[:1].isdigit() else None
            item.figures += [(key, part) for part in moment or () if part is not None]
            item.terms |= set() if moment else terms(f"{fold(value)} {unpack_name(value)}")
    return item


def _mark_by_host(call: Call, records: list[Any], items: list[Item]) -> None:
    """With "my floor", the user singles out the record whose floor is the one in the host's facts."""
    for record, item in zip(records, items, strict=True):
        for key, value in record.items() if isinstance(record, Mapping) else ():
            words = terms(unpack_name(str(key)))
            if any(fact.value == value and words & fact.key_terms for fact in call.facts):
                item.terms |= words


def _lookups_of(call: Call, identifier: Any) -> list[Any]:
    return [
        call.data(result)
        for result in call.conversation.results
        if (made := result.message.answers) and isinstance(made.arguments, Mapping)
        if identifier in made.arguments.values()
    ]


def _at(record: Any, keys: list[str | int]) -> Any:
    for key in keys:
        try:
            record = record[key]
        except (LookupError, TypeError):
            return None
    return None if isinstance(record, Mapping | list) else record


def _same_column(target: Target, other: Target) -> bool:
    return (
        other.raw is not None
        and other.field.name == target.field.name
        and len(other.field.keys) == len(target.field.keys)
    )


def _is_identified(call: Call, owner: Any) -> bool:
    """Whether the record that owns a list is one that the call or the user names."""
    said = call.conversation.user
    if not isinstance(owner, Mapping) or not call.effort.scan(len(owner) * (len(call.targets) + len(said))):
        return False
    naming = [t for t in call.targets if t.shape in ("code", "name", "number") and t.raw is not None and not t.item]
    if any(equals(other, value) for value in owner.values() if isinstance(value, str | int) for other in naming):
        return True
    names = (fold(value) for value in owner.values() if isinstance(value, str) and len(value) > 2)
    return any(call.effort.search(doc.text) and name in doc.folded for name in names for doc in said)
