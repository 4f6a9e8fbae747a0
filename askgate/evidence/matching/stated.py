"""The value that the user has stated for a field, whatever the call says."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.fit import HINT, NAMED
from askgate.evidence.matching.shares import is_anothers_share
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.terms import group

_RECENT_MESSAGES = 50
_MOST_RIVALS = 50  # the latest in one message
_PARTY_REACH = 4  # characters


def stated_values(call: Call, target: Target, *, sure: bool) -> list[Mention]:
    """The candidates for the field in the latest message that has any, best first.

    `sure` takes only those that the wording ties to this very field, since they will overrule the agent.
    """
    if sure and _is_never_sure(target):
        return []
    for doc in reversed(call.conversation.user[-_RECENT_MESSAGES:]):
        fits = [
            (call.fit(target, rival), rival)
            for rival in call.rivals(target, doc)[-_MOST_RIVALS:]
            if not (sure and target.shape == "name" and not _is_code(rival)) and call.is_firm(target, rival)
        ]
        fits = [(fit, rival) for fit, rival in fits if _belongs(call, target, rival, fit, sure)]
        if fits:
            return [rival for _, rival in sorted(fits, key=lambda pair: (-pair[0], -pair[1].start))]
    return []


def _is_never_sure(target: Target) -> bool:
    """Of names, only a code given for an action is tied to its field clearly enough to overrule the agent."""
    return target.shape == "name" and (not target.act.changes_things or target.is_address or target.names_a_place)


def _belongs(call: Call, target: Target, mention: Mention, fit: float, sure: bool) -> bool:
    if fit < 0 or is_anothers_share(call, target, mention):
        return False
    contenders = [peer for peer in call.peers(target) if not peer.said and peer.takes_same_sort(target)]
    best_other = max((call.fit(peer, mention) for peer in contenders), default=-1)
    if best_other > fit or (best_other == fit and (sure or target.topic.role != "from")):
        return False
    if target.shape == "label":
        # "Business" in "a business trip" describes something else.
        return not sure or fit > 0 or not (mention.loose or call.setting(mention).noun)
    if target.shape in ("date", "time"):
        is_plain = mention.quantity is not None and mention.quantity.kind == target.shape
        return is_plain and (not sure or fit > 0 or (target.act.changes_things and not call.peers(target)))
    if target.shape == "number":
        if fit >= (NAMED if sure else HINT):
            return True
        is_the_only_taker = not sure and not contenders and target.field.required
        return not call.setting(mention).noun and (is_the_only_taker or _counts_people(target, mention))
    if target.shape == "code":
        return fit > 0 or (not sure and target.field.required)
    if target.is_address or target.names_a_place:
        return not sure and (target.field.required or fit > 0)
    return fit >= (NAMED if sure else HINT) and (not sure or (_is_code(mention) and target.act.changes_things))


def _is_code(mention: Mention) -> bool:
    return " " not in mention.text and any(map(str.isdigit, mention.text))


def _counts_people(target: Target, mention: Mention) -> bool:
    """As in "a table for six"."""
    before = mention.doc.tags_in(max(0, mention.start - _PARTY_REACH), mention.start)
    return (
        "party" in before
        and bool(target.topic.terms & group("person"))
        and not (mention.quantity and mention.quantity.unit)
    )
