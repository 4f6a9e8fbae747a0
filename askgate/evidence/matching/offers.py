"""A value that the agent offered, and whether the user took it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.choosing import Item, choose, figures_of
from askgate.evidence.matching.stance import is_inquiry, names_the_act, stance
from askgate.evidence.matching.target import Target
from askgate.evidence.reading.passage import Mention, Passage, Span
from askgate.evidence.reading.terms import count_words, terms

_BULLET = re.compile(
    r"^(?:\W{0,4}(?:option )?\d{1,2}[.):、]|\(?[a-f][.)] |[-*•] )|(?<=[ :;，])\(?(?:\d[.)、] ?(?=\D)|[a-f]\) )",
    re.MULTILINE,
)
_REPLIES_AHEAD = 6  # how long an offer stays open while the user asks about it
_RECENT_OFFERS = 6


@dataclass(slots=True)
class Offer:
    mention: Mention
    reply: Passage | None = None  # the message that took it
    menu: tuple[Mention, ...] = ()  # the other values on offer, where the user has not picked one


def find_offer(call: Call, target: Target, after: int = -1) -> Offer | None:
    """The latest offer of the value past message `after` that the user took, else one that is left open in a menu."""
    open_menu, seen = None, 0
    for passage in reversed(call.conversation.assistant):
        if passage.index <= after or seen == _RECENT_OFFERS:
            break
        mentions = [mention for mention in call.mentions(target, passage) if _is_offered(call, target, mention)]
        if mentions:
            seen += 1
            offer = _follow(call, target, mentions[-1])
            if offer.reply:
                return offer
            open_menu = open_menu or (offer if offer.menu else None)
    return open_menu


def accepted_substitute(call: Call, target: Target, mention: Mention) -> Mention | None:
    """ "Seven is full, how about eight?" "Fine": the agent's value has replaced the user's."""
    for passage in reversed(call.conversation.assistant):
        if passage.index < mention.passage.index:
            break
        if "unavailable" not in passage.tags or target.shape not in ("date", "time", "label", "number"):
            continue
        reply = next(iter(call.conversation.replies_to(passage, 1)), None)
        rivals = call.rivals(target, passage)
        own = call.mentions(target, passage)
        if reply and rivals and reply.reply == "agrees" and (not own or own[-1].start < rivals[-1].start):
            fit = call.fit(target, rivals[-1])
            contested = any(call.fit(peer, rivals[-1]) >= fit for peer in call.peers(target))
            if not contested and (target.shape != "number" or fit > 0) and not call.mentions(target, reply):
                return rivals[-1]
    return None


def _is_offered(call: Call, target: Target, mention: Mention) -> bool:
    passage = mention.passage
    start, _ = passage.sentence(mention.start, mention.end)
    for cue in passage.cues_in(start, mention.start):
        if "example" in cue.tags or "aside" in cue.tags:
            return False
    if stance(target, mention) == "negated" or "unavailable" in passage.tags_in(mention.end, mention.end + 6):
        return False
    if target.shape != "number":
        return True
    # An agent's message is full of counts and prices that are not this field's.
    fit = call.fit(target, mention)
    if "limit" in passage.tags_in(max(start, mention.start - 25), mention.start) and not target.topic.is_limit:
        return False
    if fit > 0:
        return True
    counted = call.setting(mention).noun and not (mention.quantity and mention.quantity.unit)
    return fit == 0 and not (counted and target.value < 20 and not passage.is_question(mention.start, mention.end))


def _follow(call: Call, target: Target, mention: Mention) -> Offer:
    offered = mention.passage
    menu = _menu(call, target, mention)
    for number, reply in enumerate(call.conversation.replies_to(offered, _REPLIES_AHEAD)):
        prompt = call.conversation.prompt_for(reply)
        if prompt and prompt is not offered and _offers_another(call, target, prompt):
            break
        if menu:
            spans, index = menu
            items = [_describe(offered, span) for span in spans]
            choice = choose(items, index, [reply], ordered=True, removing=call.act.removes)
            picks = choice.pick == "chosen" or (
                choice.pick == "one of many" and (target.item or len(call.targets) == 1)
            )
            if (
                picks
                and reply.reply not in ("defers", "asks")
                or (picks and reply.reply == "asks" and not is_inquiry(reply, len(reply.folded) - 2))
            ):
                return Offer(mention, reply)
            if choice.pick == "another":
                return Offer(mention)
        elif _takes(call, target, offered, reply, prompt if number else None):
            return Offer(mention, reply)
        if reply.reply == "rejects":
            return Offer(mention)
    return Offer(mention, menu=tuple(call.rivals(target, offered)) if menu else ())


def _takes(call: Call, target: Target, offered: Passage, reply: Passage, later_prompt: Passage | None) -> bool:
    asks_for_it = (
        any(
            names_the_act(call.act, reply.folded[start:end])
            and not is_inquiry(reply, start)
            and not reply.tags_in(start, end) & {"prohibits", "excludes"}
            for start, end in reply.clauses()[:20]
        )
        if reply.reply in ("asks", "other") or later_prompt
        else False
    )
    if reply.reply == "agrees":
        # A yes to some other question is not a yes to this offer.
        about_else = later_prompt and "?" in later_prompt.folded and call.act.terms.isdisjoint(later_prompt.terms)
        return asks_for_it or not about_else
    if reply.reply == "defers" or "complains" in reply.tags:
        return False
    # Giving or correcting another detail of the same call goes ahead with the rest.
    return asks_for_it or any(
        other.field is not target.field
        and mention.passage is reply
        and held == "firm"
        and not call.mentions(other, offered)
        for other, heard in call.heard.items()
        for mention, held in heard[-4:]
    )


def _offers_another(call: Call, target: Target, prompt: Passage) -> bool:
    if target.shape in ("name", "number") or call.mentions(target, prompt):
        return False
    return any(prompt.is_question(rival.start, rival.end) for rival in call.rivals(target, prompt))


def _menu(call: Call, target: Target, mention: Mention) -> tuple[list[Span], int] | None:
    """The items of the menu that the mention is in, and the number of its own."""
    passage = mention.passage
    bullets = [match.start() for match in _BULLET.finditer(passage.folded)]
    if len(bullets) < 2 and "or" not in passage.tags and "and" not in passage.tags and "choice" not in passage.tags:
        return None
    rivals = call.rivals(target, passage)
    if len(bullets) >= 2 and (
        "choice" in passage.tags
        or (
            rivals
            and not target.item
            and target.shape != "name"
            and not passage.folded.rstrip().endswith("?")
            and len(passage.text) < 400
        )
    ):
        numbered = [
            start
            for start in bullets
            if any(map(str.isdigit, passage.folded[start : start + 12].split(":")[0][:12]))
            and passage.folded[start] not in "-•"
        ]
        starts = numbered if len(numbered) >= 2 else bullets
        spans = list(
            pairwise(
                [
                    *starts,
                    passage.sentence(starts[-1] + 4, starts[-1] + 4)[1] if starts is bullets else len(passage.folded),
                ]
            )
        )
    else:
        spans = _inline_items(target, mention, rivals)
    index = next((n for n, (start, end) in enumerate(spans) if start <= mention.start < end), None)
    if index is None or len(spans) < 2:
        return None
    elsewhere = [
        rival
        for rival in rivals
        if spans[0][0] <= rival.start < spans[-1][1] and not spans[index][0] <= rival.start < spans[index][1]
    ]
    unmarked = target.shape == "name" and bool({"or", "choice"} & passage.tags_in(spans[0][0], len(passage.folded)))
    return (spans, index) if elsewhere or (unmarked and not target.item) else None


def _inline_items(target: Target, mention: Mention, rivals: list[Mention]) -> list[Span]:
    """The parts of "A, B or C"."""
    passage = mention.passage
    start, end = passage.sentence(mention.start, mention.end)
    if "choice" in passage.tags and target.shape in ("code", "time", "date", "label"):
        start = min([start, *(passage.sentence(rival.start, rival.end)[0] for rival in rivals)])
        end = max([end, *(passage.sentence(rival.start, rival.end)[1] for rival in rivals)])
    values = sorted([mention, *(rival for rival in rivals if start <= rival.start < end)], key=lambda each: each.start)
    joints = [
        cue
        for cue in passage.cues_in(start, end)
        if cue.tags & {"or", "and"} and not any(v.start <= cue.start < v.end for v in values)
    ]
    either = [cue for cue in joints if "or" in cue.tags]
    if (
        len(values) == 1
        and "choice" in passage.tags
        and any(cue.end == mention.start or cue.start == mention.end for cue in joints)
    ):
        return list(
            pairwise([start, *(cue.start for cue in joints if "choice" not in cue.tags or "or" in cue.tags), end])
        )
    if len(values) == 1:
        beside = [
            cue
            for cue in either
            if count_words(passage.folded[min(cue.end, mention.end) : max(cue.start, mention.start)]) == 0
        ]
        return [(start, beside[0].start), (beside[0].start, end)] if beside else []
    if not either and (
        target.shape == "name" and "choice" not in passage.tags or not (joints or "choice" in passage.tags)
    ):
        return []
    cuts = []
    for first, second in pairwise(values):
        between = [cue.start for cue in joints if first.end <= cue.start < second.start]
        clause_start = passage.clause(second.start, second.end)[0]
        if between or clause_start >= first.end:
            cuts.append(between[-1] if between else clause_start)
    return list(pairwise([start, *cuts, end]))


def _describe(passage: Passage, span: Span) -> Item:
    quantities = [q for q in passage.quantities_in(*span) if q.start > span[0] + 3 or q.unit or q.kind != "number"]
    return Item(
        terms(passage.folded[slice(*span)]), [figure for quantity in quantities for figure in figures_of(quantity)]
    )
