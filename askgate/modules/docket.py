"""All that the gate's rules weigh of one check, so that it can be ruled on under any weights and thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from askgate.gate import Action, Objection, Settings, Slot
from askgate.gate.decision import overruled
from askgate.gate.rules import BUDGET, rule


class Ruled(NamedTuple):
    action: Action
    unresolved: list[str]
    slots: Sequence[Slot]


@dataclass(frozen=True, slots=True)
class Docket:
    slots: Sequence[Slot]
    irreversible: bool
    estimated: Sequence[Slot] | None = None  # the slots with a reader's estimates, if it gave any
    is_refused: bool = False
    objection: Objection | None = None
    budget: int = BUDGET

    def ruled(self, settings: Settings) -> Ruled:
        plain = self._rule(self.slots, settings)
        if self.estimated is None:
            return plain
        estimated = self._rule(self.estimated, settings)
        # Estimates come with no quote. They may order the questions and add to them, but never take one away.
        return plain if _is_laxer(estimated, plain) else estimated

    def weighed(self, settings: Settings) -> Sequence[Slot]:
        return self.slots if self.estimated is None else self.ruled(settings).slots

    def _rule(self, slots: Sequence[Slot], settings: Settings) -> Ruled:
        ruling = rule(slots, self.irreversible, settings, self.budget)
        action = "refuse" if self.is_refused else overruled(ruling.action, self.objection)
        return Ruled(action, [slot.path for slot in ruling.blocking], slots)


def _is_laxer(ruled: Ruled, other: Ruled) -> bool:
    hides_guess = ruled.action == "execute" != other.action
    return hides_guess or not set(other.unresolved) <= set(ruled.unresolved)
