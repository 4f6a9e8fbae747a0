"""Whether a record that holds the value is the one that the user means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from askgate.evidence.folding import fold
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.choosing import Item, choose
from askgate.evidence.matching.data import Leaf, as_number, equals, leaves
from askgate.evidence.matching.results import Hit
from askgate.evidence.matching.target import Target
from askgate.evidence.quantities import read_moment
from askgate.evidence.reading.terms import group, terms, unpack_name

_LONGEST_TRAIT = 120  # characters; a longer field is prose, which anyone may have written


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
        if not _is_collection(container):
            continue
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
        return _contest(call, target, hit, records, values, index, trail[depth - 1][0] if depth else None)
    return _other_key(call, target, hit.leaf)


def _contest(
    call: Call, target: Target, hit: Hit, records: list[Any], values: list[Any], index: int, owner: Any
) -> Rivalry | None:
    column = [other for other in call.targets if _same_column(target, other)]
    used = [any(equals(other, value) for other in column) for value in values]
    if all(used) and target.item and _is_identified(call, target, owner):
        return None
    if _is_tied_to_the_call(call, target, records, index):
        return None
    items = [_describe(call, record) for record in records]
    choice = choose(items, index, call.conversation.user, ordered=True, removing=call.act.removes)
    if choice.pick == "chosen" or all(equals(target, values[number]) for number in choice.fitting or [index]) and choice.pick != "another":
        return None
    if choice.pick == "another" and any(equals(target, values[number]) for number in choice.fitting):
        return None
    if choice.pick == "one of many" and _may_take_all(call, target):
        return None
    if choice.pick == "unclear" and target.item and all(used[number] for number in choice.fitting) and len(choice.fitting) < len(values):
        return None
    return Rivalry(list(dict.fromkeys(values[number] for number in choice.fitting)), choice.pick == "another")


def _may_take_all(call: Call, target: Target) -> bool:
    """ "All of them" speaks of the things acted on, not of the card that pays for them."""
    if target.item or len(call.targets) == 1:
        return True
    about = (target.topic.terms | target.topic.name_terms) - group("identifier")
    return bool(about & call.act.name_terms) or any(
        about & terms(passage.folded[cue.start : cue.end + 30])
        for passage in call.conversation.user
        for cue in passage.cues
        if "every" in cue.tags
    )


def _is_tied_to_the_call(call: Call, target: Target, records: list[Any], index: int) -> bool:
    """The price or date of a record whose identifier the call also has: that identifier answers for the choice."""
    if "identifier" in target.topic.named:
        return False
    for other in call.targets:
        if other is not target and other.item == target.item and other.raw is not None:
            if other.shape == "code" and (target.shape != "code" or other.said or "identifier" in other.topic.named):
                holders = [n for n, record in enumerate(records) if any(equals(other, x.value) for x in leaves(record))]
                if holders == [index]:
                    return True
    return False


def _other_key(call: Call, target: Target, leaf: Leaf) -> Rivalry | None:
    """Another field of the same record that is named for this argument, or that the user asked for."""
    record = leaf.trail[-1][0] if leaf.trail else None
    if not isinstance(record, Mapping) or target.in_list:
        return None
    said = set().union(*(passage.terms for passage in call.conversation.user))

    def claim(key: Any) -> tuple[int, bool]:
        words = terms(unpack_name(str(key))) - group("generic")
        return len(words & said - target.topic.name_terms - call.act.name_terms), words == target.topic.name_terms

    own = claim(leaf.key)
    for key, value in record.items():
        alike = type(value) is type(leaf.value) or (as_number(value) is not None and target.shape == "number")
        if alike and not equals(target, value) and not any(equals(other, value) for other in call.targets):
            rival = claim(key)
            same_sort = target.shape == "number" and terms(unpack_name(str(key))) & group("money") and "money" in target.topic.sorts
            if (rival[1] and rival > own) or (same_sort and rival[0] > own[0]):
                return Rivalry([value], better=True)
    return None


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
            item.terms |= set() if moment else terms(fold(value))
    return item


def _lookups_of(call: Call, identifier: Any) -> list[Any]:
    return [
        call.data(result)
        for result in call.conversation.results
        if (made := result.message.answers) and isinstance(made.arguments, Mapping)
        if identifier in made.arguments.values()
    ]


def _is_collection(container: Any) -> bool:
    if not isinstance(container, Mapping):
        return len(container) > 1
    # A mapping from identifiers to records of one sort; a record's own keys are words.
    return len(container) > 1 and all(
        isinstance(child, Mapping) and any(map(str.isdigit, str(key))) for key, child in container.items()
    )


def _at(record: Any, keys: list[str | int]) -> Any:
    for key in keys:
        try:
            record = record[key]
        except (LookupError, TypeError):
            return None
    return None if isinstance(record, Mapping | list) else record


def _same_column(target: Target, other: Target) -> bool:
    return other.raw is not None and other.field.name == target.field.name and len(other.field.keys) == len(target.field.keys)


def _is_identified(call: Call, target: Target, owner: Any) -> bool:
    """Whether the record that owns a list is one that the call or the user names."""
    return isinstance(owner, Mapping) and any(
        other.shape in ("code", "name", "number") and other.raw is not None and not other.item and equals(other, value)
        for value in owner.values()
        if isinstance(value, str | int)
        for other in call.targets
    ) or (isinstance(owner, Mapping) and any(isinstance(value, str) and len(value) > 2 and fold(value) in passage.folded for value in owner.values() for passage in call.conversation.user))
