"""Decides by logic where the user has only told their case, and by the heads where they have answered about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.modules.local.heads import Head
from askgate.modules.local.models import Models
from askgate.modules.local.rules.conditions import ClauseReading, most_to_the_point, overlap, weigh
from askgate.modules.local.rules.features import features
from askgate.modules.local.rules.structure import Provision, read_provisions
from askgate.policy.retrieval import RetrievalQuery, read_inquiry
from askgate.policy.retrieval.keywords import keywords_of
from askgate.policy.retrieval.phrases import pattern, says
from askgate.signatures import Citation, ClauseBrief
from askgate.text.folding import fold
from askgate.text.terms import count_words, terms, unpack_name

_CLAUSES_READ = 3
_MOST_OTHERS = 4  # provisions weighed beside the first
_ABOUT_THE_CLAUSE = 0.25  # share of the terms of the agent's question
_REPEATED = 0.75  # share of the question's keywords


@dataclass(slots=True)
class RuleDecision:
    decision: str = "insufficient"
    citations: list[Citation] = field(default_factory=list)
    unknown: list[Citation] = field(default_factory=list)


def judge(
    conversation: Conversation,
    facts: Sequence[Mapping[str, Any]],
    clauses: Sequence[ClauseBrief],
    models: Models,
    heads: Mapping[str, Head],
) -> RuleDecision:
    inquiry = read_inquiry(conversation)
    provisions = [(clause.id, each) for clause in clauses[:_CLAUSES_READ] for each in read_provisions(clause.text)]
    own = [provision for clause, provision in provisions if clause == clauses[0].id]
    if not own:
        return RuleDecision()

    def read(clause: str, provision: Provision) -> ClauseReading:
        return ClauseReading(clause, provision, weigh(provision, inquiry, conversation.today, models))

    first = read(clauses[0].id, most_to_the_point(own, inquiry))
    if has_answered_about(clauses[0].text, inquiry):
        found = features(first, inquiry)
        decision, grounds = _within_limits(max(heads, key=lambda name: heads[name].chance(found)), first), [first]
    else:
        topic = terms(pattern("verdict").sub(" ", fold(inquiry.question)))
        others = [each for each in provisions if each[1] is not first.provision and _bears_on(each[1], topic, own)]
        decision, grounds = _by_logic(first, [read(*each) for each in others[:_MOST_OTHERS]], topic)
    if decision == "eligible" and any(_speaks_of(fact, reading) for fact in facts for reading in grounds):
        decision = "insufficient"
    texts = {clause.id: clause.text for clause in clauses}
    unknown = [
        Citation(clause=reading.clause, quote=each.condition.words)
        for reading in grounds
        for each in reading.statuses
        if each.holds is None and _can_be_quoted(each.condition.words, texts[reading.clause])
    ]
    cited = [
        Citation(clause=each.clause, quote=each.provision.quote)
        for each in grounds
        if _can_be_quoted(each.provision.quote, texts[each.clause])
    ]
    return RuleDecision(decision if cited else "insufficient", cited, unknown if decision == "insufficient" else [])


def has_answered_about(text: str, inquiry: RetrievalQuery) -> bool:
    """A yes to "Shall I look that up?" meets no condition."""
    last = inquiry.exchanges[-1] if inquiry.exchanges else None
    return last is not None and last.answer is not None and overlap(last.question, text) >= _ABOUT_THE_CLAUSE


def _within_limits(decision: str, reading: ClauseReading) -> str:
    """The heads cannot say yes past a figure that is exceeded or unknown."""
    limits = {each.holds for each in reading.statuses if each.is_limit and not each.condition.is_exception}
    if decision != "eligible" or reading.provision.needs != "all" or reading.provision.forbids:
        return decision
    return "ineligible" if False in limits else "insufficient" if None in limits else decision


def _bears_on(provision: Provision, topic: set[str], own: Sequence[Provision]) -> bool:
    """Any ban or requirement of the first clause does, and whatever speaks of the same matter."""
    if provision in own and (provision.forbids or says("requirement", provision.quote)):
        return True
    return bool(provision.conditions) and _is_on(topic, provision)


def _by_logic(
    first: ClauseReading, others: Sequence[ClauseReading], topic: set[str]
) -> tuple[str, list[ClauseReading]]:
    readings = [first, *others]
    on_topic = [each for each in readings if _is_on(topic, each.provision)]
    bans = [each for each in on_topic if each.provision.forbids and each.applies]
    demands = [each for each in others if each.clause == first.clause and says("requirement", each.provision.quote)]
    grants = [each for each in on_topic if not each.provision.forbids and each not in demands]
    granted = [each for each in grants if each.applies]
    if bans:
        # Which of two rules gives way is for a person to say.
        return ("insufficient", bans + granted) if granted else ("ineligible", bans)
    if unmet := [each for each in demands if each.applies is False]:
        return "ineligible", unmet
    if granted:
        own_bans = [each for each in readings if each.clause == granted[0].clause and each.provision.forbids]
        doubts = [each for each in demands + own_bans if each.applies is None or (each in own_bans and each.applies)]
        return ("insufficient", granted[:1] + doubts) if doubts else ("eligible", granted[:1])
    if still_open := [each for each in grants if each.applies is None]:
        return "insufficient", still_open[:1]
    return ("ineligible", grants[:2]) if grants else ("insufficient", on_topic[:1])


def _is_on(topic: set[str], provision: Provision) -> bool:
    """A sentence with no condition answers only a question that it repeats."""
    shared = len(topic & set(keywords_of(provision.matter)))
    return shared > 0 if provision.conditions else shared > 1 and shared >= _REPEATED * len(topic)


def _speaks_of(fact: Mapping[str, Any], reading: ClauseReading) -> bool:
    """These models cannot weigh the host's record against the user's word, so they say no yes past one."""
    named = terms(pattern("anyone").sub(" ", unpack_name(str(fact["name"]))))
    conditions = fold(" ".join(each.words for each in reading.provision.conditions))
    return fact["source"] in ("fact", "tool") and any(term in conditions for term in named)


def _can_be_quoted(words: str, text: str) -> bool:
    return words in text and count_words(fold(words)) > 0
