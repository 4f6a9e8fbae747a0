"""Code's own filling: the clear values first, which leaves fewer candidates for the other fields."""

from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.filling.candidates import Candidate, Candidates, is_misread, wants_day
from askgate.evidence.filling.draft import Values, assemble, holding, open_call
from askgate.evidence.filling.figures import implied_figure
from askgate.evidence.filling.labels import RECENT_MESSAGES, best_other_fit, label_fit, labelled_value
from askgate.evidence.filling.lists import spread
from askgate.evidence.filling.lookalikes import is_lookalike, is_region
from askgate.evidence.filling.naming import lead_of
from askgate.evidence.filling.offered import is_about_an_offer, offered_names
from askgate.evidence.filling.pasted import pasted_values
from askgate.evidence.matching.flags import read_flag
from askgate.evidence.matching.host import fact_for
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.stated import stated_values
from askgate.evidence.matching.target import Target
from askgate.evidence.support import examine
from askgate.inputs.tools import Tool
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.names import is_place
from askgate.text.terms import terms

_ABBREVIATION = 4  # characters; the stop of "St." may be taken for the end of a sentence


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
        is_stated = said and not said.loose and not is_about_an_offer(finder, target, said)
        return Candidate(said, target.written(said.value), "typed") if said and is_stated else None
    if wants_day(target):
        return None if sure else _day(finder, target)
    if figure := implied_figure(finder, target):
        return figure
    takes_label = target.shape in ("name", "prose", "code") and not target.is_address
    if (takes_label or target.item) and (labelled := labelled_value(finder, target)):
        return labelled
    # Deep in a list or an optional object, a value must be tied to its field.
    tied = sure or (target.shape != "label" and bool(target.item or target.field.optional_root))
    stated = [] if is_misread(target) else stated_values(call, target, sure=tied)
    if "town" in target.topic.sorts:  # "in a Hurry" is only written as a place is
        stated.sort(key=lambda each: not is_place(fold(each.text)))
    for mention in stated:
        if target.names_a_place:  # "St. Albans" is not "Albans"
            mention = next((each for each in _names_around(finder, mention) if is_place(fold(each.text))), mention)
        pick = Candidate(mention, finder.written(target, mention), "name" if target.shape == "name" else "typed")
        if pick.value is not None and not is_region(mention) and not _is_doubtful(finder, target, pick):
            return pick
    return None if sure or takes_label else labelled_value(finder, target)


def _is_doubtful(finder: Candidates, target: Target, pick: Candidate) -> bool:
    """Better left open than filled wrongly, since a reader can add a value but not take one back."""
    if best_other_fit(finder.call, target, pick) > max(label_fit(target, pick), 0.99):
        return True
    if is_lookalike(target, pick.mention) or is_about_an_offer(finder, target, pick.mention):
        return True
    if target.shape != "name" or target.is_address:
        return False
    mention, folded = pick.mention, fold(pick.mention.text)
    offered_since = [each for each in offered_names(finder) if each.doc.index > mention.doc.index]
    if "town" in target.topic.sorts:
        return _is_doubtful_town(finder, target, mention)
    if "place" in target.topic.sorts:
        # The user named a town to search in, and the agent found a spot there to book.
        spots = (each for each in offered_since if lead_of(each.doc, each.start) == "spot")
        return target.act.changes_things and any(not is_place(fold(each.text)) for each in spots)
    is_town = is_place(folded) and not (target.topic.role and target.act.changes_things)
    is_cut = bool(_names_around(finder, mention))
    return is_town or is_cut or bool(offered_since) or terms(folded) <= target.topic.terms


def _is_doubtful_town(finder: Candidates, target: Target, mention: Mention) -> bool:
    """Where a tool takes one place: the user has named a known town since, or only before a word that is none."""
    if any(peer.names_a_place for peer in finder.call.peers(target)):
        return False
    folded = fold(mention.text)
    is_weak = not (is_place(folded) or mention.text.isupper() or finder.call.fit(target, mention) > 0)
    return any(
        is_place(fold(each.text)) and fold(each.text) != folded and stance(target, each) == "firm"
        for doc in finder.call.conversation.user[-RECENT_MESSAGES:]
        if is_weak or doc.index > mention.doc.index
        for each in finder.call.rivals(target, doc)
    )


def _names_around(finder: Candidates, mention: Mention) -> list[Mention]:
    """The longer names of its sentence that it is part of."""
    doc = mention.doc
    start, end = doc.sentence(mention.start, mention.end)
    sentence = Mention(doc, max(0, start - _ABBREVIATION), end)
    phrases = [*finder.phrases(doc, sentence.start, sentence.end), *finder.repeated_pairs(sentence)]
    texts = ((each, doc.text[each.start : each.end]) for each in phrases if each.origin == "name")
    return [Mention(doc, each.start, each.end, text) for each, text in texts if mention.text in text != mention.text]


def _day(finder: Candidates, target: Target) -> Candidate | None:
    call = finder.call
    rivals = [other for other in call.targets if other is not target and other.raw is None]
    rivals = [other for other in rivals if other.shape == "date" or wants_day(other)]
    for doc in reversed(call.conversation.user[-RECENT_MESSAGES:]):
        fits = [
            (fit, -each.mention.start, each)
            for each in finder.typed(target, doc, 0, len(doc.text))
            if stance(target, each.mention) == "firm" and (fit := call.fit(target, each.mention)) >= 0
            if all(call.fit(other, each.mention) < fit + (target.topic.role == "from") * 0.1 for other in rivals)
        ]
        if fits:
            return max(fits, key=lambda entry: entry[:2])[2]
    return None
