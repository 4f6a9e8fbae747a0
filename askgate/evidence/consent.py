"""The user's yes to a whole call."""

from collections.abc import Sequence

from askgate.evidence.argument import find_candidates
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.recognizers import read_argument
from askgate.evidence.specs import ToolSpec, spec_of
from askgate.evidence.tracking.requests import asks_for
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc

_RESERVATIONS = frozenset({"change", "prohibits", "condition"})


def agrees_fully(reply: Doc) -> bool:
    return reply.act == "agrees" and reply.tags.isdisjoint(_RESERVATIONS) and not reply.corrects()


def agreed_to(conversation: Conversation, tool: Tool, findings: Sequence[Finding]) -> str | None:
    """The user's last message, if it is a plain yes to a message of the agent's that showed every argument."""
    conversation = conversation.own_words
    reply = conversation.user[-1] if conversation.user else None
    prompt = conversation.prompt_for(reply) if reply else None
    if reply is None or prompt is None or not agrees_fully(reply) or conversation.is_unread_after(reply.index):
        return None
    spec = spec_of(tool)
    later = conversation.messages[reply.index :]
    is_spent = any(message.answers and message.answers.name == tool.name and not message.failed for message in later)
    if is_spent or _asks_about_something_else(spec, prompt) or _adds_a_condition(reply, prompt):
        return None
    chosen = (each for each in findings if each.value is not None and each.source != "default")
    return reply.quote if all(_is_shown(each, spec, prompt, reply) for each in chosen) else None


def agreed_again(conversation: Conversation, tool: Tool, findings: Sequence[Finding]) -> str | None:
    """`agreed_to`, for a call that has run: an "OK" to the report of that run is no consent to another."""
    prompt = conversation.prompt_for(conversation.user[-1]) if conversation.user else None
    was_asked = prompt is not None and any(
        prompt.has_tag("again", *span) or spec_of(tool).is_named_in(prompt.folded[slice(*span)])
        for span in prompt.sentences()
        if prompt.is_question(*span)
    )
    return agreed_to(conversation, tool, findings) if was_asked else None


def asks_again(conversation: Conversation, tool: Tool, findings: Sequence[Finding]) -> str | None:
    """The user's last message, if it asks for the action once more: in so many words, or by giving its values anew."""
    conversation = conversation.own_words
    spec, request = spec_of(tool), conversation.user[-1] if conversation.user else None
    if request is None or not request.tags.isdisjoint(("prohibits", "past", "inquiry", "musing")):
        return None
    if "again" in request.tags:
        return request.quote if asks_for(spec, request) or agrees_fully(request) else None
    given = [each for each in findings if each.source == "user"]
    is_restated = bool(given) and all(_is_shown(each, spec, request, request) for each in given)
    return request.quote if is_restated and "thanks" not in request.tags and asks_for(spec, request) else None


def _adds_a_condition(reply: Doc, prompt: Doc) -> bool:
    """As "Yes, but only after the backup" and "Yes, tomorrow" do."""
    times = (reply.folded[each.start : each.end] for each in reply.quantities if each.kind in ("date", "time"))
    return "contrast" in reply.tags or any(each not in prompt.folded for each in times)


def _asks_about_something_else(tool: ToolSpec, prompt: Doc) -> bool:
    """A question such as "Do you want to see the fees before I send it?" is no request for consent."""
    at = prompt.folded.rfind("?")
    start, end = prompt.sentence(at, at) if at >= 0 else (0, 0)
    if prompt.has_tag("or", start, start + 2):
        return True  # "Shall I delete it? Or keep it?"
    opening = next((cue.start for cue in prompt.cues_in(start, end) if "below" in cue.tags), None)
    return (
        opening is not None
        and not tool.is_named_in(prompt.folded[start:opening])
        and tool.is_named_in(prompt.folded[opening:end])
    )


def _is_shown(finding: Finding, tool: ToolSpec, prompt: Doc, reply: Doc) -> bool:
    """An identifier is shown where its record is, as the user accepted it."""
    argument = read_argument(finding.field, tool, finding.value)
    if argument.type == "flag":
        return not argument.value or not argument.spec.terms.isdisjoint(prompt.terms)
    if argument.type == "prose":
        return argument.text in prompt.folded
    if argument.type == "code" and finding.accepted_at == reply.index:
        return True
    names_a_figure = argument.family != "text" and bool(find_candidates(argument, reply))
    return all(argument.recognizer.find(argument, doc) for doc in ((prompt, reply) if names_a_figure else (prompt,)))
