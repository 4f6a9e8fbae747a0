"""The things that the agent has named, and the user's questions about them."""

from askgate.evidence.conversation import Conversation
from askgate.evidence.filling.candidates import Candidates
from askgate.evidence.filling.labels import RECENT_MESSAGES
from askgate.evidence.filling.naming import asks_about_it
from askgate.evidence.finding import Finding
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.flags import read_flag
from askgate.evidence.matching.stated import stated_values
from askgate.evidence.matching.target import Target
from askgate.inputs.tools import Tool
from askgate.text.doc import Mention

_OFFER_LENGTH = 1000  # characters


def offered_names(finder: Candidates) -> list[Mention]:
    """Those of several words, since one may owe its capital to coming first."""
    return [
        Mention(doc, phrase.start, phrase.end)
        for doc in finder.call.conversation.assistant[-RECENT_MESSAGES:]
        for phrase in finder.phrases(doc, 0, _OFFER_LENGTH)
        if phrase.origin == "name" and " " in doc.text[phrase.start : phrase.end]
    ]


def is_about_an_offer(finder: Candidates, target: Target, mention: Mention) -> bool:
    """ "Does it have a garden?" asks about what was found, and sets no optional argument."""
    doc = mention.doc
    if target.field.required or doc.role != "user" or not asks_about_it(doc, mention.start):
        return False
    return any(each.doc.index < doc.index for each in offered_names(finder))


def past_questions(conversation: Conversation, tool: Tool, findings: list[Finding]) -> list[Finding]:
    """Lifts code's doubt about a value that filling left out on purpose, since the user only asked about it."""
    missed = {each.field.keys for each in findings if each.doubt == "conflicting" and not each.field.present}
    if not missed:
        return findings
    finder = Candidates(Call(conversation, tool, [each.field for each in findings]))

    def was_only_asked(target: Target) -> bool:
        call = finder.call
        said = [read_flag(call, target)] if target.shape == "flag" else stated_values(call, target, sure=True)[:1]
        return any(each and is_about_an_offer(finder, target, each) for each in said)

    asked = {each.field.keys for each in finder.call.targets if each.field.keys in missed and was_only_asked(each)}
    return [Finding(each.field) if each.field.keys in asked else each for each in findings]
