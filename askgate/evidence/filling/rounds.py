"""Code's own filling: the clear values first, which leaves fewer candidates for the other fields."""

from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.filling.candidates import Candidate, Candidates, is_misread, wants_day
from askgate.evidence.filling.draft import Values, assemble, holding, open_call
from askgate.evidence.filling.labels import RECENT_MESSAGES, best_other_fit, label_fit, labelled_value
from askgate.evidence.filling.lists import spread
from askgate.evidence.filling.lookalikes import echoes_tool, is_another_thing, is_region
from askgate.evidence.filling.pasted import pasted_values
from askgate.evidence.folding import fold
from askgate.evidence.matching.flags import read_flag
from askgate.evidence.matching.host import fact_for
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.stated import stated_values
from askgate.evidence.matching.target import Target
from askgate.evidence.names import is_place
from askgate.evidence.reading.passage import Mention
from askgate.evidence.reading.terms import terms
from askgate.evidence.support import examine
from askgate.evidence.tools import Tool

_OFFER_LENGTH = 1000  # characters


def fill(conversation: Conversation, tool: Tool) -> dict[str, Any]:
    """Only values that would pass in a proposed call. A field that code cannot place is left out."""
    call = open_call(conversation, tool, {})
    values: Values = {}
    found = pasted_values(call)
    for sure in (True, False, False):
        if found:
            values |= found
            call = open_call(conversation, tool, values)
        finder = Candidates(call)
        picks: dict[Target, Candidate] = {}
        for target in call.targets:
            pick = _read(finder, target, sure) if target.raw is None else None
            if pick and not any(_clash(target, pick, other, taken) for other, taken in picks.items()):
                picks[target] = pick
        found = {keys: pick.value for keys, pick in spread(finder, picks).items()}
    values |= found
    for target in call.targets:
        if target.raw is None and target.field.keys not in values and target.shape != "flag" and not target.item:
            values |= {target.field.keys: fact.value} if (fact := fact_for(call, target)) else {}
    held = holding(conversation, tool, values)
    if len(held) < len(values):
        # Where a value was taken back, code's check names the one that replaced it.
        findings = examine(conversation, tool, assemble(values))
        newer = {each.field.keys: each.suggested for each in findings if each.doubt == "superseded" and each.suggested}
        held = holding(conversation, tool, values | newer) if newer else held
    return assemble(held)


def _clash(target: Target, pick: Candidate, other: Target, taken: Candidate) -> bool:
    """One stretch of words fills one field, though a period gives both its ends."""
    is_period = pick.mention.quantity is not None and pick.mention.quantity.kind in ("period", "date")
    return pick.mention.overlaps(taken.mention) and not is_period and "flag" not in (target.shape, other.shape)


def _read(finder: Candidates, target: Target, sure: bool) -> Candidate | None:
    call = finder.call
    if target.shape == "flag":
        said = read_flag(call, target)
        return Candidate(said, target.written(said.value), "typed") if said and not said.loose else None
    if wants_day(target):
        return None if sure else _day(finder, target)
    takes_label = target.shape in ("name", "prose", "code") and not target.is_address
    if (takes_label or target.item) and (labelled := labelled_value(finder, target)):
        return labelled
    # Deep in a list or an optional object, a value must be tied to its field.
    tied = sure or (target.shape != "label" and bool(target.item or target.field.optional_root))
    stated = [] if is_misread(target) else stated_values(call, target, sure=tied)
    if "town" in target.topic.sorts:  # "in a Hurry" is only written as a place is
        stated.sort(key=lambda each: not is_place(fold(each.text)))
    for mention in stated:
        pick = Candidate(mention, finder.written(target, mention), "name" if target.shape == "name" else "typed")
        if pick.value is not None and not is_region(mention) and not _is_doubtful(finder, target, pick):
            return pick
    return None if sure or takes_label else labelled_value(finder, target)


def _is_doubtful(finder: Candidates, target: Target, pick: Candidate) -> bool:
    """Better left open than filled wrongly, since a reader can add a value but not take one back."""
    if best_other_fit(finder.call, target, pick) > max(label_fit(target, pick), 0.99):
        return True
    if echoes_tool(target, pick.mention) or is_another_thing(target, pick.mention):
        return True
    if target.shape != "name" or target.is_address:
        return False
    mention, folded = pick.mention, fold(pick.mention.text)
    if "place" in target.topic.sorts:
        return False
    is_town = is_place(folded) and not (target.topic.role and target.act.changes_things)
    is_cut = any(
        phrase.origin == "name"
        and mention.text in (whole := mention.passage.text[phrase.start : phrase.end])
        and whole != mention.text
        for phrase in finder.phrases(mention.passage, *mention.passage.sentence(mention.start, mention.end))
    )
    return is_town or is_cut or _is_name_offered_since(finder, mention) or terms(folded) <= target.topic.terms


def _is_name_offered_since(finder: Candidates, mention: Mention) -> bool:
    return any(
        phrase.origin == "name" and " " in later.text[phrase.start : phrase.end]
        for later in finder.call.conversation.assistant[-RECENT_MESSAGES:]
        if later.index > mention.passage.index
        for phrase in finder.phrases(later, 0, _OFFER_LENGTH)
    )


def _day(finder: Candidates, target: Target) -> Candidate | None:
    call = finder.call
    rivals = [other for other in call.targets if other is not target and other.raw is None]
    rivals = [other for other in rivals if other.shape == "date" or wants_day(other)]
    for passage in reversed(call.conversation.user[-RECENT_MESSAGES:]):
        fits = [
            (fit, -each.mention.start, each)
            for each in finder.typed(target, passage, 0, len(passage.text))
            if stance(target, each.mention) == "firm" and (fit := call.fit(target, each.mention)) >= 0
            if all(call.fit(other, each.mention) < fit + (target.topic.role == "from") * 0.1 for other in rivals)
        ]
        if fits:
            return max(fits, key=lambda entry: entry[:2])[2]
    return None
