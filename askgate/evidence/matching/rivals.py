"""Two values of one sort in one message, where the field takes one: which does the user want?"""

from itertools import islice

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.fit import HINT, PLAIN
from askgate.evidence.matching.stance import names_the_act
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.terms import count_words

_RECENT = 4  # mentions of one value that are weighed
_NEGATIVE = frozenset({"excludes", "prohibits", "lacks", "unwanted", "spoils", "dropped", "negative", "complains"})
_REPORTING = frozenset({"others", "past", "former"})
_MOST_RIVALS = 20  # the latest in one message
_LATER_MESSAGES = 10
_CORRECTION_REACH = 20  # characters, as is the next
_LONGEST_TO = 8


def better_rival(call: Call, target: Target, mention: Mention) -> Mention | None:
    """A value in the same message, unused by the call, that the wording ties to this field more clearly."""
    if target.in_list or not _may_be_outdone(target):
        return None
    firm = (rival for rival in reversed(call.rivals(target, mention.doc)) if call.is_firm(target, rival))
    rivals = list(islice(firm, _MOST_RIVALS))
    if not rivals:
        return None
    fit = max(call.fit(target, said) for said in (mention, *target.said[-_RECENT:]))
    may_yield = fit < 0 or (fit == 0 and target.shape != "name")
    if not may_yield and not target.act.changes_things:
        return None
    for rival in rivals:
        rival_fit = call.fit(target, rival)
        if _is_corrected_by(rival, mention) or any(call.fit(peer, rival) > rival_fit for peer in call.peers(target)):
            continue
        if may_yield and rival_fit >= fit + PLAIN:
            return rival
        if target.act.changes_things and (
            _is_changed_to(call, target, mention, rival) or _goes_with_the_rest(call, target, rival, mention)
        ):
            return rival
        if target.act.changes_things and rival_fit >= fit - HINT and _is_urged_more(call, target, rival, mention):
            return rival
    return None


def _may_be_outdone(target: Target) -> bool:
    """In a search, a name yields only where the words point away from its field, and most fields have no such words."""
    topic = target.topic
    return target.shape != "name" or target.act.changes_things or bool(topic.role or topic.is_limit or target.item)


def alternative(call: Call, target: Target, mention: Mention) -> Mention | None:
    """The other half of "Monday or Tuesday"."""
    doc = mention.doc
    if target.in_list or not target.act.changes_things or "or" not in doc.tags:
        return None
    for rival in call.rivals(target, doc):
        first, second = sorted((mention, rival), key=lambda each: each.start)
        gap = first.end, second.start
        if not doc.has_tag("or", *gap) or doc.has_tag("corrects", *gap):
            continue
        if call.effort.scan(second.start - first.end) and count_words(doc.folded[slice(*gap)]) <= 1:
            return rival
    return None


def is_contested(call: Call, target: Target, mention: Mention) -> bool:
    """Whether another value stands so near that code may have picked the wrong one."""
    if target.in_list or target.shape in ("flag", "prose"):
        return False
    for doc in (mention.doc, *call.conversation.replies_to(mention.doc, _LATER_MESSAGES)):
        if any(call.fit(target, rival) >= 0 and call.is_firm(target, rival) for rival in call.rivals(target, doc)):
            return True
    opposite = (peer for peer in call.peers(target) if {peer.topic.role, target.topic.role} == {"from", "to"})
    return any(peer.said and call.fit(target, mention) <= 0 >= call.fit(peer, peer.said[-1]) for peer in opposite)


def _is_corrected_by(earlier: Mention, later: Mention) -> bool:
    doc = later.doc
    return earlier.end <= later.start and (
        doc.has_tag("corrects", earlier.end, later.end + _CORRECTION_REACH) or doc.says_no(earlier.end)
    )


def _is_changed_to(call: Call, target: Target, mention: Mention, rival: Mention) -> bool:
    """As in "from Tuesday to Thursday", where the tool takes only the new value."""
    if target.topic.role == "from" or not 0 < rival.start - mention.end <= _LONGEST_TO:
        return False
    return call.setting(mention).role == "from" and call.setting(rival).role == "to"


def _goes_with_the_rest(call: Call, target: Target, rival: Mention, mention: Mention) -> bool:
    """Of two requests, the call has one's name and the other's amount: "Send Mia $60 and Tom $25"."""
    own, other = call.setting(mention).phrase, call.setting(rival).phrase
    if (
        target.family == "text"
        or target.item
        or own == other
        or _urge(call, target, rival) < _urge(call, target, mention)
    ):
        return False
    call.effort.scan(len(call.targets))
    rest = [said for each in call.targets if each.family == "text" for said in each.said if said.doc is mention.doc]
    beside_rival = any(other[0] <= said.start < other[1] for said in rest)
    beside_own = any(own[0] <= said.start < own[1] for said in rest)
    has_a_subject = (
        count_words(mention.doc.folded[own[0] : mention.start] + " " + mention.doc.folded[mention.end : own[1]]) > 0
    )
    return beside_rival and has_a_subject and not beside_own and call.fit(target, rival) >= call.fit(target, mention)


def _is_urged_more(call: Call, target: Target, rival: Mention, mention: Mention) -> bool:
    """One clause asks for the action, and the other only tells of something: "It cost $80. Refund $20"."""
    doc = mention.doc
    if doc.clause(mention.start, mention.end) == doc.clause(rival.start, rival.end):
        return False
    if target.shape == "name" and not (target.is_address or _is_written_alike(rival.text, mention.text)):
        return False
    own = _urge(call, target, mention)
    # Any capitalised word is a rival of a name, so it takes more to prefer one.
    return _urge(call, target, rival) > own and (own < 0 or (own == 0 and target.shape != "name"))


def _is_written_alike(first: str, second: str) -> bool:
    return (first.istitle() and second.istitle()) or (first.isupper() and second.isupper())


def _urge(call: Call, target: Target, mention: Mention) -> int:
    doc = mention.doc
    start, end = doc.clause(mention.start, mention.end)
    tags = doc.tags_in(start, mention.start) | doc.tags_in(mention.end, end)
    if tags & _NEGATIVE and not tags & {"below", "above"}:
        return -1
    if names_the_act(call.act, doc.folded[start : mention.start]) and not tags & _REPORTING:
        return 1
    # "555-0119 is disconnected" says something of a number, and does not ask for it to be used.
    described = "copula" in doc.tags_in(mention.end, mention.end + 2) and not tags & {"yes", "okay"}
    if target.family == "text" and (
        tags & _REPORTING or (described and count_words(doc.folded[mention.end : end]) == 1)
    ):
        return -1
    return int(target.family == "text" and bool(tags & {"request", "yes", "only"}))
