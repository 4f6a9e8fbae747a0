"""Which rules lie behind the calls that were wrongly held back or wrongly cleared."""

from collections import Counter
from collections.abc import Iterable

from pydantic import BaseModel

from askgate.gate import Verdict
from askgate.metrics.labels import Label
from askgate.metrics.scores import blocking_arguments, caught, top_level

NO_RULE = "(no rule)"


class RuleMistakes(BaseModel, frozen=True):
    """Numbers of tasks. One task may count under several rules."""

    wrongly_held: int
    wrongly_cleared: int


def mistakes_by_rule(results: Iterable[tuple[Label, Verdict]]) -> dict[str, RuleMistakes]:
    """The mistakes in these verdicts under the `rule` of the slot at fault, the commonest first."""
    held, cleared = Counter[str](), Counter[str]()
    for label, verdict in results:
        if not label.must_hold and not verdict.cleared:
            held.update(holding_rules(verdict))
        elif label.must_hold and not caught.count(label, verdict)[0]:
            cleared.update(_clearing(label, verdict))
    totals = held + cleared
    return {
        rule: RuleMistakes(wrongly_held=held[rule], wrongly_cleared=cleared[rule])
        for rule in sorted(totals, key=lambda rule: (-totals[rule], rule))
    }


def holding_rules(verdict: Verdict) -> set[str]:
    if verdict.judgement and verdict.judgement.decision != "eligible":
        return {"policy"}
    if verdict.action == "refuse":
        return {"stop"}
    return {slot.rule or NO_RULE for slot in verdict.slots if slot.path in verdict.unresolved} or {NO_RULE}


def _clearing(label: Label, verdict: Verdict) -> set[str]:
    """A label does not say which item of a list is wrong, so the one that came nearest to being held is taken."""
    unstated, rules = label.unstated or [], set()
    for name in set(unstated) - blocking_arguments(label, verdict):
        slots = [slot for slot in verdict.slots if top_level(slot.path, unstated) == name]
        weakest = min(slots, key=lambda slot: 1 if slot.confidence is None else slot.confidence, default=None)
        rules.add((weakest and weakest.rule) or NO_RULE)
    return rules or {NO_RULE}
