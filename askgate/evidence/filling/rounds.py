"""Code's own filling: the clear values first, which leaves fewer candidates for the other fields."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.assignment import stated_values
from askgate.evidence.budget import BudgetSpent
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling.candidates import RECENT_MESSAGES, Draft, SpanCandidate, is_misread, wants_day
from askgate.evidence.filling.labels import best_other_fit, implied_figure, label_fit, labelled_value
from askgate.evidence.filling.lists import spread
from askgate.evidence.filling.naming import is_lookalike, is_region, lead_of
from askgate.evidence.filling.offered import is_about_an_offer, offered_names
from askgate.evidence.filling.pasted import pasted_values
from askgate.evidence.filling.phrases import find_phrases
from askgate.evidence.filling.values import Values, assemble, holding
from askgate.evidence.grounding import fact_for
from askgate.evidence.records import cells_of
from askgate.evidence.support import examine
from askgate.evidence.tracking.focus import Siblings
from askgate.inputs.tools import Tool
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.names import is_place
from askgate.text.terms import terms

_ABBREVIATION = 4  # characters; the stop of "St." may be taken for the end of a sentence


def fill(conversation: Conversation, tool: Tool) -> dict[str, Any]:
    """Only values that would pass in a proposed call. A field that code cannot place is left out."""
    values: Values = {}
    with suppress(BudgetSpent):  # what is not found by then is asked for
        for found in _rounds(conversation, tool):
            values |= found
    held = holding(conversation, tool, values)
    if len(held) < len(values):
        # Where a value was taken back, its rival is the one that replaced it.
        findings = examine(conversation, tool, assemble(values))
        replaced = (each for each in findings if each.doubt == "superseded" and len(each.candidates) == 2)
        newer = {each.field.keys: each.candidates[1].value for each in replaced}
        held = holding(conversation, tool, values | newer) if newer else held
    return assemble(held)


def _rounds(conversation: Conversation, tool: Tool) -> Iterator[Values]:
    """Pasted data, the values that are tied to their fields, twice the rest, and then the host's facts and records."""
    draft = Draft.of(conversation, tool, {})
    values: Values = {}
    yield (found := pasted_values(draft))
    for sure in (True, False, False):
        if found:
            values |= found
            draft = Draft.of(conversation, tool, values)
        picks: dict[Argument, SpanCandidate] = {}
        for argument in draft.arguments:
            pick = _read(draft, argument, sure) if argument.raw is None else None
            if pick and not any(_clash(argument, pick, other, taken) for other, taken in picks.items()):
                picks[argument] = pick
        yield (found := {keys: pick.value for keys, pick in spread(draft, picks).items()})
    for argument in draft.arguments:
        if argument.raw is None and argument.field.keys not in found and argument.type != "flag" and not argument.item:
            if fact := fact_for(draft, argument):
                yield {argument.field.keys: fact.value}
            elif (identifier := _record_in_focus(draft, argument)) is not None:
                yield {argument.field.keys: identifier}


def _record_in_focus(draft: Draft, argument: Argument) -> Any:
    """The identifier of the one record that the user last described or accepted, for a field with its key's name."""
    name = argument.field.name
    if not argument.field.required or "identifier" not in argument.spec.named:
        return None
    results = (doc for doc in draft.conversation.results if name in doc.text)
    if not (columns := frozenset(cell.column for doc in results for cell in cells_of(doc) if cell.key == name)):
        return None
    siblings = Siblings(draft, argument, columns)
    choices = next(filter(None, map(siblings.outstanding, reversed(siblings.selections))), [])
    choices = [each for each in choices if not each.mention.doc.corrects(each.mention.end)]
    is_single = len(choices) == 1 and choices[0].mask.bit_count() == 1 and choices[0].manner != "went_ahead"
    return siblings.value(choices[0].mask) if is_single else None


def _clash(argument: Argument, pick: SpanCandidate, other: Argument, taken: SpanCandidate) -> bool:
    """One stretch of words fills one field, though a period gives both its ends."""
    is_period = pick.mention.quantity is not None and pick.mention.quantity.kind in ("period", "date")
    return pick.mention.overlaps(taken.mention) and not is_period and "flag" not in (argument.type, other.type)


