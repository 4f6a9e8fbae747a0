"""The things that the agent has named, and the user's questions about them."""

from askgate.evidence.argument import Argument
from askgate.evidence.assignment import stated_values
from askgate.evidence.budget import BudgetSpent
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling.candidates import RECENT_MESSAGES, Draft
from askgate.evidence.filling.naming import asks_about_it
from askgate.evidence.filling.phrases import find_phrases
from askgate.evidence.finding import Finding
from askgate.inputs.tools import Tool
from askgate.text.doc import Mention

_OFFER_LENGTH = 1000  # characters


def offered_names(draft: Draft) -> list[Mention]:
    """Those of several words, since one may owe its capital to coming first."""
    return [
        Mention(doc, phrase.start, phrase.end)
        for doc in draft.conversation.assistant[-RECENT_MESSAGES:]
        for phrase in find_phrases(doc, 0, _OFFER_LENGTH)
        if phrase.origin == "name" and " " in doc.text[phrase.start : phrase.end]
    ]


def is_about_an_offer(draft: Draft, argument: Argument, mention: Mention) -> bool:
    """ "Does it have a garden?" asks about what was found, and sets no optional argument."""
    doc = mention.doc
    if argument.field.required or doc.role != "user" or not asks_about_it(doc, mention.start):
        return False
    return any(each.doc.index < doc.index for each in offered_names(draft))


def past_questions(conversation: Conversation, tool: Tool, findings: list[Finding]) -> list[Finding]:
    """Lifts code's doubt about a value that filling left out on purpose, since the user only asked about it."""
    missed = {each.field.keys for each in findings if each.doubt == "conflicting" and not each.field.present}
    if not missed:
        return findings
    try:
        draft = Draft(conversation, tool, [each.field for each in findings])
        left_out = (each for each in draft.arguments if each.field.keys in missed)
        asked = {each.field.keys for each in left_out if _was_only_asked(draft, each)}
    except BudgetSpent:
        return findings
    return [Finding(each.field) if each.field.keys in asked else each for each in findings]


def _was_only_asked(draft: Draft, argument: Argument) -> bool:
    said = [draft.flag(argument)] if argument.type == "flag" else stated_values(draft, argument, sure=True)[:1]
    return any(each and is_about_an_offer(draft, argument, each) for each in said)
