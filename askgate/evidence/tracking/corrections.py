"""Whether a value still holds, after all that was said later."""

from dataclasses import dataclass
from typing import Literal

from askgate.evidence.analysis import HINT, NAMED, PLAIN, CallAnalysis
from askgate.evidence.argument import Argument, find_candidates
from askgate.evidence.assertion import assertion_of
from askgate.evidence.specs import read_tool_spec
from askgate.evidence.tracking.proposals import respond
from askgate.evidence.tracking.requests import asks_for, finished_between
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import find_whole
from askgate.text.quantities import convert
from askgate.text.terms import count_words, terms

_NEARBY = 15  # characters
_MINUTES_PER_DAY = 24 * 60


@dataclass(slots=True)
class Revision:
    """Later words against a value. The mention has the new value, if they give one."""

    kind: Literal["corrected", "restated", "finished_request", "retracted", "substituted"]
    mention: Mention
    strength: float = 1.0  # how surely they are about this slot


def find_revision(analysis: CallAnalysis, argument: Argument, since: Mention) -> Revision | None:
    """The surest revision after the mention, and of equals the latest."""
    best: Revision | None = None
    for doc in reversed(analysis.conversation.user):
        if doc.index < since.doc.index:
            break
        if doc is not since.doc and "reverts" in doc.tags and (first := _first_value(analysis, argument, since, doc)):
            return best or (None if first is since else Revision("corrected", first))
        found = _replacement(analysis, argument, since, doc) or _retraction(analysis, argument, since, doc)
        found = found or _substitute(analysis, argument, since, doc)
        if found and (best is None or found.strength > best.strength):
            best = found
        if best and best.strength == 1:
            break
    return best


def ignored_correction(
    analysis: CallAnalysis, supported: dict[Argument, Mention | None], since: int
) -> dict[Argument, Doc]:
    """The arguments that a correction may concern, where nothing in the call reflects it.

    `since` is the last message that supports any value. Which slot is meant may be past telling,
    but that the call predates the correction is not.
    """
    for doc in reversed(analysis.conversation.user):
        if doc.index < since or "reverts" in doc.tags:
            break
        after = max((each.end for each in supported.values() if each and each.doc is doc), default=0)
        cue = next((cue for cue in doc.cues_in(after, len(doc.folded)) if "retracts" in cue.tags), None)
        if doc.index == since:
            # Every value of the call stands before the turn, as in "Sage green. Scratch that, slate blue".
            is_reworked = any(each.raw is not None and not each.said for each in analysis.arguments)
            turns = cue and after and doc.clause(cue.start, cue.end)[0] >= after and not is_reworked
            if turns and cue and not count_words(doc.without_cues(*doc.clause(cue.start, cue.end))):
                return dict.fromkeys(supported, doc)
        elif cue and not doc.is_inquiry(cue.start) and not _was_carried_out(analysis, doc):
            named = [each for each in analysis.arguments if each.spec.name_terms & doc.terms]
            typed = [each for each in analysis.arguments if each.type != "name" and find_candidates(each, doc)]
            return {each: doc for each in named or typed or supported if each in supported}
        elif doc.act == "agrees":
            break
    return {}


def _was_carried_out(analysis: CallAnalysis, doc: Doc) -> bool:
    """Whether another tool changed something for this message, and the talk has gone on since."""
    until = next((each.index for each in analysis.conversation.replies_to(doc, 1)), -1)
    calls = (each.message.answers for each in analysis.conversation.results if doc.index < each.index < until)
    names = (each.name for each in calls if each and each.name != analysis.definition.name)
    return any(read_tool_spec(name, "", True).is_known_change for name in names)


def _replacement(analysis: CallAnalysis, argument: Argument, since: Mention, doc: Doc) -> Revision | None:
    if doc is since.doc and not doc.corrects(since.end) and (argument.family == "text" or argument.item):
        return None
    best = None
    for rival in analysis.affirmed_rivals(argument, doc):
        if rival.position <= since.position:
            continue
        is_cued = _is_cued(analysis, argument, since, rival)
        if doc is since.doc and not is_cued:
            continue
        is_new_request = finished_between(analysis, since.doc.index, doc.index)
        strength = _claim_on_slot(analysis, argument, since, rival, is_cued or is_new_request)
        if strength and (best is None or strength >= best.strength):
            best = Revision(
                "corrected" if is_cued else "finished_request" if is_new_request else "restated", rival, strength
            )
    return best


def _is_cued(analysis: CallAnalysis, argument: Argument, since: Mention, rival: Mention) -> bool:
    doc = rival.doc
    if doc is since.doc:
        return doc.corrects(since.end, doc.sentence(rival.start, rival.end)[1]) or _is_afterthought(since, rival)
    if doc.corrects() or "change" in doc.tags or doc.has_tag("former", 0, rival.start):
        return True
    prompt = analysis.conversation.prompt_for(doc)
    if prompt is None:  # a message that is nothing but a value, after an earlier one, corrects it
        rest = doc.words_in(0, min(rival.start, 200)) + doc.words_in(rival.end, rival.end + 200)
        return rest == 0 and "?" not in doc.folded and "and" not in doc.tags
    # "Yes, but eight is plenty"
    return doc.has_tag("contrast", rival.start - _NEARBY, rival.start) and bool(analysis.mentions(argument, prompt))


