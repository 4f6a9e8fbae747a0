"""Whether the tuned settings beat the starting ones, and the sentences that say so."""

from collections.abc import Iterator
from dataclasses import dataclass

from askgate.metrics.pages.tables import percent
from askgate.metrics.rates import Mean, Rate
from askgate.optimize.calibration.result import HeldOut

_FEW_HELD_OUT = 30


@dataclass(frozen=True)
class SettingsComparison:
    before: HeldOut
    after: HeldOut
    saving: Mean
    tasks: int
    min_caught: float | None
    trained_before: Rate | None  # caught on the training tasks
    trained_after: Rate | None

    @property
    def beaten(self) -> bool:
        if self.min_caught is None:
            return self.saving.value > 0
        (caught_before, passed_before), (caught_after, passed_after) = _hits(self.before), _hits(self.after)
        if self._falls_short(self.trained_before) or self._falls_short(self.before.caught):
            return (caught_after, passed_after) > (caught_before, passed_before)
        plainly_short = self.after.caught is not None and self.after.caught.high < self.min_caught
        return not plainly_short and (passed_after, caught_after) > (passed_before, caught_before)

    def sentences(self, unidentified: list[str]) -> Iterator[str]:
        where = f"on {self.tasks:,} held-out tasks"
        if self.beaten:
            yield f"The tuned settings beat the starting ones {where}."
        elif self.after.settings == self.before.settings:
            yield "The starting settings are kept: the search found none that do better on the training tasks."
        else:
            yield f"The starting settings are kept: the tuned ones did not beat them {where}."
        if self.min_caught is not None:
            yield from self._on_level()
        elif self.beaten:
            saving = self.saving
            chance = " That interval includes no saving, so it may be chance." if saving.low <= 0 else ""
            interval = f"95% interval {saving.low:.3f} to {saving.high:.3f}"
            yield f"They save {saving.value:.3f} in cost per task ({interval}).{chance}"
        if unidentified:
            yield f"These tasks cannot identify {', '.join(unidentified)}: left unchanged."
        if self.beaten and self.after.settings.high <= self.before.settings.low:
            yield "low must stay below high, so it made room whether or not any task turns on it."
        if self.tasks < _FEW_HELD_OUT:
            yield "So few held-out tasks show little. A few hundred tasks give a comparison to rely on."

    def _on_level(self) -> Iterator[str]:
        assert self.min_caught is not None
        level = f"The required {percent(self.min_caught)}% caught"
        if self.trained_after and self._falls_short(self.trained_after):
            most = percent(self.trained_after.value)
            yield f"{level} cannot be reached: the most that the search found on the training tasks is {most}%."
        if caught := (self.after if self.beaten else self.before).caught:
            verb = "is not met" if self._falls_short(caught) else "is met"
            interval = f"95% interval {percent(caught.low)} to {percent(caught.high)}"
            yield f"{level} {verb} on the held-out tasks, at {percent(caught.value)}% ({interval})."
        else:
            yield f"{level} could not be checked: no held-out task must be held back."

    def _falls_short(self, caught: Rate | None) -> bool:
        return caught is not None and caught.value < (self.min_caught or 0)


def _hits(side: HeldOut) -> tuple[int, int]:
    return side.caught.hits if side.caught else 0, side.passed.hits if side.passed else 0
