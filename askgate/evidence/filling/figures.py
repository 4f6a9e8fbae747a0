"""Numbers for a field whose schema does not say what it measures or counts."""

import re

from askgate.evidence.filling.candidates import Candidate, Candidates, takes_words
from askgate.evidence.filling.labels import RECENT_MESSAGES
from askgate.evidence.filling.offered import is_about_an_offer
from askgate.evidence.filling.phrases import any_language
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.terms import group, terms, unpack_name

_CROWD = re.compile(any_language("crowd"))
_SCORE = re.compile(any_language("score"))
_LATEST = 2000  # characters of one message


def implied_figure(finder: Candidates, target: Target) -> Candidate | None:
    """ "Four people" for a group's size, and "a rating of 4.5" for a rating that the schema takes as text."""
    name = unpack_name(target.field.name)
    is_crowd = target.shape == "number" and _CROWD.search(f"{name}, {fold(target.field.description)}")
    is_score = target.shape == "name" and takes_words(target) and _SCORE.search(name)
    if target.item or not (is_crowd or is_score):
        return None
    for doc in reversed(finder.call.conversation.user[-RECENT_MESSAGES:]):
        for quantity in reversed(doc.quantities_in(max(0, len(doc.text) - _LATEST), len(doc.text))):
            if quantity.kind != "number":
                continue
            mention = Mention(doc, quantity.start, quantity.end, quantity.values[0], quantity)
            setting = finder.call.setting(mention)
            is_tied = setting.noun & group("person") if is_crowd else (setting.noun or setting.lead) & terms(name)
            if is_tied and stance(target, mention) == "firm" and not finder.is_taken(mention):
                value = finder.written(target, mention)
                if value is not None and not is_about_an_offer(finder, target, mention):
                    return Candidate(mention, value, "typed")
    return None
