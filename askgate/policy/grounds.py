"""Finds the conditions that carry a ruling, and so the clauses to cite."""

from dataclasses import dataclass, field

from askgate.policy.conditions import AnyOf, Comparison, Condition, Not, Reference
from askgate.policy.deciding import Ruling
from askgate.policy.diagram import FALSE, TRUE


@dataclass(slots=True)
class Grounds:
    """What one rule contributes. `tests` are the settled comparisons that decide its `require`."""

    clause: str
    is_certain: bool
    is_met: bool | None
    choosers: list[Comparison] = field(default_factory=list)
    tests: list[Comparison] = field(default_factory=list)
    references: list[str] = field(default_factory=list)


def find_grounds(ruling: Ruling) -> list[Grounds]:
    """Every rule that may apply is cited. A definition is cited when the decision, or the doubt, turns on it."""
    search = _Search(ruling)
    found = []
    for clause, rule in ruling.rules:
        applies, is_met = search.truth(rule.when), search.truth(rule.require)
        if ruling.kind in ("eligible", "ineligible"):
            is_met = ruling.kind == "eligible"  # wherever the rule applies
        grounds = Grounds(clause.id, is_certain=applies is True, is_met=is_met)
        search.follow(rule.when, True, grounds.choosers, grounds.references)
        search.follow(rule.require, is_met, grounds.tests, grounds.references)
        found.append(grounds)
    return found


class _Search:
    def __init__(self, ruling: Ruling) -> None:
        self.possible = ruling.possibilities
        self.is_open = ruling.kind == "open"
        self.unknowns = set(ruling.unknowns)
        self._doubtful: dict[int, bool] = {}

    def truth(self, condition: Condition) -> bool | None:
        diagram = self.possible.build(condition)
        return diagram == TRUE if diagram in (TRUE, FALSE) else None

    def follow(self, root: Condition, outcome: bool | None, tests: list[Comparison], references: list[str]) -> None:
        """Collects what gives `root` its outcome. A part that points the other way carries nothing."""
        situation = self.possible.situation
        waiting, seen = [(root, outcome)], set()
        while waiting:
            condition, outcome = waiting.pop()
            self.possible.diagrams.work.spend(1)
            if (id(condition), outcome) in seen:
                continue
            seen.add((id(condition), outcome))
            if self.truth(condition) is None and self.is_open and not self.is_doubtful(condition):
                continue
            if isinstance(condition, Comparison):
                tests += [condition] if situation.truth(condition) is not None else []
            elif isinstance(condition, Not):
                waiting.append((condition.part, None if outcome is None else not outcome))
            elif not situation.is_hidden(condition):
                references += [condition.clause] if isinstance(condition, Reference) else []
                waiting += [(part, outcome) for part in reversed(self.carrying_parts(condition, outcome))]

    def carrying_parts(self, whole: Condition, outcome: bool | None) -> list[Condition]:
        situation = self.possible.situation
        parts = situation.parts(whole)
        # Under a settled condition, no diagram was built for the parts that stay open.
        truth = self.truth if situation.truth(whole) is None else situation.truth
        agreeing = [part for part in parts if truth(part) is outcome]
        # One true part settles an `any`, and one false part an `all`.
        if agreeing and outcome is isinstance(whole, AnyOf):
            return agreeing
        return [part for part in parts if truth(part) in (outcome, None)]

    def is_doubtful(self, condition: Condition) -> bool:
        """Whether `condition` is open because of something that could change the decision."""
        if id(condition) not in self._doubtful:
            self._doubtful[id(condition)] = self.truth(condition) is None and (
                not self.unknowns.isdisjoint(self.possible.unknowns_in(condition))
                or any(map(self.is_doubtful, self.possible.situation.parts(condition)))
            )
        return self._doubtful[id(condition)]
