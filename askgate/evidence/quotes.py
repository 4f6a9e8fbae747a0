"""Code's check of a quote that a reader gives for a value."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.budget import BudgetSpent
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.grounding import grounding_cells, in_facts, is_given_by_system
from askgate.evidence.other_languages import may_be_in_words
from askgate.evidence.records import read_cells
from askgate.evidence.third_parties import in_prose, is_trusted
from askgate.evidence.tracking.proposals import find_proposal
from askgate.inputs.hints import Source
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.identification import is_readable
from askgate.text.patterns import find_whole

_ANY_TOOL = Tool("", "", {}, irreversible=False, confirm=False, strict=False)
_UNSOUGHT = ("flag", "prose", "blank", "structure")


def is_said(conversation: Conversation, quote: str) -> Source | None:
    """Whose words the quote is, if it stands in the user's, the host's or a tool's."""
    speakers: dict[Source, list[Doc]] = {
        "user": conversation.own_words.user,
        "system": conversation.system,
        "tool": [*conversation.results, *conversation.own_words.pasted],
    }
    for source, docs in speakers.items():
        if next(_quoted(docs, quote), None):
            return source
    if next(_agreed(conversation, quote), None):
        return "user"
    needle = _tidy(quote)
    facts = (fold(f"{cell.path}: {cell.value}") for cell in read_cells(conversation.facts))
    return "fact" if needle and any(find_whole(fact, needle) for fact in facts) else None


def verify(conversation: Conversation, finding: Finding, value: Any, quote: str) -> Source | None:
    """The source of the quote, if it counts for this field.

    An exact value must stand in it, unless it is the call's own and grounded: then the quote need only say why.
    """
    field = replace(finding.field, value=value, present=True)
    allowed = field.hints.sources or ("user", "system", "tool", "fact")
    is_judged = finding.doubt is not None and finding.features is not None and value == finding.value
    with suppress(BudgetSpent):
        analysis = CallAnalysis(conversation, _ANY_TOOL, [field])
        sources = _sources(analysis, analysis.arguments[0], quote, is_judged and bool(finding.features))
        return next((source for source in sources if source in allowed), None)
    return None


def verify_meaning(conversation: Conversation, finding: Finding, quote: str) -> Source | None:
    """For the call's own value, where no proof failed: the user's words need not spell it, as "May" for 2027-05.

    A figure in those words still speaks against another figure in the call.
    """
    if finding.failed_proof or "user" not in (finding.field.hints.sources or ("user",)):
        return None
    with suppress(BudgetSpent):
        analysis = CallAnalysis(conversation, _ANY_TOOL, [finding.field])
        argument = analysis.arguments[0]
        for quoted in _quoted(conversation.own_words.user, quote):
            has_rival = any(each.kind == argument.type for each in quoted.doc.quantities_in(*quoted.span))
            if quoted.doc.words_in(*quoted.span) and not (has_rival or _within(analysis, argument, quoted)):
                return "user"
    return None


def tags_of(conversation: Conversation, quote: str) -> set[str]:
    """The cues that stand in the quote, if it is the user's."""
    return {tag for quoted in _quoted(conversation.own_words.user, quote) for tag in quoted.doc.tags_in(*quoted.span)}


def _sources(analysis: CallAnalysis, argument: Argument, quote: str, is_grounded: bool) -> Iterator[Source]:
    conversation = analysis.conversation
    for quoted in _quoted(conversation.user, quote):
        if _follows(analysis, argument, quoted, is_grounded):
            is_looked_up = (
                is_grounded and not argument.said and argument.is_exact and grounding_cells(analysis, argument)
            )
            yield "tool" if is_looked_up else "user"
    for quoted in _agreed(conversation, quote) if argument.type not in _UNSOUGHT else ():
        # Of an agent's message only the value counts, and only as an offer that was taken.
        proposal = find_proposal(analysis, argument)
        if proposal and proposal.is_taken and proposal.mention.doc is quoted.doc:
            yield "user"
    for quoted in _quoted(conversation.system, quote):
        mentions = _within(analysis, argument, quoted)
        if any(is_given_by_system(analysis, argument, each) for each in mentions) or not (
            mentions or argument.is_exact
        ):
            yield "system"
    if is_said(conversation, quote) == "fact" and in_facts(analysis, argument):
        yield "fact"
    for quoted in _quoted(conversation.results, quote):
        cells = [cell for cell in grounding_cells(analysis, argument) if cell.record.doc is quoted.doc]
        spellings = (argument.text, *(fold(str(cell.value)) for cell in cells))
        if (cells and (is_grounded or any(each in fold(quote) for each in spellings))) or (
            is_trusted(analysis, quoted.doc)
            and in_prose(analysis, argument)
            and _follows(analysis, argument, quoted, False)
        ):
            yield "tool"


def _follows(analysis: CallAnalysis, argument: Argument, quoted: Mention, is_grounded: bool) -> bool:
    if not is_grounded and (mentions := _within(analysis, argument, quoted)):
        clocks = (part for part in analysis.parts.get(argument, ()) if not part.is_claim)
        is_timed = all(analysis.mentions(clock, quoted.doc) for clock in clocks)
        return is_timed and any(assertion_of(argument, mention) != "negated" for mention in mentions)
    # Words that say nothing, such as "the", vouch for nothing.
    says_something = quoted.doc.words_in(quoted.start, quoted.end) > 0 or len(quoted.text) == len(quoted.doc.text)
    if says_something and not is_grounded and not is_readable(quoted.doc.language) and may_be_in_words(argument):
        # The reader's word counts for "sesenta", but not against a figure that code has read.
        return all(each.kind != argument.type for each in quoted.doc.quantities_in(*quoted.span))
    return says_something and (is_grounded or not (argument.is_exact or argument.has_digits))


def _within(analysis: CallAnalysis, argument: Argument, quoted: Mention) -> list[Mention]:
    """The value is sought in the whole message, so that a quote cannot cut 50 out of 500."""
    found = [] if argument.type in _UNSOUGHT else analysis.mentions(argument, quoted.doc)
    return [mention for mention in found if mention.overlaps(quoted)]


def _agreed(conversation: Conversation, quote: str) -> Iterator[Mention]:
    for quoted in _quoted(conversation.assistant, quote):
        if any(reply.act == "agrees" for reply in conversation.replies_to(quoted.doc, 3)):
            yield quoted


def _quoted(docs: list[Doc], quote: str) -> Iterator[Mention]:
    needle = _tidy(quote)
    for doc in reversed(docs) if needle else ():
        for start, end in find_whole(doc.folded.replace("\n", " "), needle):
            yield Mention(doc, start, end)


def _tidy(quote: str) -> str:
    return fold(quote).replace("\n", " ").strip(" \"'.,。")