def _read(draft: Draft, argument: Argument, sure: bool) -> SpanCandidate | None:
    if argument.type == "flag":
        said = draft.flag(argument)
        is_stated = said and not said.loose and not is_about_an_offer(draft, argument, said)
        return SpanCandidate(said, argument.written(said.value), "typed") if said and is_stated else None
    if wants_day(argument):
        return None if sure else _day(draft, argument)
    if figure := implied_figure(draft, argument):
        return figure
    takes_label = argument.type in ("name", "prose", "code") and not argument.is_address
    if (takes_label or argument.item) and (labelled := labelled_value(draft, argument)):
        return labelled
    # Deep in a list or an optional object, a value must be tied to its field.
    tied = sure or (argument.type != "label" and bool(argument.item or argument.field.optional_root))
    stated = [] if is_misread(argument) else stated_values(draft, argument, sure=tied)
    if "town" in argument.spec.sorts:  # "in a Hurry" is only written as a place is
        stated.sort(key=lambda each: not is_place(fold(each.text)))
    for mention in stated:
        if argument.names_a_place:  # "St. Albans" is not "Albans"
            mention = next((each for each in _names_around(draft, mention) if is_place(fold(each.text))), mention)
        pick = SpanCandidate(mention, draft.written(argument, mention), "name" if argument.type == "name" else "typed")
        if pick.value is not None and not is_region(mention) and not _is_doubtful(draft, argument, pick):
            return pick
    return None if sure or takes_label else labelled_value(draft, argument)


def _is_doubtful(draft: Draft, argument: Argument, pick: SpanCandidate) -> bool:
    """Better left open than filled wrongly, since a reader can add a value but not take one back."""
    if best_other_fit(draft, argument, pick) > max(label_fit(argument, pick), 0.99):
        return True
    if is_lookalike(argument, pick.mention) or is_about_an_offer(draft, argument, pick.mention):
        return True
    if argument.type != "name" or argument.is_address:
        return False
    mention, folded = pick.mention, fold(pick.mention.text)
    offered_since = [each for each in offered_names(draft) if each.doc.index > mention.doc.index]
    if "town" in argument.spec.sorts:
        return _is_doubtful_town(draft, argument, mention)
    if "place" in argument.spec.sorts:
        # The user named a town to search in, and the agent found a spot there to book.
        spots = (each for each in offered_since if lead_of(each) == "spot")
        return argument.tool.changes_things and any(not is_place(fold(each.text)) for each in spots)
    is_town = is_place(folded) and not (argument.spec.role and argument.tool.changes_things)
    is_cut = bool(_names_around(draft, mention))
    return is_town or is_cut or bool(offered_since) or terms(folded) <= argument.spec.terms


def _is_doubtful_town(draft: Draft, argument: Argument, mention: Mention) -> bool:
    """Where a tool takes one place: the user has named a known town since, or only before a word that is none."""
    if any(peer.names_a_place for peer in draft.peers(argument)):
        return False
    folded = fold(mention.text)
    is_weak = not (is_place(folded) or mention.text.isupper() or draft.fit(argument, mention) > 0)
    return any(
        is_place(fold(each.text)) and fold(each.text) != folded and assertion_of(argument, each) == "affirmed"
        for doc in draft.conversation.user[-RECENT_MESSAGES:]
        if is_weak or doc.index > mention.doc.index
        for each in draft.rivals(argument, doc)
    )


def _names_around(draft: Draft, mention: Mention) -> list[Mention]:
    """The longer names of its sentence that it is part of."""
    doc = mention.doc
    start, end = doc.sentence(mention.start, mention.end)
    sentence = Mention(doc, max(0, start - _ABBREVIATION), end)
    phrases = [*find_phrases(doc, sentence.start, sentence.end), *draft.repeated_pairs(sentence)]
    texts = ((each, doc.text[each.start : each.end]) for each in phrases if each.origin == "name")
    return [Mention(doc, each.start, each.end, text) for each, text in texts if mention.text in text != mention.text]


def _day(draft: Draft, argument: Argument) -> SpanCandidate | None:
    def fit(slot: Argument, day: Mention) -> float:
        """A day that stands beside a list's item is that item's."""
        start, end = day.doc.phrase(day.start, day.end)
        own = (said for each in draft.arguments if slot.item and each.item == slot.item for said in each.said)
        return draft.fit(slot, day) + any(map(Mention(day.doc, start, end).overlaps, own))

    rivals = [other for other in draft.arguments if other.column != argument.column and other.raw is None]
    rivals = [other for other in rivals if other.type == "date" or wants_day(other)]
    for doc in reversed(draft.conversation.user[-RECENT_MESSAGES:]):
        fits = [
            (own, -each.mention.start, each)
            for each in draft.typed(argument, doc, 0, len(doc.text))
            if assertion_of(argument, each.mention) == "affirmed" and (own := fit(argument, each.mention)) >= 0
            if all(fit(other, each.mention) < own + (argument.spec.role == "from") * 0.1 for other in rivals)
        ]
        if fits:
            return max(fits, key=lambda entry: entry[:2])[2]
    return None
