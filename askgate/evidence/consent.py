"""The user's yes to a whole call, and their no."""

from collections.abc import Sequence

from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.matching.mentions import find_candidates, find_mentions
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.topic import read_act
from askgate.evidence.reading.terms import count_words, group, terms
from askgate.evidence.tools import Tool

_NO_ACT = read_act("", "", False)
_LONGEST_STOP = 200  # characters


def agreed_to(conversation: Conversation, findings: Sequence[Finding]) -> str | None:
    """The user's last message, if it is a yes to a message of the agent's that showed every argument."""
    reply = conversation.user[-1] if conversation.user else None
    prompt = conversation.prompt_for(reply) if reply else None
    if reply is None or prompt is None or reply.reply != "agrees" or reply.tags & {"corrects", "change", "prohibits"}:
        return None
    for finding in findings:
        if finding.value is None or finding.source == "default":
            continue
        target = Target(finding.field, _NO_ACT, finding.value)
        if target.shape == "flag":
            shown = not target.value or not target.topic.terms.isdisjoint(prompt.terms)
        elif target.shape == "prose":
            shown = target.text in prompt.folded
        else:
            shown = bool(find_mentions(target, prompt, conversation.dated))
            if target.shape in ("number", "date", "time") and find_candidates(target, reply):
                shown = shown and bool(find_mentions(target, reply, conversation.dated))
        if not shown:
            return None
    return reply.text[:200]


def called_off(conversation: Conversation, tool: Tool) -> str | None:
    """The user's last message, if all that it says is to stop."""
    last = conversation.user[-1] if conversation.user else None
    if last is None or len(last.text) > _LONGEST_STOP or "stops" not in last.tags:
        return None
    act = read_act(tool.name, tool.description, tool.irreversible)
    for cue in last.cues:
        if "stops" not in cue.tags:
            continue
        phrase = last.folded[cue.start : cue.end]
        start, end = last.clause(cue.start, cue.end)
        # "Stop" asks for the call where stopping is what the tool does, and "never mind, make it 60" corrects it.
        is_the_request = terms(phrase) & act.verbs or (act.removes and "dropped" in cue.tags)
        alone = (
            not terms(last.folded[start : cue.start] + " " + last.folded[cue.end : end])
            - group("fillers")
            - group("hedges")
        )
        goes_on = last.quantities_in(end, len(last.folded)) or last.tags_in(end, len(last.folded)) & {
            "replaces",
            "change",
            "reverts",
        }
        follows = last.folded[end:]
        withdraws = count_words(follows) <= 1 or last.tags_in(end, len(last.folded)) & {
            "stops",
            "prohibits",
            "unwanted",
            "defers",
            "dropped",
            "myself",
        }
        if alone and not is_the_request and not goes_on and withdraws:
            return last.text
    return None
