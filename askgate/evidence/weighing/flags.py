"""A switch: what the user said of it, and how the call would run without it."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import TRUTH, Argument
from askgate.evidence.discretion import is_own_work, may_come_from
from askgate.evidence.features import (
    Support,
)
from askgate.evidence.grounding import grounding_cells, in_facts
from askgate.evidence.proofs import Proof


def weigh_flag(analysis: CallAnalysis, argument: Argument) -> Support | Proof:
    field = argument.field
    default = TRUTH.get(str(field.default).lower())
    said = analysis.flag(argument) if may_come_from(argument, "user") else None
    if said and said.value == argument.value:
        return Support({"said": 1}, "user", said.quote, at=said.doc.index)
    is_absent = argument.raw is None
    runs_as = bool(default) if is_absent else argument.value  # left out and without a default, a switch is off
    is_agents_choice = not is_absent and argument.value != bool(default)
    is_plainly_unmet = (
        analysis.tool.changes_things
        and is_absent
        and said is not None
        and said.doc is analysis.conversation.user[-1]
        and (said.value != runs_as or default is None)
    )
    left_to_chance = is_absent and default is None and analysis.tool.changes_things
    if said and (said.value != runs_as or left_to_chance) and (is_agents_choice or not said.loose or is_plainly_unmet):
        support = Support({"left_out": 1} if is_absent else {})
        support.against_mention("omitted" if is_absent else "overruled", 1, argument, said)
        return support
    if is_absent:
        return Proof("missing", "missing") if field.required and default is None else Support({"left_out": 1})
    if may_come_from(argument, "fact") and (fact := in_facts(analysis, argument)):
        return Support({"from_host": 1}, "fact", fact.path)
    if may_come_from(argument, "tool") and (cells := grounding_cells(analysis, argument)):
        return Support({"in_record": 1, "only_record": 1}, "tool", cells[-1].key)
    if argument.value is default and may_come_from(argument, "default"):
        return Support({"from_host": 1}, "default")
    if field.hints.sources is not None and "user" not in field.hints.sources:
        return Proof("sources")
    is_free = not (is_agents_choice or field.required) or is_own_work(analysis, argument)
    return Support({"own_work": 1} if is_free else {})
