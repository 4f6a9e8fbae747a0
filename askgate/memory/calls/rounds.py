"""Which earlier call a check carries on, and what is left of its budget for questions."""

from collections.abc import Iterable, Mapping

from askgate.gate import Verdict
from askgate.gate.rules import BUDGET
from askgate.memory.calls.ledger import Progress, Rounds


def carried_on(
    awaited: list[tuple[str, Progress]], proposed: str, values: Mapping[str, str] | None, spoken: int, *, is_named: bool
) -> str | None:
    """The id of the verdict that a new call of the same tool is another try at, rather than a sibling of."""

    def is_possible(earlier: Progress) -> bool:
        if earlier.spoken == spoken and not earlier.answers:
            return earlier.proposed == proposed and not is_named
        if earlier.proposed == proposed or values is None:
            return True
        # A call cleared wholly by a form has only those answers to tell it from its siblings.
        is_final = not earlier.settled and earlier.spoken == spoken and earlier.action in ("execute", "assume")
        is_changed = any(earlier.values.get(path, value) != value for path, value in values.items())
        return earlier.agrees_with(values) and not (is_final and is_changed)

    def likeness(earlier: Progress) -> tuple[bool, int]:
        return earlier.proposed == proposed, len(earlier.values.items() & (values or {}).items())

    possible = [(id, progress) for id, progress in awaited if is_possible(progress)]
    return max(possible, key=lambda each: likeness(each[1]))[0] if possible else None


def begin_round(earlier: Progress | None, siblings: Iterable[Progress], spoken: int, answered: int) -> Rounds:
    """The round that a question would belong to now. `siblings` are the turn's other calls."""
    # A host that runs cleared calls by itself never says so, but the user's next message shows that they moved on.
    if (
        earlier is None
        or earlier.action in ("refuse", "handoff")
        or (earlier.action != "ask" and earlier.spoken != spoken)
    ):
        budget = min((each.rounds.budget for each in siblings if each.action == "ask"), default=BUDGET)
        return Rounds(budget=budget, spoken=spoken, answered=answered)
    last = earlier.rounds
    if (last.spoken, last.answered) == (spoken, answered):
        return last
    return Rounds(budget=last.budget - last.cost, spoken=spoken, answered=answered)


def charged(rounds: Rounds, verdict: Verdict) -> Rounds:
    return rounds.model_copy(update={"cost": max(rounds.cost, verdict.round_cost)})
