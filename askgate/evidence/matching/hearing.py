"""Corrects what the user is heard to say of one value, by the agent's last message and by the call's other values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from askgate.evidence.matching.stance import Stance, stance
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention

if TYPE_CHECKING:
    from askgate.evidence.matching.call import Call

_HESITANT = frozenset({"complains", "defers", "negative"})
_WANTING = frozenset({"request", "yes", "okay", "replaces"})
_LONGEST_ARTICLE = 9  # characters, with the space after it


def stance_in_reply(call: Call, target: Target, mention: Mention) -> Stance:
    call.effort.weigh(mention)
    held, reply = stance(target, mention), mention.doc
    if held != "firm" or not call.act.changes_things or not ("?" in reply.folded or reply.tags & _HESITANT):
        return held
    # "$900?!" and "Friday, let me check" only repeat the agent's offer.
    prompt = call.conversation.prompt_for(reply)
    if prompt is None or reply.reply == "agrees" or not call.mentions(target, prompt):
        return held
    is_wanted = reply.tags_in(*reply.clause(mention.start, mention.end)) & _WANTING
    asks_something_else = reply.reply == "asks" and not reply.is_question(mention.start, mention.end)
    return held if is_wanted or asks_something_else else "asked"


def count_articles(call: Call) -> None:
    """The article of "a stapler" gives the quantity of the item that is a stapler."""
    for target in call.families["number"]:
        if target.value == 1 and not target.said and "count" in target.topic.named:
            things = (other for other in call.families["text"] if other.item[-1:] == target.item[-1:])
            for thing in (mention for other in things for mention in other.said[-1:]):
                for cue in thing.doc.cues_in(thing.start - _LONGEST_ARTICLE, thing.start):
                    if "article" in cue.tags and cue.end + 1 == thing.start:
                        target.said = [Mention(thing.doc, cue.start, cue.end, target.value, loose=True)]
                        call.heard[target] = [(target.said[0], "firm")]


def drop_numbers_in_names(call: Call) -> None:
    """The 12 of "Bistro 12" is no party size."""
    numbered = (target for target in call.families["text"] if target.shape == "name" and target.is_exact)
    names = [mention for target in numbered for mention in target.said if not mention.loose]
    for target in call.families["number"] if names else ():
        if target.said and call.effort.scan(len(target.said) * len(names)):
            target.said = [mention for mention in target.said if not any(map(mention.overlaps, names))]
            call.heard[target] = [(m, held) for m, held in call.heard[target] if not any(map(m.overlaps, names))]
