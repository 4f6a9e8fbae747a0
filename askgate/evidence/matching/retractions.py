"""Later words that take a value back, or move it, without naming the new one."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.stance import is_inquiry, stance
from askgate.evidence.matching.target import Target
from askgate.evidence.quantities import Quantity, convert
from askgate.evidence.reading.passage import Mention, Passage
from askgate.evidence.reading.patterns import find_whole
from askgate.evidence.reading.terms import count_words, terms

_LATER_MESSAGES = 20
_RULING_OUT = frozenset({"excludes", "prohibits", "kept", "keeps", "dropped", "unwanted", "withdraws", "negative"})
_MOST_QUANTITIES = 20  # in one message
_SUBJECT_REACH = 15  # characters, as is the next
_STEP_REACH = 8


def retraction(call: Call, target: Target, mention: Mention) -> Mention | None:
    if objection := _faulted(call, target, mention.passage, mention.end):
        return objection
    for passage in call.conversation.replies_to(mention.passage, _LATER_MESSAGES):
        objection = _faulted(call, target, passage, 0) or _ruled_out_in_short(call, target, passage)
        if objection := objection or _moved(call, target, passage):
            return objection
    return None


def ignored_correction(call: Call, supported: list[Target], since: int) -> list[Target]:
    """The fields that a correction may concern, where nothing in the call reflects it.

    `since` is the last message that supports any value. Which field is meant may be past telling,
    but that the call predates the correction is not.
    """
    for passage in reversed(call.conversation.user[-_LATER_MESSAGES:]):
        if passage.index == since and _ends_unsaid(call, passage):
            return supported
        if passage.index <= since or (passage.reply == "agrees" and "retracts" not in passage.tags):
            break
        cue = next((cue for cue in passage.cues if "retracts" in cue.tags), None)
        if cue and "reverts" not in passage.tags and not is_inquiry(passage, cue.start):
            named = [target for target in call.targets if target.topic.name_terms & passage.terms]
            typed = [t for t in call.targets if t.shape != "name" and find_candidates(t, passage)]
            return [target for target in named or typed or supported if target in supported]
    return []


def _ends_unsaid(call: Call, passage: Passage) -> bool:
    """Every value of the call stands before the turn, as in "Sage green. Scratch that, slate blue"."""
    if "unsays" not in passage.tags or "reverts" in passage.tags:
        return False
    ends = [mention.end for target in call.targets for mention in target.said if mention.passage is passage]
    is_reworked = any(target.raw is not None and not target.said for target in call.targets)
    return bool(ends) and not is_reworked and "unsays" in passage.tags_in(max(ends), len(passage.folded))


def _faulted(call: Call, target: Target, passage: Passage, after: int) -> Mention | None:
    """A complaint that names the field, such as "that amount is wrong"."""
    if (
        passage.tags.isdisjoint(("faults", "different"))
        or not target.act.changes_things
        or not call.effort.read(passage)
    ):
        return None
    for cue in passage.cues_in(after, len(passage.folded)):
        # In the request itself, "the address is wrong" is the reason for it.
        if "different" in cue.tags or ("faults" in cue.tags and (not after or "defers" in passage.tags)):
            start, end = passage.clause(cue.start, cue.end)
            near = terms(passage.folded[max(start, cue.start - _SUBJECT_REACH) : min(end, cue.end + _SUBJECT_REACH)])
            if near & target.topic.name_terms & call.own_terms(target):
                return Mention(passage, cue.start, cue.end)
    return None


def _moved(call: Call, target: Target, passage: Passage) -> Mention | None:
    """A step away from the value, such as "an hour later" or "add 200"."""
    if target.shape not in ("date", "time", "number") or passage.tags.isdisjoint(("shift", "steps")):
        return None
    for quantity in passage.quantities[:_MOST_QUANTITIES]:
        step = Mention(passage, quantity.start, quantity.end, quantity=quantity)
        if not _is_a_step(call, target, step, quantity):
            continue
        peers = call.peers(target)
        is_anothers = any(call.fit(peer, step) > call.fit(target, step) for peer in peers)
        is_in_use = any(said.overlaps(step) for other in call.targets for said in other.said)
        is_worked_out = "every" not in passage.tags and any(peer.raw is not None and not peer.said for peer in peers)
        if not (is_anothers or is_in_use or is_worked_out):
            return step
    return None


def _is_a_step(call: Call, target: Target, step: Mention, quantity: Quantity) -> bool:
    passage = step.passage
    if quantity.kind != "number":
        return False
    if target.shape == "number":
        beside = passage.tags_in(max(0, step.start - _STEP_REACH), step.end + 2)
        fits = (
            call.fit(target, step) > 0
            or count_words(passage.folded[step.end : passage.clause(step.start, step.end)[1]]) <= 1
        )
        return (
            "steps" in beside
            and fits
            and target.act.changes_things
            and any(map(step.overlaps, find_candidates(target, passage)))
        )
    minutes = convert(quantity.values[0], quantity.unit, "minute") if quantity.unit else None
    moves = "shift" in passage.tags_in(*passage.clause(step.start, step.end))
    return moves and minutes is not None and (minutes >= 24 * 60) == (target.shape == "date")


def _ruled_out_in_short(call: Call, target: Target, passage: Passage) -> Mention | None:
    """A value taken back by a part of it: "scratch Yara" for yara@example.com."""
    if target.family != "text" or passage.tags.isdisjoint(_RULING_OUT):
        return None
    telling = (terms(target.text) & passage.terms) - call.act.terms - target.topic.terms
    for other in call.targets if telling and call.effort.take(len(call.targets)) else ():
        if other is not target and other.family == "text":
            telling -= terms(other.text)
    for term in telling:
        part = Mention(passage, *passage.term_spans.get(term, [(0, 0)])[-1])
        whole = find_whole(passage.folded, passage.folded[part.start : part.end], code=True)
        if (part.start, part.end) in whole and stance(target, part) == "negated":
            return part
    return None