def _is_afterthought(since: Mention, rival: Mention) -> bool:
    """A figure that stands alone in a later sentence: "Heating to 23. Eh, that's a bit much, 21"."""
    doc = rival.doc
    start, end = doc.clause(*rival.span)
    is_later = doc.sentence(*since.span)[1] <= start and "\n" not in doc.folded[since.end : start + 1]
    is_alone = not count_words(doc.without_cues(start, rival.start) + doc.without_cues(rival.end, end))
    return is_later and is_alone and doc.tags_in(start, end) <= {"okay", "no", "concludes", "break"}


def _claim_on_slot(analysis: CallAnalysis, argument: Argument, since: Mention, rival: Mention, is_cued: bool) -> float:
    """From 0 to 1: how surely a later value takes this one's place, and is no addition or other matter."""
    doc, fit = rival.doc, analysis.fit(argument, rival)
    sentence = doc.sentence(rival.start, rival.end)
    # With one time in the call, what the agent's question was about cannot send a correction elsewhere.
    fit = 0 if is_cued and argument.type == "time" and fit == -HINT and not analysis.peers(argument) else fit
    if (
        fit < 0
        or (argument.in_list and not is_cued)
        or (doc.has_tag("adds", *sentence) and not doc.corrects(*sentence))
    ):
        return 0
    peers = [peer for peer in analysis.peers(argument) if peer.takes_same_sort(argument)]
    for peer in peers:
        if (peer_fit := analysis.fit(peer, rival)) > fit or (peer_fit == fit and not is_cued and peer.spec.role):
            return 0
    old, new = analysis.surroundings(since), analysis.surroundings(rival)
    same_word = bool(old.frame) and old.frame[:1] == new.frame[:1]
    if argument.type in ("date", "time", "label") or argument.is_address or argument.names_a_place:
        return 1 if is_cued or not rival.loose or fit > 0 else 0  # people change these just by naming another
    if argument.type == "code":  # another identifier is usually one more job
        is_the_only_request = asks_for(analysis.tool, doc) and not asks_for(analysis.tool, since.doc)
        is_reopened = is_the_only_request and since.doc.role == "user" and "adds" not in doc.tags
        return 1 if is_cued or (is_reopened and not argument.spec.role and "and" not in doc.tags) else 0.4
    if argument.type == "name":
        if is_cued:
            return 1 if fit > 0 or same_word or not new.lead - doc.cue_terms else 0
        was_offered_too = (
            since.doc.role == "assistant"
            and rival.text.lower() in since.doc.folded[slice(*since.doc.sentence(since.start, since.end))]
        )
        is_in_its_role = (
            argument.spec.role is not None
            and fit >= PLAIN
            and not analysis.tool.terms.issuperset(terms(rival.text.lower()))
        )
        return (
            1
            if was_offered_too or is_in_its_role or (len(old.frame) == 2 and old.frame == new.frame)
            else 0.4
            if fit >= NAMED
            else 0
        )
    unit, old_unit = (each.quantity.unit if each.quantity else None for each in (rival, since))
    if (rival.quantity and rival.quantity.kind != "number") or (
        rival.value == 1 and not rival.text[0].isdigit() and fit <= 0
    ):
        return 0
    if fit >= NAMED or (old.noun & new.noun and (is_cued or not unit)):
        return 1
    if (unit and unit != old_unit and fit <= 0) or (not unit and new.noun - doc.cue_terms):
        return 0  # it measures or counts something else
    has_new_subject = new.lead - old.lead - doc.cue_terms - analysis.tool.terms
    if is_cued or ((same_word or (fit >= HINT and not unit)) and not has_new_subject):
        return 1
    # Before an action, a later number that nothing else accounts for may well be a change.
    is_unexplained = analysis.tool.changes_things and not any(peer.raw is None for peer in peers)
    return 0.8 if is_unexplained and doc.act != "agrees" and not doc.is_question(rival.start, rival.end) else 0


def _retraction(analysis: CallAnalysis, argument: Argument, since: Mention, doc: Doc) -> Revision | None:
    """Words that move the value or take it back, without naming a new one."""
    if doc is since.doc or not argument.tool.changes_things:
        return None
    found = _step(analysis, argument, doc) or _ruled_out_in_short(analysis, argument, doc)
    for cue in doc.cues if not found and not doc.tags.isdisjoint(("retracts", "other")) else ():
        start, end = doc.clause(cue.start, cue.end)
        near = terms(doc.folded[max(start, cue.start - _NEARBY) : min(end, cue.end + _NEARBY)])
        is_faulted = "retracts" in cue.tags or ("other" in cue.tags and "adds" not in cue.tags)
        if is_faulted and near & argument.spec.name_terms & analysis.own_terms(argument) - analysis.tool.name_terms:
            found = Mention(doc, cue.start, cue.end)  # "that amount is wrong"
    return Revision("retracted", found) if found else None


