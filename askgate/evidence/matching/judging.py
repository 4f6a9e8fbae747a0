"""Weighs all the evidence for one value: the user's word first, then an offer taken, a sum, the host, the tools."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from askgate.evidence.finding import Doubt
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.data import equals
from askgate.evidence.matching.derived import derivation
from askgate.evidence.matching.host import fact_for, in_facts, in_system_prompt
from askgate.evidence.matching.keys import is_asked_for
from askgate.evidence.matching.offers import accepted_substitute, find_offer
from askgate.evidence.matching.placement import is_meant_elsewhere, swapped_with
from askgate.evidence.matching.records import rivalry
from askgate.evidence.matching.results import in_prose, is_trusted, newer_value, whole_fields
from askgate.evidence.matching.retractions import retraction
from askgate.evidence.matching.revisions import replacement
from askgate.evidence.matching.rivals import alternative, better_rival
from askgate.evidence.matching.stance import Stance, asks_for_the_act
from askgate.evidence.matching.stated import stated_values
from askgate.evidence.matching.sums import scaled
from askgate.evidence.matching.target import Target
from askgate.inputs.hints import Source
from askgate.text.doc import Doc, Mention
from askgate.text.terms import listed

_MOST_HITS = 20  # whole fields that are weighed for one value
_MOST_OTHER_FIELDS = 50
_REPLIES_AHEAD = 6
_CORRECTION_REACH = 20  # characters


@dataclass(slots=True)
class Outcome:
    source: Source | None = None
    quote: str | None = None
    doubt: Doubt | None = None
    suggested: Any = None
    options: tuple[Any, ...] = ()
    mention: Mention | None = None
    at: int = -1  # the message that settles it


def judge(call: Call, target: Target) -> Outcome:
    allowed = target.field.hints.sources
    weaker = None
    for source, weigh in _WITNESSES:
        if allowed is not None and source not in allowed:
            continue
        outcome = weigh(call, target)
        if outcome and outcome.doubt in (None, "superseded", "conflicting"):
            return outcome
        weaker = weaker or outcome
    return weaker or Outcome(doubt="unsupported")


def _by_user(call: Call, target: Target) -> Outcome | None:
    heard = call.heard[target] if target in call.heard else call.hear(target)
    if not heard:
        return None
    last, held = heard[-1]
    if target.is_claim:
        return _check_later(call, target, last) if held != "negated" else _said(last)
    if held == "negated" and _negates_another(call, target, last):
        return _check_later(call, target, last)
    if held == "negated" and not _is_also_meant(heard):
        earlier = any(each == "firm" and mention.doc is not last.doc for mention, each in heard)
        objection = Outcome(doubt="superseded" if earlier else "conflicting")
        return _unless_agreed_since(call, target, last, objection)
    if held == "faded" and len(heard) > 1 and (rival := _firm_rival(call, target, last)):
        return _unless_agreed_since(call, target, last, _against(target, rival, "superseded"))
    meant = (mention for mention, held in reversed(heard) if _is_meant(call, target, mention, held))
    mention = next(meant, None)
    if mention is None:
        return None
    if peer := swapped_with(call, target):
        return _unless_agreed_since(call, target, mention, Outcome(doubt="conflicting", suggested=peer.raw))
    if rival := better_rival(call, target, mention):
        return _unless_agreed_since(call, target, mention, _against(target, rival, "conflicting"))
    if (part := scaled(call, target, mention)) is not None:
        return _unless_agreed_since(call, target, mention, Outcome(doubt="conflicting", suggested=target.written(part)))
    outcome = _check_later(call, target, mention)
    if outcome.doubt is None:
        other = alternative(call, target, mention)
        readings = (
            mention.quantity.values
            if mention.quantity and mention.quantity.ambiguous and target.act.changes_things
            else ()
        )
        if (other or readings) and sum(said.doc is not mention.doc for said in target.said) == 0:
            options = (target.raw, target.written(other.value)) if other else tuple(map(target.written, readings))
            return Outcome(doubt="ambiguous", options=options)
    return outcome


def _negates_another(call: Call, target: Target, mention: Mention) -> bool:
    """In "Don't send the $50 to Bob, send it to Ann", what is ruled out is Bob and not the amount."""
    doc = mention.doc
    start, end = doc.clause(mention.start, mention.end)
    if call.rivals(target, doc):
        return False
    return any(
        any(said.doc is doc and said.start >= end for said in other.said)
        and any(start <= rival.start < end for rival in call.rivals(other, doc))
        for other in call.targets[:_MOST_OTHER_FIELDS]
        if other is not target
    )


def _is_also_meant(heard: list[tuple[Mention, Stance]]) -> bool:
    """In "Delete acme, but don't touch acme's backups", acme is still meant."""
    last = heard[-1][0]
    doc = last.doc
    if not doc.folded[last.end : last.end + 2].startswith(listed("possessive")):
        return False
    return any(
        held == "firm" and mention.doc is doc and not doc.has_tag("corrects", mention.end, last.end + _CORRECTION_REACH)
        for mention, held in heard
    )


def _firm_rival(call: Call, target: Target, mention: Mention) -> Mention | None:
    return next((rival for rival in call.rivals(target, mention.doc) if call.is_firm(target, rival)), None)


def _is_meant(call: Call, target: Target, mention: Mention, held: Stance) -> bool:
    if held == "negated" or (held == "asked" and not _is_requested_since(call, mention)):
        return False
    if held == "faded":
        is_sum = target.topic.dimension == "money" and target.act.changes_things
        if is_sum or _firm_rival(call, target, mention):
            return False
    return not is_meant_elsewhere(call, target, mention)


def _is_requested_since(call: Call, mention: Mention) -> bool:
    """Whether the user, having asked about a value, went on to want the action."""
    later = call.conversation.replies_to(mention.doc, _REPLIES_AHEAD)
    return any(reply.reply == "agrees" for reply in later) or any(
        call.effort.read(each) and asks_for_the_act(call.act, each) for each in (mention.doc, *later)
    )


def _check_later(call: Call, target: Target, mention: Mention, settled: Outcome | None = None) -> Outcome:
    """The value is supported at `mention`, unless something later replaced it."""
    rival = replacement(call, target, mention) or accepted_substitute(call, target, mention)
    rival = rival or retraction(call, target, mention)
    if rival is None:
        return settled or _said(mention)
    if (worked_out := derivation(call, target)) and worked_out.doc is rival.doc:
        return _said(worked_out)
    return _unless_agreed_since(call, target, rival, _against(target, rival, "superseded"))


def _unless_agreed_since(call: Call, target: Target, objection: Mention, outcome: Outcome) -> Outcome:
    """The agent may have put the value to the user again, who then agreed."""
    offer = find_offer(call, target, objection.doc.index)
    if offer and offer.reply and offer.reply.reply == "agrees" and replacement(call, target, offer.mention) is None:
        return _taken(offer.mention, offer.reply)
    return outcome


def _by_offer(call: Call, target: Target) -> Outcome | None:
    offer = find_offer(call, target)
    if offer is None:
        return None
    if offer.reply is None:
        return Outcome(doubt="ambiguous", options=(target.raw, *(target.written(other.value) for other in offer.menu)))
    return _check_later(call, target, offer.mention, _taken(offer.mention, offer.reply))


def _by_sum(call: Call, target: Target) -> Outcome | None:
    mention = derivation(call, target)
    if mention is None:
        return None
    end = len(mention.doc.text)
    rival = replacement(call, target, Mention(mention.doc, end, end))
    return _against(target, rival, "superseded") if rival else _said(mention)


def _by_fact(call: Call, target: Target) -> Outcome | None:
    if leaf := in_facts(call, target):
        return _unless_overruled(call, target, Outcome("fact", leaf.path))
    named = fact_for(call, target)
    return Outcome(doubt="unsupported", suggested=named.value) if named and not equals(target, named.value) else None


def _by_result(call: Call, target: Target) -> Outcome | None:
    weaker = None
    for _, hit in zip(range(_MOST_HITS), whole_fields(call, target), strict=False):
        if not is_asked_for(call, target, hit.leaf):
            continue
        if (newer := newer_value(call, target, hit)) is not None:
            weaker = weaker or Outcome(doubt="superseded", suggested=newer)
            continue
        rivals = rivalry(call, target, hit) if call.tool.irreversible else None
        if rivals is None:
            return _unless_overruled(call, target, Outcome("tool", str(hit.leaf.value), at=hit.doc.index))
        only = rivals.values[0] if rivals.better and len(rivals.values) == 1 else None
        options = tuple(dict.fromkeys((target.raw, *rivals.values)))
        weaker = weaker or (
            Outcome(doubt="conflicting", suggested=only)
            if only is not None
            else Outcome(doubt="ambiguous", options=options)
        )
    if weaker:
        return weaker
    mention = in_prose(call, target)
    if mention is None:
        return None
    if is_trusted(call, mention.doc):
        return _unless_overruled(call, target, Outcome("tool", mention.text))
    return Outcome(doubt="unverified")


def _by_system(call: Call, target: Target) -> Outcome | None:
    mention = in_system_prompt(call, target)
    return _unless_overruled(call, target, Outcome("system", mention.quote)) if mention else None


def _unless_overruled(call: Call, target: Target, outcome: Outcome) -> Outcome:
    """What the user says for a field outranks what the host or a tool has for it."""
    if target.is_claim or target.in_list or (not call.tool.irreversible and outcome.source == "tool"):
        return outcome
    stated = stated_values(call, target, sure=outcome.source == "tool" and target.topic.dimension != "money")
    stated = [
        mention for mention in stated if not mention.loose and (target.shape != "name" or "place" in target.topic.sorts)
    ]
    return (
        _against(target, stated[0], "conflicting")
        if stated and not (target.item and outcome.source == "tool")
        else outcome
    )


def _said(mention: Mention) -> Outcome:
    return Outcome("user", mention.quote, mention=mention, at=mention.doc.index)


def _taken(offered: Mention, reply: Doc) -> Outcome:
    return Outcome("user", reply.quote.strip(), mention=offered, at=reply.index)


def _against(target: Target, rival: Mention, doubt: Doubt) -> Outcome:
    return Outcome(doubt=doubt, suggested=None if rival.value is None else target.written(rival.value))


_WITNESSES: tuple[tuple[Source, Callable[[Call, Target], Outcome | None]], ...] = (
    ("user", _by_user),
    ("user", _by_offer),
    ("user", _by_sum),
    ("fact", _by_fact),
    ("tool", _by_result),
    ("system", _by_system),
)
