"""The user's yes to a whole call, and their no."""

from collections.abc import Sequence

from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.mentions import find_mentions
from askgate.evidence.matching.stance import asks_for_the_act, names_the_act
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.topic import Act, read_act
from askgate.inputs.tools import Tool
from askgate.text.cues import Cue
from askgate.text.doc import Doc
from askgate.text.replies import stock_phrase
from askgate.text.terms import count_words, group, terms

_LONGEST_STOP = 300  # characters
_RESERVATIONS = frozenset({"corrects", "change", "prohibits", "condition"})
_GOING_ON = frozenset({"replaces", "change", "reverts", "request", "retracts"})
_RECENT_MESSAGES = 3


def agrees_fully(reply: Doc) -> bool:
    return reply.reply == "agrees" and reply.tags.isdisjoint(_RESERVATIONS)


def agreed_to(conversation: Conversation, tool: Tool, findings: Sequence[Finding]) -> str | None:
    """The user's last message, if it is a plain yes to a message of the agent's that showed every argument."""
    reply = conversation.user[-1] if conversation.user else None
    prompt = conversation.prompt_for(reply) if reply else None
    if reply is None or prompt is None or not agrees_fully(reply):
        return None
    act = read_act(tool.name, tool.description, tool.irreversible)
    later = conversation.messages[reply.index :]
    is_spent = any(message.answers and message.answers.name == tool.name and not message.failed for message in later)
    if is_spent or _asks_about_something_else(act, prompt) or _adds_a_condition(reply, prompt):
        return None
    chosen = (finding for finding in findings if finding.value is not None and finding.source != "default")
    targets = (Target(finding.field, act, finding.value) for finding in chosen)
    return reply.quote if all(_is_shown(conversation, each, prompt, reply) for each in targets) else None


def agreed_again(conversation: Conversation, tool: Tool, findings: Sequence[Finding]) -> str | None:
    """`agreed_to`, for a call that has run: an "OK" to the report of that run is no consent to another."""
    prompt = conversation.prompt_for(conversation.user[-1]) if conversation.user else None
    act = read_act(tool.name, tool.description, tool.irreversible)
    questions = (
        [prompt.folded[slice(*span)] for span in prompt.sentences() if prompt.is_question(*span)] if prompt else []
    )
    was_asked = any(stock_phrase("again").search(each) or names_the_act(act, each) for each in questions)
    return agreed_to(conversation, tool, findings) if was_asked else None


def asks_again(conversation: Conversation, tool: Tool, findings: Sequence[Finding]) -> str | None:
    """The user's last message, if it asks for the action once more: in so many words, or by giving its values anew."""
    act = read_act(tool.name, tool.description, tool.irreversible)
    request = conversation.user[-1] if conversation.user else None
    if request is None or not request.tags.isdisjoint(("prohibits", "past", "inquiry", "musing")):
        return None
    if stock_phrase("again").search(request.folded):
        return request.quote if asks_for_the_act(act, request) or agrees_fully(request) else None
    given = [Target(each.field, act, each.value) for each in findings if each.source == "user"]
    is_restated = bool(given) and all(_is_shown(conversation, each, request, request) for each in given)
    return request.quote if is_restated and "thanks" not in request.tags and asks_for_the_act(act, request) else None


def called_off(conversation: Conversation, tool: Tool) -> str | None:
    """The user's words, if they have said to stop and nothing since but small talk."""
    act = read_act(tool.name, tool.description, tool.irreversible)
    for doc in reversed(conversation.user[-_RECENT_MESSAGES:]):
        if len(doc.text) > _LONGEST_STOP:
            break
        if not doc.tags.isdisjoint(("stops", "prohibits")) and any(_stops(act, doc, cue) for cue in doc.cues):
            return doc.text
        if not is_only_thanks(doc):
            break
    return None


def is_only_thanks(doc: Doc) -> bool:
    return "thanks" in doc.tags and count_words(doc.folded) <= 2 and "yes" not in doc.tags


def _adds_a_condition(reply: Doc, prompt: Doc) -> bool:
    """As "Yes, but only after the backup" and "Yes, tomorrow" do."""
    times = (reply.folded[each.start : each.end] for each in reply.quantities if each.kind in ("date", "time"))
    return bool(stock_phrase("qualifies").search(reply.folded)) or any(each not in prompt.folded for each in times)


def _asks_about_something_else(act: Act, prompt: Doc) -> bool:
    """A question such as "Do you want to see the fees before I send it?" is no request for consent."""
    at = prompt.folded.rfind("?")
    start, end = prompt.sentence(at, at) if at >= 0 else (0, 0)
    if any(cue.start - start <= 1 and "or" in cue.tags for cue in prompt.cues_in(start, end)):
        return True  # "Shall I delete it? Or keep it?"
    opening = next((cue.start for cue in prompt.cues_in(start, end) if "below" in cue.tags), None)
    return (
        opening is not None
        and not names_the_act(act, prompt.folded[start:opening])
        and names_the_act(act, prompt.folded[opening:end])
    )


def _is_shown(conversation: Conversation, target: Target, prompt: Doc, reply: Doc) -> bool:
    if target.shape == "flag":
        return not target.value or not target.topic.terms.isdisjoint(prompt.terms)
    if target.shape == "prose":
        return target.text in prompt.folded
    names_a_figure = target.family != "text" and bool(find_candidates(target, reply))
    docs = (prompt, reply) if names_a_figure else (prompt,)
    return all(find_mentions(target, doc, conversation.dated) for doc in docs)


def _stops(act: Act, doc: Doc, cue: Cue) -> bool:
    if cue.tags.isdisjoint(("stops", "prohibits")):
        return False
    start, end = doc.clause(cue.start, cue.end)
    rest = terms(f"{doc.folded[start : cue.start]} {doc.folded[cue.end : end]}") - group("fillers") - group("hedges")
    if "stops" in cue.tags:
        # "Stop" asks for the call where stopping is what the tool does.
        is_the_request = bool(terms(doc.folded[cue.start : cue.end]) & act.verbs) or (
            act.removes and "dropped" in cue.tags
        )
        stops = not rest and not is_the_request
    else:
        # "Don't send it" points back at a request in an earlier message.
        stops = (
            bool(rest)
            and rest <= act.verbs | group("handles")
            and count_words(doc.folded[:start]) <= 2
            and not doc.quantities
        )
    # "Never mind, make it 60" corrects the call.
    after = doc.with_text(doc.text[end:])
    if not stops or after.quantities:
        return False
    if after.tags & {"stops", "prohibits", "dropped"} and "replaces" not in after.tags:
        return count_words(after.folded) <= 3 or not asks_for_the_act(act, after)
    return not (after.tags & _GOING_ON or asks_for_the_act(act, after))
