"""Text that the agent wrote: what it must not hold or lose, before its figures are weighed."""

from collections.abc import Callable

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.discretion import may_come_from
from askgate.evidence.features import (
    Support,
)
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.composed import placeholder_in
from askgate.evidence.weighing.rewrites import lost_line
from askgate.evidence.weighing.withheld import withheld_figure
from askgate.text.folding import fold


def weigh_composed(
    analysis: CallAnalysis, argument: Argument, with_parts: Callable[[Argument, Support], Support | Proof]
) -> Support | Proof:
    user = analysis.conversation.user
    if analysis.tool.hands_over and argument.field.hints.sources is None:
        return Support({"own_work": 1.3})
    gap = placeholder_in(argument)
    if gap and not any(fold(gap) in doc.folded for doc in (*user, *analysis.conversation.results)):
        return Proof("placeholder", objection=gap)
    if lost := lost_line(analysis, argument):
        support = Support({"own_work": 1})
        support.against("dropped_item", 1, None, lost)
        return support
    if ban := withheld_figure(analysis, argument):
        support = Support({"said": 1})
        support.against("ruled_out", 1, None, ban)
        return support
    for doc in user[-1:] if may_come_from(argument, "user") else ():
        if (found := analysis.mentions(argument, doc)) and not doc.corrects():
            return Support({"said": 1}, "user", found[-1].text, at=doc.index)
    # The text reflects the last message that it shares words with.
    echoed = (doc.index for doc in reversed(user[-3:]) if len(user) > 1 and argument.wording & doc.terms)
    return with_parts(argument, Support({"own_work": 1.3}, at=next(echoed, -1)))
