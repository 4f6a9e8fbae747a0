"""Finds the conditions that carry a ruling, and so the clauses to cite."""

from collections.abc import Iterator
from dataclasses import dataclass

from askgate.policy.conditions import AnyOf, Comparison, Condition, Not, Reference
from askgate.policy.deciding import RulesResult
from askgate.policy.diagram import FALSE, TRUE

_MOST_EXPLAINED = 4


@dataclass(slots=True)
class RuleGrounds:
    """How one rule comes out: the settled comparisons that choose it, and those that decide its `require`."""

    clause: str
    is_certain: bool
    is_met: bool | None
    choosers: list[Comparison]
    tests: list[Comparison]


@dataclass(slots=True)
class Grounds:
    cited: set[str]
    workings: list[RuleGrounds]
    unexplained: int


def find_grounds(ruling: RulesResult) -> Grounds:
    """Every rule that may apply is cited. A definition is cited when the decision, or the doubt, turns on it."""
    search = _Search(ruling)
    # A decision holds wherever a rule applies, even if its `require` is open elsewhere.
    decided = {"eligible": True, "ineligible": False, "referred": False}.get(ruling.kind)
    outcomes = [search.truth(rule.require) if decided is None else decided for _, rule in ruling.rules]
    roots = [((rule.when, True), (rule.require, met)) for (_, rule), met in zip(ruling.rules, outcomes, strict=True)]
    carrying = search.follow(*(root for pair in roots for root in pair))
    cited = {clause.id for clause, _ in ruling.rules} | {
        part.clause for part in carrying if isinstance(part, Reference)
    }

    # The first of each outcome is always explained, so that both sides of a conflict are shown.
    firsts = [outcomes.index(outcome) for outcome in dict.fromkeys(outcomes)]
    workings = []
    for index in sorted(list(dict.fromkeys([*firsts, *range(len(outcomes))]))[:_MOST_EXPLAINED]):
        clause, rule = ruling.rules[index]
        choosers, tests = (search.settled_tests(root) for root in roots[index])
        is_certain = search.truth(rule.when) is True
        is_met = outcomes[index] if is_certain or tests or ruling.kind != "open" else None
        workings.append(RuleGrounds(clause.id, is_certain, is_met, choosers, tests))
    return Grounds(cited, workings, len(outcomes) - len(workings))


class _Search:
    def __init__(self, ruling: RulesResult) -> None:
        self.possible = ruling.possibilities
        self.is_open = ruling.kind == "open"
        self.unknowns = set(ruling.unknowns)
        self._doubtful: dict[int, bool] = {}

    def truth(self, condition: Condition) -> bool | None:
        diagram = self.possible.build(condition)
        return diagram == TRUE if diagram in (TRUE, FALSE) else None

    def settled_tests(self, root: tuple[Condition, bool | None]) -> list[Comparison]:
        tests = (part for part in self.follow(root) if isinstance(part, Comparison))
        return [test for test in tests if self.possible.situation.truth(test) is not None]

    def follow(self, *roots: tuple[Condition, bool | None]) -> Iterator[Condition]:
        """What gives each root its outcome. A part that points the other way carries nothing."""
        waiting, seen = list(roots), set()
        while waiting:
            condition, outcome = waiting.pop()
            if (id(condition), outcome) in seen or self.possible.situation.is_hidden(condition):
                continue
            seen.add((id(condition), outcome))
            if self.is_open and self.truth(condition) is None and not self.is_doubtful(condition):
                continue
            yield condition
            if isinstance(condition, Not):
                waiting.append((condition.part, None if outcome is None else not outcome))
            else:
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
