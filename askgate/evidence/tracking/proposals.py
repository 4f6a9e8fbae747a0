"""A value that the agent put to the user in words, and what the user made of it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.reference import TELLING, Pool, Referent, Thing
from askgate.evidence.tracking.requests import asks_for
from askgate.evidence.tracking.selections import Selector, asks_which, offers_a_choice, segments
from askgate.languages import pattern
from askgate.text.cues import tags_of
from askgate.text.doc import Doc, Mention, Span, per_doc
from askgate.text.terms import group, unpack_name

Response = Literal["accepted", "went_ahead", "declined", "undecided", "unanswered"]

_NUMBERED = re.compile(
    rf"^(?:\W{{0,4}}(?:(?:{pattern('language', 'option').pattern}) )?\d{{1,2}}[.):、]|\(?[a-f][.)] )"
    r"|(?<=[ :;，])\(?(?:\d[.)、] ?(?=\D)|[a-f]\) )",
    re.MULTILINE,
)
_DASHED = re.compile(r"^[-*•] ", re.MULTILINE)
_SMALL_COUNT = 20
_VERDICT_REACH = 6  # characters, as is the next
_LIMIT_REACH = 25


@dataclass(slots=True)
class Proposal:
    mention: Mention
    response: Response
    reply: Doc | None = None  # the message that took it or turned it down
    alternatives: tuple[Mention, ...] = ()  # on a menu from which the user has not picked

    @property
    def is_taken(self) -> bool:
        return self.response in ("accepted", "went_ahead")


def find_proposal(analysis: CallAnalysis, argument: Argument, after: int = -1) -> Proposal | None:
    """The latest showing of the value past message `after` that the user took or declined, else the latest at all."""
    fallback = None
    for doc in reversed(analysis.conversation.assistant):
        if doc.index <= after:
            break
        shown = (each for each in reversed(analysis.mentions(argument, doc)) if _is_offered(analysis, argument, each))
        if mention := next(shown, None):
            proposal = respond(analysis, argument, mention)
            if proposal.is_taken:
                return proposal
            if fallback is None or fallback.response == "unanswered":
                fallback = proposal
    return fallback


def respond(analysis: CallAnalysis, argument: Argument, mention: Mention) -> Proposal:
    """An offer stays open while the user asks about it, until the agent offers another."""
    conversation, offered = analysis.conversation, mention.doc
    spans = _menu(analysis, argument, mention)
    replies = conversation.replies_to(offered)
    for number, reply in enumerate(replies):
        analysis.budget.spend(5)
        prompt = conversation.prompt_for(reply) if number else None
        if prompt and _offers_another(analysis, argument, mention, prompt):
            break
        if spans:
            if response := _pick(analysis, argument, mention, spans, reply):
                return Proposal(mention, response, reply)
        elif response := _answer(analysis, argument, offered, reply, prompt):
            after = conversation.docs[reply.index + 1 : reply.index + 2]
            if any(each.role == "user" and each.is_bare and each.act in ("rejects", "defers") for each in after):
                return Proposal(mention, "declined", after[0])  # "Yes", and at once "No, wait"
            return Proposal(mention, response, reply)
    alternatives = tuple(analysis.affirmed_rivals(argument, offered)) if spans else ()
    return Proposal(mention, "undecided" if replies else "unanswered", alternatives=alternatives)


def _is_offered(analysis: CallAnalysis, argument: Argument, mention: Mention) -> bool:
    doc = mention.doc
    analysis.budget.spend(5)
    start, end = doc.sentence(mention.start, mention.end)
    verdict = doc.tags_in(mention.end, mention.end + _VERDICT_REACH)
    if doc.has_tag("example", start, mention.start) or "unavailable" in verdict:
        return False
    if assertion_of(argument, mention) == "negated":
        return False
    if argument.type != "number" or argument.is_claim:
        return True
    if mention.start in analysis.taken("text", doc):
        return False  # it is part of a name
    # An agent's message is full of counts and prices that are not this slot's.
    is_limit = argument.spec.is_limit or "limit" in tags_of(unpack_name(analysis.definition.name))
    if doc.has_tag("limit", max(start, mention.start - _LIMIT_REACH), mention.start) and not is_limit:
        return False
    fit = analysis.fit(argument, mention)
    if fit or _unit_of(mention) or doc.is_question(start, end):
        return fit >= 0
    if analysis.surroundings(mention).noun and argument.value < _SMALL_COUNT:
        return False
    return argument.spec.dimension != "money" or "?" in doc.folded or analysis.tool.is_named_in(doc.folded)


def _answer(analysis: CallAnalysis, argument: Argument, offered: Doc, reply: Doc, later: Doc | None) -> Response | None:
    wants_it = asks_for(analysis.tool, reply)
    # To leave an admitted guess to the agent is not to say that it is right.
    if reply.act == "agrees" or (reply.act == "delegates" and "doubts" not in offered.tags):
        # A yes to some other question is not a yes to this offer.
        about_else = later and "?" in later.folded and (analysis.tool.terms | group("takes")).isdisjoint(later.terms)
        return "accepted" if later is None else "went_ahead" if wants_it or not about_else else None
    if reply.act == "defers" or "doubts" in offered.tags:
        return None
    # Giving or correcting another detail of the same call goes ahead with the rest.
    gives_another = any(
        mention.doc is reply and mention.assertion == "affirmed" and not analysis.mentions(other, offered)
        for other in analysis.arguments
        if other.field is not argument.field
        for mention in other.said[-2:]
    )
    analysis.budget.spend(len(analysis.arguments) // 4)
    if reply.act in ("rejects", "stops"):
        is_about_it = later is None and ("complains" in reply.tags or not gives_another)
        return "declined" if is_about_it else "went_ahead" if gives_another else None
    return "went_ahead" if wants_it or gives_another else None


def _pick(
    analysis: CallAnalysis, argument: Argument, mention: Mention, spans: list[Span], reply: Doc
) -> Response | None:
    key = ("menu", argument.column, mention.doc.index, spans[0], len(spans), reply.index)
    if key not in analysis.memo:
        things = [Thing() for _ in spans]
        for thing, span in zip(things, spans, strict=True):
            thing.add_span(mention.doc, *span, TELLING)
        pool = Pool(things, analysis.tool.verbs | group("generic"), analysis.budget)
        shown = [Referent(1 << number, TELLING, *span) for number, span in enumerate(spans)]
        analysis.memo[key] = Selector(analysis, argument, pool, []).select(reply, mention.doc, shown, is_menu=True)
    selection = analysis.memo[key]
    own = next(1 << number for number, (start, end) in enumerate(spans) if start <= mention.start < end)
    firm = [each for each in selection.choices if each.manner != "listed"]
    if any(each.mask == own or (each.mask & own and each.takes_all) for each in firm):
        is_undecided = reply.act == "defers" or (reply.act == "asks" and reply.is_inquiry(len(reply.folded) - 2))
        return None if is_undecided and analysis.tool.changes_things else "accepted"
    is_passed_over = bool(firm) and not any(each.mask & own for each in firm)
    return "declined" if own & selection.ruled_out or is_passed_over or reply.act == "rejects" else None


def _offers_another(analysis: CallAnalysis, argument: Argument, mention: Mention, prompt: Doc) -> bool:
    if (argument.type == "number" and argument.spec.dimension != "money") or analysis.mentions(argument, prompt):
        return False
    rivals = (
        each
        for each in analysis.rivals(argument, prompt)
        if prompt.is_question(each.start, each.end) or (argument.type == "number" and "?" not in prompt.folded)
    )
    frame = analysis.surroundings(mention).frame
    return any(argument.type != "name" or (frame and analysis.surroundings(each).frame == frame) for each in rivals)


def _menu(analysis: CallAnalysis, argument: Argument, mention: Mention) -> list[Span]:
    """The items among which the value is one, or nothing where it is offered by itself."""
    doc = mention.doc
    rivals = analysis.rivals(argument, doc)
    if argument.type == "number":  # a price is no alternative to a number of boxes
        rivals = [each for each in rivals if _unit_of(each) == _unit_of(mention) or analysis.fit(argument, each) > 0]
    lines = _listed_items(doc)
    if own := next(((start, end) for start, end in lines if start <= mention.start < end), None):
        elsewhere = [
            each for each in rivals if lines[0][0] <= each.start < lines[-1][1] and not own[0] <= each.start < own[1]
        ]
        if asks_which(doc) or doc.has_tag("or", lines[0][0], lines[-1][1]):
            return lines if elsewhere or (argument.type == "name" and not argument.item) else []
        # A list that asks for no choice is a menu only if its lines are alike, and otherwise a summary of one call.
        frame = analysis.surroundings(mention).frame[:1]
        alike = [e for e in elsewhere if argument.type != "name" or analysis.surroundings(e).frame[:1] == frame]
        return lines if not argument.item and len(alike) >= len(lines) - 1 else []
    start, end = doc.sentence(mention.start, mention.end)
    if argument.type != "name" and rivals and asks_which(doc):
        start, end = 0, len(doc.folded)
    spans = sorted((each.start, each.end) for each in (mention, *rivals) if start <= each.start < end)
    if len(spans) == 1:
        return _around_joints(mention, (start, end)) if argument.type == "name" and not argument.item else []
    parted = [spans[0], *(after for before, after in pairwise(spans) if doc.phrase(*after)[0] >= before[1])]
    items = segments(doc, parted)
    if len(items) < 2 or not any(left <= mention.start < right for left, right in items):
        return []
    if offers_a_choice(doc, parted):
        return items
    # Names in a row are alternatives when they stand side by side, or when each has a price or a time of its own.
    in_a_row = all(doc.words_in(before[1], after[0]) == 0 for before, after in pairwise(parted))
    is_compared = in_a_row or argument.type != "name" or all(doc.quantities_in(*span) for span in items)
    return items if is_compared and not argument.item and (len(items) > 2 or doc.has_tag("and", start, end)) else []


def _unit_of(mention: Mention) -> str | None:
    return mention.quantity.unit if mention.quantity else None


def _around_joints(mention: Mention, sentence: Span) -> list[Span]:
    """Code cannot spot every name, so an "or" next to this one must do."""
    doc = mention.doc
    joints = [
        c for c in doc.cues_in(*sentence) if c.tags & {"or", "and"} and not mention.start <= c.start < mention.end
    ]
    beside = (c for c in joints if not doc.words_in(min(c.end, mention.end), max(c.start, mention.start)))
    if not any("or" in cue.tags or asks_which(doc) for cue in beside):
        return []
    return list(pairwise([sentence[0], *(cue.start for cue in joints), sentence[1]]))


@per_doc
def _listed_items(doc: Doc) -> list[Span]:
    for marker in (_NUMBERED, _DASHED):
        if len(starts := [match.start() for match in marker.finditer(doc.folded)]) > 1:
            gap = max(doc.folded.find(end, starts[-1]) for end in ("\n", "\n\n"))
            return list(pairwise([*starts, gap if gap > 0 else len(doc.folded)]))
    return []
