"""Decides by the declared rules, and finds the unknown facts that could change the decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from askgate.policy.conditions import Condition, Days, Rule
from askgate.policy.diagram import FALSE, TRUE, Work
from askgate.policy.knowledge import Knowledge
from askgate.policy.pack import Clause, FactSpec
from askgate.policy.possibilities import Possibilities, Unknown
from askgate.policy.situation import FactValues

RulingKind = Literal["eligible", "ineligible", "referred", "open", "no_rule", "conflict"]


@dataclass(slots=True)
class RulesResult:
    """`rules` are those that may apply, and `unknowns` what could change the decision, in the order to ask."""

    kind: RulingKind
    possibilities: Possibilities
    rules: list[tuple[Clause, Rule]]
    unknowns: list[Unknown] = field(default_factory=list)


def apply_rules(
    clauses: Sequence[Clause],
    facts: Mapping[str, FactSpec],
    knowledge: Knowledge,
    work: Work,
    *,
    combines_all: bool = False,
) -> RulesResult:
    """Unsettles in `knowledge` the dates that are out of order and the facts to be cured. Raises TooTangled."""
    definitions = {clause.id: clause.defines for clause in clauses if clause.defines is not None}
    rules = [rule for clause in clauses for rule in clause.rules]
    for name in _dates_out_of_order(rules, FactValues(knowledge.values, definitions)):
        knowledge.unsettle(name, "out_of_order")

    def explore() -> Possibilities:
        situation = FactValues(dict(knowledge.values), definitions)
        return Possibilities(rules, situation, facts, work, combines_all=combines_all)

    possible = explore()
    curable = {name: value for name, value in knowledge.values.items() if facts[name].curable}
    if curable and possible.eligible != TRUE:
        lasting = {name: value for name, value in knowledge.values.items() if name not in curable}
        uncured = FactValues(lasting, definitions)
        if cures := Possibilities(rules, uncured, facts, work, curable, combines_all=combines_all).cures():
            for name in cures:
                knowledge.unsettle(name, "curable")
            possible = explore()

    live = [(clause, rule) for clause in clauses for rule in clause.rules if possible.build(rule.when) != FALSE]
    if possible.eligible == TRUE:
        return RulesResult("eligible", possible, live)
    if possible.ineligible == TRUE:
        refusing = [(clause, rule) for clause, rule in live if not rule.hands_off]
        return RulesResult("ineligible", possible, _broken(refusing, possible) if combines_all else refusing)
    if possible.referred == TRUE and possible.ineligible == FALSE:
        return RulesResult("referred", possible, _broken(live, possible))
    if combines_all:
        live = [(clause, rule) for clause, rule in live if possible.breaks(rule) != FALSE]
    if possible.eligible == possible.ineligible == FALSE:
        return RulesResult("conflict" if live else "no_rule", possible, live)
    choosers = set(possible.that_matter(*(possible.build(rule.when) for _, rule in live)))
    unknowns = possible.that_matter(possible.eligible, possible.ineligible)
    return RulesResult("open", possible, live, sorted(unknowns, key=lambda unknown: unknown not in choosers))


def _broken(rules: list[tuple[Clause, Rule]], possible: Possibilities) -> list[tuple[Clause, Rule]]:
    """Those that are surely broken, or else those of which one or another is."""
    cases = [(each, possible.breaks(each[1])) for each in rules]
    return [each for each, where in cases if where == TRUE] or [each for each, where in cases if where != FALSE]


def _dates_out_of_order(rules: Sequence[Rule], situation: FactValues) -> set[str]:
    """The dates from which a rule counts a negative number of days, unless other facts rule that rule out."""

    def counted_backwards(conditions: list[Condition]) -> set[str]:
        counts = (part for part in situation.reach(conditions, only_open=False) if isinstance(part, Days))
        return {days.start for days in counts if (situation.day_count(days) or 0) < 0}

    suspects = counted_backwards([part for rule in rules for part in (rule.when, rule.require)])
    if not suspects:
        return suspects
    others = {name: value for name, value in situation.values.items() if name not in suspects}
    without = FactValues(others, situation.definitions)
    live = [rule for rule in rules if without.truth(rule.when) is not False]
    return counted_backwards([part for rule in live for part in (rule.when, rule.require)])
