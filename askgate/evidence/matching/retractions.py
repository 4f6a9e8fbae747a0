"""Later words that take a value back, or move it, without naming the new one."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.stance import is_inquiry, stance
from askgate.evidence.matching.target import Target
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import find_whole
from askgate.text.quantities import Quantity, convert
from askgate.text.terms import count_words, terms

_LATER_MESSAGES = 20
_RULING_OUT = frozenset({"excludes", "prohibits", "kept", "keeps", "dropped", "unwanted", "withdraws", "negative"})
_MOST_QUANTITIES = 20  # in one message
_SUBJECT_REACH = 15  # characters, as is the next
_STEP_REACH = 8


def retraction(call: Call, target: Target, mention: Mention) -> Mention | None:
    if objection := _faulted(call, target, mention.doc, mention.end):
        return objection
    for doc in call.conversation.replies_to(mention.doc, _LATER_MESSAGES):
        objection = _faulted(call, target, doc, 0) or _ruled_out_in_short(call, target, doc)
        if objection := objection or _moved(call, target, doc):
            return objection
    return None


def ignored_correction(call: Call, supported: list[Target], since: int) -> list[Target]:
    """The fields that a correction may concern, where nothing in the call reflects it.

    `since` is the last message that supports any value. Which field is meant may be past telling,
    but that the call predates the correction is not.
    """
    for doc in reversed(call.conversation.user[-_LATER_MESSAGES:]):
        if doc.index == since and _ends_unsaid(call, doc):
            return supported
        if doc.index <= since or (doc.reply == "agrees" and "retracts" not in doc.tags):
            break
        cue = next((cue for cue in doc.cues if "retracts" in cue.tags), None)
        if cue and "reverts" not in doc.tags and not is_inquiry(doc, cue.start):
            named = [target for target in call.targets if target.topic.name_terms & doc.terms]
            typed = [t for t in call.targets if t.shape != "name" and find_candidates(t, doc)]
            return [target for target in named or typed or supported if target in supported]
    return []


def _ends_unsaid(call: Call, doc: Doc) -> bool:
    """Every value of the call stands before the turn, as in "Sage green. Scratch that, slate blue"."""
    if "unsays" not in doc.tags or "reverts" in doc.tags:
        return False
    ends = [mention.end for target in call.targets for mention in target.said if mention.doc is doc]
    is_reworked = any(target.raw is not None and not target.said for target in call.targets)
    return bool(ends) and not is_reworked and "unsays" in doc.tags_in(max(ends), len(doc.folded))


def _faulted(call: Call, target: Target, doc: Doc, after: int) -> Mention | None:
    """A complaint that names the field, such as "that amount is wrong"."""
    if doc.tags.isdisjoint(("faults", "different")) or not target.act.changes_things or not call.effort.read(doc):
        return None
    for cue in doc.cues_in(after, len(doc.folded)):
        # In the request itself, "the address is wrong" is the reason for it.
        if "different" in cue.tags or ("faults" in cue.tags and (not after or "defers" in doc.tags)):
            start, end = doc.clause(cue.start, cue.end)
            near = terms(doc.folded[max(start, cue.start - _SUBJECT_REACH) : min(end, cue.end + _SUBJECT_REACH)])
            if near & target.topic.name_terms & call.own_terms(target):
                return Mention(doc, cue.start, cue.end)
    return None


def _moved(call: Call, target: Target, doc: Doc) -> Mention | None:
    """A step away from the value, such as "an hour later" or "add 200"."""
    if target.shape not in ("date", "time", "number") or doc.tags.isdisjoint(("shift", "steps")):
        return None
    for quantity in doc.quantities[:_MOST_QUANTITIES]:
        step = Mention(doc, quantity.start, quantity.end, quantity=quantity)
        if not _is_a_step(call, target, step, quantity):
            continue
        peers = call.peers(target)
        is_anothers = any(call.fit(peer, step) > call.fit(target, step) for peer in peers)
        is_in_use = any(said.overlaps(step) for other in call.targets for said in other.said)
        is_worked_out = "every" not in doc.tags and any(peer.raw is not None and not peer.said for peer in peers)
        if not (is_anothers or is_in_use or is_worked_out):
            return step
    return None


def _is_a_step(call: Call, target: Target, step: Mention, quantity: Quantity) -> bool:
    doc = step.doc
    if quantity.kind != "number":
        return False
    if target.shape == "number":
        beside = doc.tags_in(max(0, step.start - _STEP_REACH), step.end + 2)
        fits = (
            call.fit(target, step) > 0 or count_words(doc.folded[step.end : doc.clause(step.start, step.end)[1]]) <= 1
        )
        return (
            "steps" in beside
            and fits
            and target.act.changes_things
            and any(map(step.overlaps, find_candidates(target, doc)))
        )
    minutes = convert(quantity.values[0], quantity.unit, "minute") if quantity.unit else None
    moves = "shift" in doc.tags_in(*doc.clause(step.start, step.end))
    return moves and minutes is not None and (minutes >= 24 * 60) == (target.shape == "date")


def _ruled_out_in_short(call: Call, target: Target, doc: Doc) -> Mention | None:
    """A value taken back by a part of it: "scratch Yara" for yara@example.com."""
    if target.family != "text" or doc.tags.isdisjoint(_RULING_OUT):
        return None
    telling = (terms(target.text) & doc.terms) - call.act.terms - target.topic.terms
    for other in call.targets if telling and call.effort.take(len(call.targets)) else ():
        if other is not target and other.family == "text":
            telling -= terms(other.text)
    for term in telling:
        part = Mention(doc, *doc.term_spans.get(term, [(0, 0)])[-1])
        whole = find_whole(doc.folded, doc.folded[part.start : part.end], code=True)
        if (part.start, part.end) in whole and stance(target, part) == "negated":
            return part
    return None
