"""A value that the agent offered, and whether the user took it."""

from dataclasses import dataclass

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.choosing import choose
from askgate.evidence.matching.menus import read_menu
from askgate.evidence.matching.stance import asks_for_the_act, is_inquiry, stance
from askgate.evidence.matching.target import Target
from askgate.text.cues import tags_of
from askgate.text.doc import Doc, Mention
from askgate.text.replies import stock_phrase
from askgate.text.terms import count_words, group, unpack_name

_REPLIES_AHEAD = 6  # how long an offer stays open while the user asks about it
_RECENT_OFFERS = 6
_RECENT_MENTIONS = 4
_SMALL_COUNT = 20
_VERDICT_REACH = 6  # characters, as is the next
_LIMIT_REACH = 25


@dataclass(slots=True)
class Offer:
    mention: Mention
    reply: Doc | None = None  # the message that took it
    menu: tuple[Mention, ...] = ()  # the other values on offer, where the user has not picked one


def find_offer(call: Call, target: Target, after: int = -1) -> Offer | None:
    """The latest offer of the value past message `after` that the user took, else one that is left open in a menu."""
    open_menu, seen = None, 0
    for doc in reversed(call.conversation.assistant):
        if doc.index <= after or seen == _RECENT_OFFERS or call.effort.is_spent:
            break
        offered = (each for each in reversed(call.mentions(target, doc)) if _is_offered(call, target, each))
        if mention := next(offered, None):
            seen += 1
            offer = _follow(call, target, mention)
            if offer.reply and not call.effort.is_spent:
                return offer
            open_menu = open_menu or (offer if offer.menu else None)
    return open_menu


def accepted_substitute(call: Call, target: Target, mention: Mention) -> Mention | None:
    """The agent's value that has replaced the user's: "Seven is full, how about eight?" "Fine"."""
    if target.family == "text" and target.shape != "label":
        return None
    for doc in reversed(call.conversation.assistant):
        if doc.index < mention.doc.index or not call.effort.take(1):
            break
        if "unavailable" not in doc.tags and not (doc.tags & {"negative", "free"} and call.act.changes_things):
            continue
        reply = next(iter(call.conversation.replies_to(doc, 1)), None)
        rivals = call.rivals(target, doc)
        own = call.mentions(target, doc)
        if reply and rivals and reply.reply == "agrees" and (not own or own[-1].start < rivals[-1].start):
            fit = call.fit(target, rivals[-1])
            contested = any(call.fit(peer, rivals[-1]) >= fit for peer in call.peers(target))
            if not contested and (target.shape != "number" or fit > 0) and not call.mentions(target, reply):
                return rivals[-1]
    return None


def _is_offered(call: Call, target: Target, mention: Mention) -> bool:
    if not call.effort.weigh(mention):
        return False
    doc = mention.doc
    start, end = doc.sentence(mention.start, mention.end)
    for cue in doc.cues_in(start, mention.start):
        if "example" in cue.tags or "aside" in cue.tags:
            return False
    if "aside" in doc.tags_in(mention.end, end):
        return False
    if stance(target, mention) == "negated" or (
        "unavailable" in doc.tags_in(mention.end, mention.end + _VERDICT_REACH)
        and "corrects" not in doc.tags_in(mention.end, mention.end + _VERDICT_REACH)
    ):
        return False
    if target.shape != "number":
        return True
    # An agent's message is full of counts and prices that are not this field's.
    fit = call.fit(target, mention)
    is_limit = target.topic.is_limit or "limit" in tags_of(unpack_name(call.tool.name))
    if "limit" in doc.tags_in(max(start, mention.start - _LIMIT_REACH), mention.start) and not is_limit:
        return False
    if fit > 0:
        return True
    counted = call.setting(mention).noun and not (mention.quantity and mention.quantity.unit)
    return fit == 0 and not (
        counted and target.value < _SMALL_COUNT and not doc.is_question(mention.start, mention.end)
    )


def _follow(call: Call, target: Target, mention: Mention) -> Offer:
    offered = mention.doc
    menu = read_menu(call, target, mention)
    for number, reply in enumerate(call.conversation.replies_to(offered, _REPLIES_AHEAD)):
        prompt = call.conversation.prompt_for(reply)
        if prompt and prompt is not offered and _offers_another(call, target, prompt):
            break
        if not call.effort.read(reply, times=len(menu.items) if menu else 1):
            break
        if menu:
            pick = choose(menu.items, menu.own, [reply], ordered=True, removing=call.act.removes).pick
            picked = pick == "chosen" or (pick == "one of many" and (target.item or len(call.targets) == 1))
            undecided = reply.reply == "defers" or (reply.reply == "asks" and is_inquiry(reply, len(reply.folded) - 2))
            if picked and not undecided:
                return Offer(mention, reply)
            if pick == "another":
                return Offer(mention)
        elif _takes(call, target, offered, reply, prompt if number else None):
            return Offer(mention, reply)
        if reply.reply == "rejects":
            return Offer(mention)
    return Offer(mention, menu=tuple(call.rivals(target, offered)) if menu else ())


def _takes(call: Call, target: Target, offered: Doc, reply: Doc, later_prompt: Doc | None) -> bool:
    if reply.reply == "agrees":
        if any(_takes_it_back(later) for later in call.conversation.replies_to(reply, 1) if later.previous is reply):
            return False
        # A yes to some other question is not a yes to this offer.
        about_else = (
            later_prompt
            and "?" in later_prompt.folded
            and (call.act.terms | group("takes")).isdisjoint(later_prompt.terms)
        )
        return not about_else or asks_for_the_act(call.act, reply)
    # Passing over a question in silence is no answer to it.
    if reply.reply == "defers" or "complains" in reply.tags or stock_phrase("doubts").search(offered.folded):
        return False
    if reply.reply != "rejects" and asks_for_the_act(call.act, reply):
        return True
    call.effort.scan(len(call.heard))
    # Giving or correcting another detail of the same call goes ahead with the rest.
    return any(
        other.field is not target.field
        and mention.doc is reply
        and held == "firm"
        and not call.mentions(other, offered)
        for other, heard in call.heard.items()
        for mention, held in heard[-_RECENT_MENTIONS:]
    )


def _takes_it_back(afterthought: Doc) -> bool:
    """A "no, wait" on the heels of a yes."""
    return afterthought.says_no() and count_words(afterthought.folded) <= 2


def _offers_another(call: Call, target: Target, prompt: Doc) -> bool:
    if target.shape in ("name", "number") or call.mentions(target, prompt):
        return False
    return any(prompt.is_question(rival.start, rival.end) for rival in call.rivals(target, prompt))
