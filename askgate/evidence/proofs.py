"""What code can prove against a value. Only the user lifts a failed proof."""

from itertools import pairwise
from typing import Any, NamedTuple

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assignment import stated_values
from askgate.evidence.features import Support
from askgate.evidence.grounding import fact_for, grounding_cells
from askgate.evidence.other_languages import may_be_in_words
from askgate.evidence.recognizers.names import capitalised
from askgate.evidence.third_parties import in_prose, is_asked_for
from askgate.evidence.tracking.requests import asks_for
from askgate.inputs.hints import Doubt
from askgate.text.terms import group, term_list

_DESCRIBING = 2  # words beyond the tool's own, from which on the user has said which thing they mean


class Proof(NamedTuple):
    """One that failed."""

    name: str
    doubt: Doubt = "unsupported"
    suggested: Any = None
    objection: str | None = None
    findable: bool = False


def failed_proof(analysis: CallAnalysis, argument: Argument, best: Support | None, *, is_barred: bool) -> Proof | None:
    """`best` is the value's best line of evidence, and `is_barred` says that `sources` ruled another out."""
    if best and (best.source != "user" or best.mention is None or best.mention.doc.role == "user"):
        return None
    allowed = argument.field.hints.sources
    if best is None and allowed is not None and (is_barred or "user" not in allowed):
        return _with_stated(analysis, argument, Proof("sources"))
    # The agent may only have repeated a third party's words.
    is_vouched_for = False
    if best and best.mention:
        reply = analysis.conversation.docs[best.at]
        is_wanted = best.at >= 0 and is_asked_for(
            best.features, best.mention.doc, reply, names_action=asks_for(analysis.tool, reply)
        )
        is_vouched_for = is_wanted or bool(grounding_cells(analysis, argument))
    if analysis.tool.changes_things and not is_vouched_for and in_prose(analysis, argument):
        return Proof("third_party", "unverified")
    if analysis.conversation.is_foreign and may_be_in_words(argument):
        return None
    if best is None and (argument.is_exact or argument.is_claim) and _is_binding(analysis, argument):
        return _with_stated(analysis, argument, Proof("ungrounded", findable=is_findable(analysis, argument)))
    return None


def is_findable(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether the slot takes an identifier or address of something that the user has described."""
    takes_one = "identifier" in argument.spec.named or argument.spec.named & {"email", "phone", "path", "url"}
    if not (takes_one or argument.type == "code") or argument.is_claim or not analysis.conversation.user:
        return False
    doc = analysis.conversation.user[-1]
    if stated_values(analysis, argument, sure=False):
        return False
    own = analysis.tool.terms | argument.spec.terms | doc.cue_terms | group("fillers") | group("handles")
    others = {term for each in analysis.arguments if each.said or each.type == "prose" for term in each.wording}
    names = (start for start, _ in capitalised(doc) if start not in analysis.taken("text", doc) and start)
    described = {term for term in doc.terms - own - others if not term.isdigit()}
    # One word is enough where it qualifies the thing itself: "the lamp order".
    nouns = (noun for word, noun in pairwise(term_list(doc.folded)) if word in described)
    return any(names) or len(described) >= _DESCRIBING or not argument.spec.name_terms.isdisjoint(nouns)


def _is_binding(analysis: CallAnalysis, argument: Argument) -> bool:
    """An optional number or date only narrows a read, so that nobody gave it proves nothing."""
    is_filter = argument.family != "text" and "identifier" not in argument.spec.named and not argument.field.required
    return analysis.definition.irreversible or not is_filter


def _with_stated(analysis: CallAnalysis, argument: Argument, proof: Proof) -> Proof:
    if argument.in_list or argument.is_claim:
        return proof
    if stated := stated_values(analysis, argument, sure=False):
        suggested = (
            argument.written(stated[0].value) if len(stated) == 1 or analysis.fit(argument, stated[0]) > 0 else None
        )
        return proof._replace(suggested=suggested, objection=stated[0].quote)
    return proof._replace(suggested=fact.value) if (fact := fact_for(analysis, argument)) else proof
