"""Numbers for a field whose schema does not say what it measures or counts."""

from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.filling.candidates import CandidateFinder, SpanCandidate, takes_words
from askgate.evidence.filling.labels import RECENT_MESSAGES
from askgate.evidence.filling.offered import is_about_an_offer
from askgate.languages import pattern
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.terms import group, terms, unpack_name

_CROWD = pattern("filling", "crowd")
_SCORE = pattern("filling", "score")
_LATEST = 2000  # characters of one message


def implied_figure(finder: CandidateFinder, argument: Argument) -> SpanCandidate | None:
    """ "Four people" for a group's size, and "a rating of 4.5" for a rating that the schema takes as text."""
    name = unpack_name(argument.field.name)
    is_crowd = argument.type == "number" and _CROWD.search(f"{name}, {fold(argument.field.description)}")
    is_score = argument.type == "name" and takes_words(argument) and _SCORE.search(name)
    if argument.item or not (is_crowd or is_score):
        return None
    for doc in reversed(finder.analysis.conversation.user[-RECENT_MESSAGES:]):
        for quantity in reversed(doc.quantities_in(max(0, len(doc.text) - _LATEST), len(doc.text))):
            if quantity.kind != "number":
                continue
            mention = Mention(doc, quantity.start, quantity.end, quantity.values[0], quantity)
            surroundings = finder.analysis.surroundings(mention)
            is_tied = (
                surroundings.noun & group("person")
                if is_crowd
                else (surroundings.noun or surroundings.lead) & terms(name)
            )
            if is_tied and assertion_of(argument, mention) == "affirmed" and not finder.is_taken(mention):
                value = finder.written(argument, mention)
                if value is not None and not is_about_an_offer(finder, argument, mention):
                    return SpanCandidate(mention, value, "typed")
    return None
