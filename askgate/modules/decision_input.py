"""All that the gate's rules weigh of one check, so that it can be ruled on under any weights and thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from askgate.gate import ACTION_PATH, Action, Objection, Settings, Slot
from askgate.gate.decision import overruled
from askgate.gate.rules import BUDGET, QUESTIONS_PER_ROUND, rule, worth_asking


class Ruled(NamedTuple):
    action: Action
    unresolved: list[str]
    slots: Sequence[Slot]


@dataclass(frozen=True, slots=True)
class DecisionInput:
    slots: Sequence[Slot]
    irreversible: bool
    estimated: Sequence[Slot] | None = None  # the slots with a reader's estimates, if it gave any
    is_refused: bool = False
    objection: Objection | None = None
    budget: int = BUDGET
    rechecks: Sequence[Slot] = ()  # settled slots as they would be in doubt, most shaky first

    def ruled(self, settings: Settings) -> Ruled:
        ruled = self._strictest(settings)
        # Only the first round, so that two are left. A request for consent shows every value already.
        if ruled.action != "ask" or self.budget < BUDGET or ACTION_PATH in ruled.unresolved:
            return ruled
        worthwhile = [slot for slot in self.rechecks if worth_asking(slot, settings)]
        added = {slot.path: slot for slot in worthwhile[: max(0, QUESTIONS_PER_ROUND - len(ruled.unresolved))]}
        if not added:
            return ruled
        slots = {slot.path: slot for slot in ruled.slots} | added
        fuller = self._rule(list(slots.values()), settings)
        return fuller if set(fuller.unresolved) == {*ruled.unresolved, *added} else ruled

    def weighed(self, settings: Settings) -> Sequence[Slot]:
        return self.ruled(settings).slots if self.estimated is not None or self.rechecks else self.slots

    def _strictest(self, settings: Settings) -> Ruled:
        plain = self._rule(self.slots, settings)
        if self.estimated is None:
            return plain
        estimated = self._rule(self.estimated, settings)
        # Estimates come with no quote. They may order the questions and add to them, but never take one away.
        return plain if _is_laxer(estimated, plain) else estimated

    def _rule(self, slots: Sequence[Slot], settings: Settings) -> Ruled:
        ruling = rule(slots, self.irreversible, settings, self.budget)
        action = "refuse" if self.is_refused else overruled(ruling.action, self.objection)
        return Ruled(action, [slot.path for slot in ruling.blocking], slots)


def _is_laxer(ruled: Ruled, other: Ruled) -> bool:
    hides_guess = ruled.action == "execute" != other.action
    return hides_guess or not set(other.unresolved) <= set(ruled.unresolved)
