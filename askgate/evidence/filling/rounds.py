"""Code's own filling: the clear values first, which leaves fewer candidates for the other fields."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.assignment import stated_values
from askgate.evidence.budget import BudgetSpent
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling.candidates import CandidateFinder, SpanCandidate, is_misread, wants_day
from askgate.evidence.filling.draft import Values, analyse_draft, assemble, holding
from askgate.evidence.filling.figures import implied_figure
from askgate.evidence.filling.labels import RECENT_MESSAGES, best_other_fit, label_fit, labelled_value
from askgate.evidence.filling.lists import spread
from askgate.evidence.filling.lookalikes import is_lookalike, is_region
from askgate.evidence.filling.naming import lead_of
from askgate.evidence.filling.offered import is_about_an_offer, offered_names
from askgate.evidence.filling.pasted import pasted_values
from askgate.evidence.grounding import fact_for
from askgate.evidence.support import examine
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
        # Where a value was taken back, code's check names the one that replaced it.
        findings = examine(conversation, tool, assemble(values))
        newer = {each.field.keys: each.suggested for each in findings if each.doubt == "superseded" and each.suggested}
        held = holding(conversation, tool, values | newer) if newer else held
    return assemble(held)


def _rounds(conversation: Conversation, tool: Tool) -> Iterator[Values]:
    """Pasted data, the values that are tied to their fields, twice the rest, and then the host's facts."""
    analysis = analyse_draft(conversation, tool, {})
    values: Values = {}
    yield (found := pasted_values(analysis))
    for sure in (True, False, False):
        if found:
            values |= found
            analysis = analyse_draft(conversation, tool, values)
        finder = CandidateFinder(analysis)
        picks: dict[Argument, SpanCandidate] = {}
        for argument in analysis.arguments:
            pick = _read(finder, argument, sure) if argument.raw is None else None
            if pick and not any(_clash(argument, pick, other, taken) for other, taken in picks.items()):
                picks[argument] = pick
        yield (found := {keys: pick.value for keys, pick in spread(finder, picks).items()})
    for argument in analysis.arguments:
        is_open = argument.raw is None and argument.field.keys not in found
        if is_open and argument.type != "flag" and not argument.item and (fact := fact_for(analysis, argument)):
            yield {argument.field.keys: fact.value}


def _clash(argument: Argument, pick: SpanCandidate, other: Argument, taken: SpanCandidate) -> bool:
    """One stretch of words fills one field, though a period gives both its ends."""
    is_period = pick.mention.quantity is not None and pick.mention.quantity.kind in ("period", "date")
    return pick.mention.overlaps(taken.mention) and not is_period and "flag" not in (argument.type, other.type)


def _read(finder: CandidateFinder, argument: Argument, sure: bool) -> SpanCandidate | None:
    analysis = finder.analysis
    if argument.type == "flag":
        said = analysis.flag(argument)
        is_stated = said and not said.loose and not is_about_an_offer(finder, argument, said)
        return SpanCandidate(said, argument.written(said.value), "typed") if said and is_stated else None
    if wants_day(argument):
        return None if sure else _day(finder, argument)
    if figure := implied_figure(finder, argument):
        return figure
    takes_label = argument.type in ("name", "prose", "code") and not argument.is_address
    if (takes_label or argument.item) and (labelled := labelled_value(finder, argument)):
        return labelled
    # Deep in a list or an optional object, a value must be tied to its field.
    tied = sure or (argument.type != "label" and bool(argument.item or argument.field.optional_root))
    stated = [] if is_misread(argument) else stated_values(analysis, argument, sure=tied)
    if "town" in argument.spec.sorts:  # "in a Hurry" is only written as a place is
        stated.sort(key=lambda each: not is_place(fold(each.text)))
    for mention in stated:
        if argument.names_a_place:  # "St. Albans" is not "Albans"
            mention = next((each for each in _names_around(finder, mention) if is_place(fold(each.text))), mention)
        pick = SpanCandidate(mention, finder.written(argument, mention), "name" if argument.type == "name" else "typed")
        if pick.value is not None and not is_region(mention) and not _is_doubtful(finder, argument, pick):
            return pick
    return None if sure or takes_label else labelled_value(finder, argument)


def _is_doubtful(finder: CandidateFinder, argument: Argument, pick: SpanCandidate) -> bool:
    """Better left open than filled wrongly, since a reader can add a value but not take one back."""
    if best_other_fit(finder.analysis, argument, pick) > max(label_fit(argument, pick), 0.99):
        return True
    if is_lookalike(argument, pick.mention) or is_about_an_offer(finder, argument, pick.mention):
        return True
    if argument.type != "name" or argument.is_address:
        return False
    mention, folded = pick.mention, fold(pick.mention.text)
    offered_since = [each for each in offered_names(finder) if each.doc.index > mention.doc.index]
    if "town" in argument.spec.sorts:
        return _is_doubtful_town(finder, argument, mention)
    if "place" in argument.spec.sorts:
        # The user named a town to search in, and the agent found a spot there to book.
        spots = (each for each in offered_since if lead_of(each.doc, each.start) == "spot")
        return argument.tool.changes_things and any(not is_place(fold(each.text)) for each in spots)
    is_town = is_place(folded) and not (argument.spec.role and argument.tool.changes_things)
    is_cut = bool(_names_around(finder, mention))
    return is_town or is_cut or bool(offered_since) or terms(folded) <= argument.spec.terms


def _is_doubtful_town(finder: CandidateFinder, argument: Argument, mention: Mention) -> bool:
    """Where a tool takes one place: the user has named a known town since, or only before a word that is none."""
    if any(peer.names_a_place for peer in finder.analysis.peers(argument)):
        return False
    folded = fold(mention.text)
    is_weak = not (is_place(folded) or mention.text.isupper() or finder.analysis.fit(argument, mention) > 0)
    return any(
        is_place(fold(each.text)) and fold(each.text) != folded and assertion_of(argument, each) == "affirmed"
        for doc in finder.analysis.conversation.user[-RECENT_MESSAGES:]
        if is_weak or doc.index > mention.doc.index
        for each in finder.analysis.rivals(argument, doc)
    )


def _names_around(finder: CandidateFinder, mention: Mention) -> list[Mention]:
    """The longer names of its sentence that it is part of."""
    doc = mention.doc
    start, end = doc.sentence(mention.start, mention.end)
    sentence = Mention(doc, max(0, start - _ABBREVIATION), end)
    phrases = [*finder.phrases(doc, sentence.start, sentence.end), *finder.repeated_pairs(sentence)]
    texts = ((each, doc.text[each.start : each.end]) for each in phrases if each.origin == "name")
    return [Mention(doc, each.start, each.end, text) for each, text in texts if mention.text in text != mention.text]


def _day(finder: CandidateFinder, argument: Argument) -> SpanCandidate | None:
    analysis = finder.analysis
    rivals = [other for other in analysis.arguments if other is not argument and other.raw is None]
    rivals = [other for other in rivals if other.type == "date" or wants_day(other)]
    for doc in reversed(analysis.conversation.user[-RECENT_MESSAGES:]):
        fits = [
            (fit, -each.mention.start, each)
            for each in finder.typed(argument, doc, 0, len(doc.text))
            if assertion_of(argument, each.mention) == "affirmed" and (fit := analysis.fit(argument, each.mention)) >= 0
            if all(analysis.fit(other, each.mention) < fit + (argument.spec.role == "from") * 0.1 for other in rivals)
        ]
        if fits:
            return max(fits, key=lambda entry: entry[:2])[2]
    return None
