"""Code's check of a quote that a reader gives for a value."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.data import leaves
from askgate.evidence.matching.host import in_facts, is_given_by_system
from askgate.evidence.matching.offers import find_offer
from askgate.evidence.matching.results import in_prose, is_trusted, whole_fields
from askgate.evidence.matching.stance import stance
from askgate.evidence.matching.target import Target
from askgate.inputs.hints import Source
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.terms import count_words

_ANY_TOOL = Tool("", "", {}, irreversible=False, confirm=False, strict=False)


def is_said(conversation: Conversation, quote: str) -> Source | None:
    """Whose words the quote is, if it stands in the user's, the host's or a tool's."""
    for source, docs in (
        ("user", conversation.user),
        ("system", conversation.system),
        ("tool", conversation.results),
    ):
        if next(_quoted(docs, quote), None):
            return source  # type: ignore[return-value]
    if next(_agreed(conversation, quote), None):
        return "user"
    needle = _tidy(quote)
    facts = (fold(f"{leaf.path}: {leaf.value}") for leaf in leaves(conversation.facts))
    return "fact" if needle and any(find_whole(fact, needle) for fact in facts) else None


def verify(conversation: Conversation, finding: Finding, value: Any, quote: str) -> Source | None:
    """The source of the quote, if it counts for this field and an exact value follows from it."""
    field = replace(finding.field, value=value, present=True)
    call = Call(conversation, _ANY_TOOL, [field])
    target = call.targets[0]
    if target.shape == "prose" and finding.doubt == "unsupported":
        return None  # what code doubts in composed text is a figure
    allowed = field.hints.sources or ("user", "system", "tool", "fact")
    return next((source for source in _sources(call, target, quote) if source in allowed), None)


def _sources(call: Call, target: Target, quote: str) -> Iterator[Source]:
    conversation = call.conversation
    if any(_follows(call, target, quoted) for quoted in _quoted(conversation.user, quote)):
        yield "user"
    for quoted in _agreed(conversation, quote):
        # Of an agent's message only the value counts, and only as an offer that was taken.
        offer = find_offer(call, target) if target.shape not in ("flag", "prose") else None
        if offer and offer.reply and offer.mention.doc is quoted.doc:
            yield "user"
    for quoted in _quoted(conversation.system, quote):
        mentions = _within(call, target, quoted)
        if any(is_given_by_system(call, target, mention) for mention in mentions) or not (mentions or target.is_exact):
            yield "system"
    if is_said(conversation, quote) == "fact" and in_facts(call, target):
        yield "fact"
    for quoted in _quoted(conversation.results, quote):
        if (any(hit.doc is quoted.doc for hit in whole_fields(call, target)) and target.text in fold(quote)) or (
            is_trusted(call, quoted.doc) and in_prose(call, target) and _follows(call, target, quoted)
        ):
            yield "tool"


def _follows(call: Call, target: Target, quoted: Mention) -> bool:
    mentions = _within(call, target, quoted)
    if mentions:
        clock = call.clocks.get(target)
        timed = clock is None or bool(call.mentions(clock, quoted.doc))
        return timed and any(stance(target, mention) != "negated" for mention in mentions)
    # Words that say nothing, such as "the", vouch for nothing.
    return not target.is_exact and (count_words(fold(quoted.text)) > 0 or len(quoted.text) == len(quoted.doc.text))


def _within(call: Call, target: Target, quoted: Mention) -> list[Mention]:
    """The value is sought in the whole message, so that a quote cannot cut 50 out of 500."""
    if target.shape in ("flag", "prose", "blank", "structure"):
        return []
    return [mention for mention in call.mentions(target, quoted.doc) if mention.overlaps(quoted)]


def _agreed(conversation: Conversation, quote: str) -> Iterator[Mention]:
    for quoted in _quoted(conversation.assistant, quote):
        if any(reply.reply == "agrees" for reply in conversation.replies_to(quoted.doc, 3)):
            yield quoted


def _quoted(docs: list[Doc], quote: str) -> Iterator[Mention]:
    needle = _tidy(quote)
    for doc in reversed(docs) if needle else ():
        for start, end in find_whole(doc.folded.replace("\n", " "), needle):
            yield Mention(doc, start, end)


def _tidy(quote: str) -> str:
    return fold(quote).replace("\n", " ").strip(" \"'.,。")
