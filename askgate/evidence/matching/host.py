"""What the host has said for a value, in its facts and its system prompt."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.data import Leaf, equals
from askgate.evidence.matching.keys import fits_key
from askgate.evidence.matching.placement import is_meant_elsewhere
from askgate.evidence.matching.rivals import better_rival
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.inputs.limits import is_too_large
from askgate.text.doc import Mention
from askgate.text.terms import group, terms

_BOUNDS = frozenset({"limit", "below", "above", "at_most", "at_least"})
_MOST_MENTIONS = 20
_MOST_RIVALS = 5
_BOUND_REACH = 20  # characters


def in_facts(call: Call, target: Target) -> Leaf | None:
    if not call.facts or not call.effort.scan(len(call.facts)):
        return None
    found = [leaf for leaf in call.facts if equals(target, leaf.value) and fits_key(target, leaf)]
    named = fact_for(call, target)
    if named and not target.in_list and not equals(target, named.value):
        # Another fact may stand in for the one that bears the field's name only if the user pointed to it.
        found = [leaf for leaf in found if (leaf.key_terms - named.key_terms) & call.conversation.user_terms]
    return found[0] if found else None


def fact_for(call: Call, target: Target) -> Leaf | None:
    """The fact that has the field's own name."""
    facts, name = call.conversation.facts, target.field.name
    value = facts.get(name)
    if value is None or isinstance(value, dict | list) or is_too_large(value):
        return None
    return Leaf(value, ((facts, name),))


def in_system_prompt(call: Call, target: Target) -> Mention | None:
    for doc in reversed(call.conversation.system):
        if target.shape == "number" and target.topic.terms.isdisjoint(doc.terms):
            continue
        for mention in reversed(call.mentions(target, doc)[-_MOST_MENTIONS:]):
            if is_given_by_system(call, target, mention):
                return mention
    return None


def is_given_by_system(call: Call, target: Target, mention: Mention) -> bool:
    """Whether the prompt gives this as the value, and not as a limit, an example, a ban or one of the choices."""
    doc = mention.doc
    start, end = doc.sentence(mention.start, mention.end)
    before = doc.tags_in(start, mention.start)
    if "example" in before or stance(target, mention) == "negated" or (mention.loose and target.shape != "name"):
        return False
    may_be_a_bound = target.shape in ("number", "date", "time") and not target.topic.is_limit
    if may_be_a_bound and _BOUNDS & (before | doc.tags_in(mention.end, min(end, mention.end + _BOUND_REACH))):
        return False
    about = terms(doc.folded[start:end]) & (target.topic.terms | target.topic.name_terms)
    if target.shape in ("date", "time") and "current" not in target.topic.sorts and target.act.changes_things:
        is_today = mention.value == call.conversation.today and call.conversation.dated
        if is_today or about <= group("moments"):
            return False
    if target.shape in ("number", "label") and not about and not (target.shape == "label" and target.topic.sorts):
        return False
    if target.shape != "name" and not target.in_list:
        others = [rival for rival in call.rivals(target, doc) if start <= rival.start < end]
        if others and all(call.fit(target, rival) >= call.fit(target, mention) for rival in others[:_MOST_RIVALS]):
            return False
    is_outdone = is_meant_elsewhere(call, target, mention) or better_rival(call, target, mention) is not None
    return not (is_outdone or call.effort.is_spent)
