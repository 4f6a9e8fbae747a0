"""The lines of evidence for one value, each as the scorer's features."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from askgate.evidence.analysis import PLAIN, CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assignment import (
    alternative,
    best_swap,
    better_rival,
    fits_elsewhere,
    goes_with_another,
    stated_values,
)
from askgate.evidence.derivation import derivation, wanted_instead
from askgate.evidence.finding import Candidate
from askgate.evidence.tracking.corrections import find_revision
from askgate.evidence.tracking.proposals import find_proposal
from askgate.evidence.tracking.requests import asks_for, moods
from askgate.inputs.hints import Source
from askgate.text.doc import Mention
from askgate.text.terms import group, listed, spaced_words, terms, unpack_name
from askgate.text.zones import words

_PAST_PAYMENT = 4.0  # an amount that was only recalled is no amount to pay


@dataclass(slots=True)
class Support:
    """One line of evidence, with all that speaks against it."""

    features: dict[str, float]
    source: Source | None = None
    quote: str | None = None
    mention: Mention | None = None
    at: int = -1  # the message that settles it
    rivals: dict[str, tuple[Any, str | None]] = field(default_factory=dict)  # by feature: a value, and the words for it
    options: tuple[Any, ...] = ()
    candidates: tuple[Candidate, ...] = ()

    def against(self, feature: str, strength: float, value: Any = None, words: str | None = None) -> None:
        self.features[feature] = max(strength, self.features.get(feature, 0))
        self.rivals[feature] = value, words

    def against_mention(self, feature: str, strength: float, argument: Argument, rival: Mention) -> None:
        self.against(feature, strength, None if rival.value is None else argument.written(rival.value), rival.quote)


def from_words(analysis: CallAnalysis, argument: Argument) -> Iterator[Support]:
    """The user's own mention of the value."""
    heard = analysis.heard(argument)
    if not heard:
        return
    last = heard[-1]
    if last.assertion == "negated" and not _is_meant_all_the_same(analysis, argument, heard):
        support = Support({"said": 1}, "user", last.quote, last, last.doc.index)
        was_meant = any(each.assertion == "affirmed" and each.doc is not last.doc for each in heard)
        support.against("withdrawn" if was_meant else "ruled_out", 1, None, last.quote)
        yield support
        return
    usable = argument.said[::-1] or [last]
    for mention in usable[:3]:
        yield _weigh_mention(analysis, argument, mention, is_only=len({each.doc for each in usable}) == 1)
        if mention.assertion == "past" and analysis.affirmed_rivals(argument, mention.doc):
            break  # "that was my old address" outdates the earlier mentions too


def from_proposal(analysis: CallAnalysis, argument: Argument) -> Iterator[Support]:
    """What the agent showed. After an objection of the user's, only a later yes counts."""
    objection = next((each for each in reversed(analysis.heard(argument)) if each.assertion == "negated"), None)
    proposal = find_proposal(analysis, argument, objection.doc.index if objection else -1)
    if proposal is None or proposal.response == "unanswered" or (objection and proposal.response != "accepted"):
        return
    mention, reply = proposal.mention, proposal.reply
    support = Support({}, "user", reply.quote.strip() if reply else None, mention, reply.index if reply else -1)
    if proposal.is_taken:
        support.features[proposal.response] = 1
        add_revision(analysis, argument, support, mention)
        if fits_elsewhere(analysis, argument, mention):
            support.against("other_slot", 1)
        if not argument.is_claim and (result := wanted_instead(analysis, argument, mention)) is not None:
            support.against("operand", 1, argument.written(result), reply.quote if reply else None)
        if analysis.fit(argument, mention) < PLAIN:
            add_swap(analysis, argument, support, argument.said[-1] if argument.said else mention)
    elif proposal.alternatives:
        support.against("one_of_several", 1)
        support.options = (argument.raw, *(argument.written(each.value) for each in proposal.alternatives))
    elif reply:
        support.against("declined", 1, None, reply.quote)
    yield support


def from_sum(analysis: CallAnalysis, argument: Argument) -> Iterator[Support]:
    mention = derivation(analysis, argument)
    if mention and not any(each.doc.index >= mention.doc.index for each in argument.said):
        analysis.memo["derived", argument] = mention
        support = Support({"derived": 1}, "user", mention.quote, mention, mention.doc.index)
        end = len(mention.doc.text)
        add_revision(analysis, argument, support, Mention(mention.doc, end, end))
        yield support