def _step(analysis: CallAnalysis, argument: Argument, doc: Doc) -> Mention | None:
    """As in "an hour later" or "add 200"."""
    if argument.family == "text" or doc.tags.isdisjoint(("shift", "steps")):
        return None
    peers = analysis.peers(argument)
    if "every" not in doc.tags and any(peer.raw is not None and not peer.said for peer in peers):
        return None  # it was worked into another argument
    for quantity in (each for each in doc.quantities if each.kind == "number"):
        step = Mention(doc, quantity.start, quantity.end, quantity=quantity)
        start, end = doc.clause(step.start, step.end)
        fit = analysis.fit(argument, step)
        if argument.type == "number":
            is_step = doc.has_tag("steps", step.start - 8, step.end + 2) and (
                fit > 0 or doc.words_in(step.end, end) <= 1
            )
            is_step = is_step and any(map(step.overlaps, find_candidates(argument, doc)))
        else:
            minutes = convert(quantity.values[0], quantity.unit, "minute") if quantity.unit else None
            is_step = minutes is not None and doc.has_tag("shift", start, end)
            is_step = is_step and minutes is not None and (minutes >= _MINUTES_PER_DAY) == (argument.type == "date")
        is_free = step.start not in analysis.taken("number", doc)
        if is_step and is_free and all(analysis.fit(peer, step) <= fit for peer in peers):
            return step
    return None


def _ruled_out_in_short(analysis: CallAnalysis, argument: Argument, doc: Doc) -> Mention | None:
    """A value taken back by a part of it: "scratch Yara" for yara@example.com."""
    if argument.family != "text":
        return None
    telling = (argument.wording & doc.terms) - analysis.tool.terms - argument.spec.terms
    for other in analysis.families["text"] if telling else ():
        analysis.budget.spend()
        telling -= other.wording if other is not argument else set()
    for term in sorted(telling):
        part = Mention(doc, *doc.term_spans.get(term, [(0, 0)])[-1])
        is_whole = (part.start, part.end) in find_whole(doc.folded, doc.folded[part.start : part.end], code=True)
        if is_whole and assertion_of(argument, part) == "negated":
            return part
    return None


def _substitute(analysis: CallAnalysis, argument: Argument, since: Mention, reply: Doc) -> Revision | None:
    """The agent's value that the user took in place of this one: "Seven is full, how about eight?" "Fine"."""
    prompt = analysis.conversation.prompt_for(reply)
    if prompt is None or prompt.index <= since.doc.index or argument.in_list or reply.act != "agrees":
        return None
    rivals = [
        each for each in analysis.rivals(argument, prompt) if assertion_of(argument, each) in ("affirmed", "questioned")
    ]
    own = analysis.mentions(argument, prompt) if rivals else []
    is_refused = not prompt.tags.isdisjoint(("unavailable", "negative", "excludes", "spoils"))
    if (
        not rivals
        or (own and (not is_refused or own[-1].start > rivals[-1].start))
        or analysis.mentions(argument, reply)
    ):
        return None
    frame = analysis.surroundings(since).frame[:1]
    for rival in reversed(rivals):
        fit = analysis.fit(argument, rival)
        peers = (peer for peer in analysis.peers(argument) if peer.takes_same_sort(argument) and peer.type != "name")
        if fit < 0 or rival.loose or any(analysis.fit(peer, rival) >= fit for peer in peers):
            continue
        same_word = bool(frame) and analysis.surroundings(rival).frame[:1] == frame
        if argument.type == "number":
            clause = prompt.folded[slice(*prompt.clause(*rival.span))]
            is_paid = fit > 0 and argument.spec.dimension == "money" and analysis.tool.is_named_in(clause)
            is_of_its_sort = fit >= NAMED or is_paid
        else:
            is_of_its_sort = argument.type not in ("name", "code") or same_word
        if is_of_its_sort and respond(analysis, argument, rival).response == "accepted":
            # A message that shows the call's other values is a proposal of this call.
            shows_the_call = any(
                analysis.mentions(each, prompt) for each in analysis.arguments if each.said and each is not argument
            )
            return Revision("substituted", rival, 1 if is_refused or shows_the_call else 0.5)
    return None


def _first_value(analysis: CallAnalysis, argument: Argument, since: Mention, reverting: Doc) -> Mention | None:
    """The value that "go back to the first" returns to: `since`, if it is the call's."""
    named = [other for other in analysis.arguments if other.spec.name_terms & reverting.terms]
    analysis.budget.spend(len(analysis.arguments))
    given = (each for each in find_candidates(argument, reverting) if not reverting.has_tag("reverts", *each.span))
    given = (each for each in given if not each.quantity or each.quantity.kind != "ordinal")
    if (named and argument not in named) or any(given):
        return None
    for doc in analysis.conversation.user:
        if doc is reverting:
            break
        own = [said for said in argument.said if said.doc is doc][:1]
        rivals = [rival for rival in analysis.rivals(argument, doc) if analysis.fit(argument, rival) >= 0]
        if first := min(own + rivals, key=lambda each: each.start, default=None):
            return since if first in own else first
    return None