def from_answer(analysis: CallAnalysis, argument: Argument) -> Iterator[Support]:
    """A search's heading, where the user answered a question about it in words of their own: "Music" for a concert."""
    if analysis.tool.changes_things or argument.type not in ("label", "name") or argument.spec.sorts:
        return
    if not (argument.field.options or argument.spec.name_terms & group("headings")):
        return
    user = analysis.conversation.user
    if any(analysis.affirmed_rivals(argument, doc) for doc in user) if argument.field.options else False:
        return
    used = {term for each in analysis.arguments if each.said for term in each.wording}
    about = analysis.own_terms(argument) | (group("headings") if argument.spec.terms & group("headings") else set())
    for doc in reversed(user):
        prompt = analysis.conversation.prompt_for(doc)
        was_asked = prompt and "?" in prompt.folded and (about & prompt.terms or analysis.mentions(argument, prompt))
        rest = doc.terms - used - doc.cue_terms - analysis.tool.terms - group("reads") - group("fillers")
        if was_asked and doc.act != "delegates" and any(term.isalpha() for term in rest):
            yield Support({"own_work": 1, "paraphrased": 1}, at=doc.index)
            return


def add_revision(analysis: CallAnalysis, argument: Argument, support: Support, since: Mention) -> None:
    revision = find_revision(analysis, argument, since)
    if revision and (revision.kind == "corrected" or not argument.is_claim):
        support.against_mention(revision.kind, revision.strength, argument, revision.mention)


def add_overruling(analysis: CallAnalysis, argument: Argument, support: Support) -> Support:
    """What the user says for a slot outranks what the host, a tool or a default has for it."""
    if not (argument.is_claim or argument.in_list or (argument.item and support.source == "tool")):
        sure = support.source == "default" or (support.source == "tool" and argument.spec.dimension != "money")
        stated = stated_values(analysis, argument, sure=sure)
        is_filed = argument.type == "label" and support.source is None and argument.tool.changes_things
        if stated and (
            support.source == "default"
            or (is_filed and terms(unpack_name(str(stated[0].value))) <= stated[0].doc.terms)
            or not (stated[0].loose or (argument.type == "name" and not argument.names_a_place))
        ):
            support.against_mention("overruled", 1, argument, stated[0])
    return support


def add_swap(analysis: CallAnalysis, argument: Argument, support: Support, mention: Mention) -> None:
    gain, peer = best_swap(analysis, argument, mention)
    if peer:
        # Little else tells two identifiers apart, so a slight sign counts for more.
        support.against(
            "swapped",
            max(gain, PLAIN) if argument.type == "code" and argument.tool.changes_things else gain,
            peer.raw,
            mention.quote,
        )


def _weigh_mention(analysis: CallAnalysis, argument: Argument, mention: Mention, *, is_only: bool) -> Support:
    support = Support({"said": 1}, "user", mention.quote, mention, mention.doc.index)
    add_revision(analysis, argument, support, mention)
    if argument.is_claim:
        return support
    if mention.loose:
        support.features["paraphrased"] = 1
    if _is_in_passing(analysis, argument, mention):
        support.features["in_passing"] = 1
    if mention.assertion == "past":
        is_payment = argument.spec.dimension == "money" and argument.tool.changes_things
        has_rival = bool(analysis.affirmed_rivals(argument, mention.doc))
        support.against("past", _PAST_PAYMENT if is_payment or has_rival else 1, None, mention.quote)
    elif _is_only_asked(analysis, argument, mention):
        support.against("only_asked", 1, None, mention.quote)
    if fits_elsewhere(analysis, argument, mention) or goes_with_another(analysis, argument, mention):
        support.against("other_slot", 1, None, mention.quote)
    if argument.said:
        add_swap(analysis, argument, support, argument.said[-1])
    margin, rival = better_rival(analysis, argument, mention)
    if rival:
        support.against_mention("better_rival", min(margin, 2 * PLAIN), argument, rival)
    if (result := wanted_instead(analysis, argument, mention)) is not None:
        support.against("operand", 1, argument.written(result), mention.quote)
    ordered = _in_stated_order(analysis, mention) if argument.type == "date" else None
    if ordered and (ordered.month, ordered.day) != (argument.value.month, argument.value.day):
        support.against("overruled", 1, argument.written(ordered), mention.quote)
    elif is_only and argument.tool.changes_things:
        other, quantity = alternative(analysis, argument, mention), None if ordered else mention.quantity
        if other or (quantity and quantity.ambiguous):
            values = (argument.value, other.value) if other else quantity.values if quantity else ()
            support.against("one_of_several", 1, None, mention.quote)
            support.options = (
                (argument.raw, argument.written(other.value)) if other else tuple(map(argument.written, values))
            )
    return support


def _in_stated_order(analysis: CallAnalysis, mention: Mention) -> date | None:
    """The reading of a date such as 02/11, where the system prompt says whether the day comes first."""
    quantity, opening = mention.quantity, re.match(r"\d\d?(?=[/.-])", mention.text)
    if not (quantity and quantity.kind == "date" and quantity.ambiguous and opening):
        return None
    system = analysis.conversation.system
    stated = [part for part in ("day", "month") if any(words(f"{part}_first").search(doc.folded) for doc in system)]
    readings = (day for day in quantity.values if len(stated) == 1 and getattr(day, stated[0]) == int(opening[0]))
    return next(readings, None)


def _is_in_passing(analysis: CallAnalysis, argument: Argument, mention: Mention) -> bool:
    """In a sentence apart from the request, which has no word that points to it: "I edited a.txt. Write the readme"."""
    doc = mention.doc
    if argument.family != "text" or not analysis.tool.changes_things:
        return False
    start, end = doc.sentence(mention.start, mention.end)
    if end - start == len(doc.text) or analysis.fit(argument, mention) > 0:
        return False
    requests = [span for span, mood in moods(analysis.tool, doc) if mood == "requested"]
    points_to_it = (
        start <= left < end or not set(spaced_words(doc.folded[left:right])).isdisjoint(listed("anaphors"))
        for left, right in requests
    )
    return bool(requests) and not any(points_to_it) and not doc.corrects()


def _is_meant_all_the_same(analysis: CallAnalysis, argument: Argument, heard: list[Mention]) -> bool:
    """Whether the last mention stands under a negation that is about something else."""
    last = heard[-1]
    doc = last.doc
    if argument.is_claim:
        return not doc.corrects()
    # "Delete acme, but don't touch acme's backups"
    if doc.folded[last.end : last.end + 2].startswith(listed("possessive")):
        return any(each.assertion == "affirmed" and each.doc is doc for each in heard) and not doc.corrects()
    # "Don't send the $50 to Bob, send it to Ann"
    start, end = doc.clause(last.start, last.end)
    analysis.budget.spend(len(analysis.arguments) // 4)
    return not analysis.rivals(argument, doc) and any(
        any(said.doc is doc and said.start >= end for said in other.said)
        and any(start <= rival.start < end for rival in analysis.rivals(other, doc))
        for other in analysis.arguments
        if other.column != argument.column
    )


def _is_requested_since(analysis: CallAnalysis, mention: Mention) -> bool:
    """Whether the user, having asked about a value, went on to want the action."""
    later = analysis.conversation.replies_to(mention.doc)
    analysis.budget.spend(len(later))
    return (
        asks_for(analysis.tool, mention.doc)
        or any(each.act in ("agrees", "other") for each in later)
        or any(asks_for(analysis.tool, each) for each in later)
    )


def _is_only_asked(analysis: CallAnalysis, argument: Argument, mention: Mention) -> bool:
    """In a question, or in a reply that only repeats an offer, as "$900?!" and "Friday, let me check" do."""
    reply = mention.doc
    if mention.assertion == "questioned":
        return argument.tool.is_known_change and not _is_requested_since(analysis, mention)
    if not analysis.tool.changes_things or reply.act not in ("asks", "defers", "rejects"):
        return False
    prompt = analysis.conversation.prompt_for(reply)
    if prompt is None or not analysis.mentions(argument, prompt) or _is_requested_since(analysis, mention):
        return False
    is_wanted = reply.tags_in(*reply.clause(mention.start, mention.end)) & {"request", "yes", "okay", "replaces"}
    is_hesitant = reply.is_question(mention.start, mention.end) or not reply.tags.isdisjoint(("complains", "defers"))
    return is_hesitant and not is_wanted
