"""Whether the tuned settings beat the starting ones, and the sentences that say so."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import ceil

from askgate.metrics.pages.tables import percent
from askgate.metrics.rates import Mean
from askgate.optimize.calibration.options import Options
from askgate.optimize.calibration.result import HeldOut, WrongCallBound

_FEW_HELD_OUT = 30
_FEW_PASSED = 0.5


@dataclass(frozen=True)
class SettingsComparison:
    before: HeldOut
    after: HeldOut
    saving: Mean
    tasks: int
    min_caught: float | None
    bound: WrongCallBound | None
    trained_before: float | None  # caught on the training tasks
    trained_after: float | None

    @property
    def beaten(self) -> bool:
        if self.bound is not None:
            return self.bound.met and self.after.settings != self.before.settings
        if self.min_caught is None:
            return self.after.cost.value < self.before.cost.value
        (caught_before, passed_before), (caught_after, passed_after) = _hits(self.before), _hits(self.after)
        held_out_before = self.before.caught.value if self.before.caught else None
        if self._falls_short(self.trained_before) or self._falls_short(held_out_before):
            return (caught_after, passed_after) > (caught_before, passed_before)
        plainly_short = self.after.caught is not None and self.after.caught.high < self.min_caught
        return not plainly_short and (passed_after, caught_after) > (passed_before, caught_before)

    def beats(self, other: "SettingsComparison") -> bool:
        """Whether these tuned settings would be taken over the other's."""
        return replace(self, before=other.after, trained_before=other.trained_after).beaten

    def sentences(self, reasons: Iterable[str], unidentified: list[str]) -> Iterator[str]:
        where = f"on {self.tasks:,} held-out tasks"
        if self.bound is not None:
            yield self._on_choice(self.bound)
        elif self.beaten:
            yield f"The tuned settings beat the starting ones {where}."
        elif self.after.settings == self.before.settings:
            yield "The starting settings are kept: the search found none that do better on the training tasks."
        else:
            yield f"The starting settings are kept: the tuned ones did not beat them {where}."
        yield from reasons
        if self.after.settings.scorer != self.before.settings.scorer:
            yield "They hold a scorer that was refitted on the training tasks, which did better than thresholds alone."
        if self.min_caught is not None:
            yield from self._on_level()
        elif self.beaten and self.bound is None:
            saving = self.saving
            chance = " That interval includes no saving, so it may be chance." if saving.low <= 0 else ""
            interval = f"95% interval {saving.low:.3f} to {saving.high:.3f}"
            yield f"They save {saving.value:.3f} in cost per task ({interval}).{chance}"
        if self.beaten and (passed := self.after.passed) and passed.value < _FEW_PASSED:
            yield (
                f"They pass only {percent(passed.value)}% of the tasks that should run. If wrong calls are rarer in "
                "use than in these tasks, lower the cost ratio to match, or allow more of them."
            )
        if unidentified:
            yield f"These tasks cannot identify {', '.join(unidentified)}: left unchanged."
        if self.beaten and self.after.settings.high <= self.before.settings.low:
            yield "low must stay below high, so it made room whether or not any task turns on it."
        if self.tasks < _FEW_HELD_OUT:
            yield "So few held-out tasks show little. A few hundred tasks give a comparison to rely on."

    def _on_choice(self, bound: WrongCallBound) -> str:
        if not bound.met:
            return "The starting settings are kept: no settings could be shown to meet the limit on wrong calls."
        which = "The tuned settings are" if self.beaten else "The starting settings are kept: they are"
        return f"{which} the quietest that were shown to meet the limit on wrong calls."

    def _on_level(self) -> Iterator[str]:
        assert self.min_caught is not None
        level = f"The required {percent(self.min_caught)}% caught"
        if self.trained_after is not None and self._falls_short(self.trained_after):
            most = percent(self.trained_after)
            yield f"{level} cannot be reached: the most that the search found on the training tasks is {most}%."
        if caught := (self.after if self.beaten else self.before).caught:
            verb = "is not met" if self._falls_short(caught.value) else "is met"
            interval = f"95% interval {percent(caught.low)} to {percent(caught.high)}"
            yield f"{level} {verb} on the held-out tasks, at {percent(caught.value)}% ({interval})."
        else:
            yield f"{level} could not be checked: no held-out task must be held back."

    def _falls_short(self, caught: float | None) -> bool:
        return caught is not None and caught < (self.min_caught or 0)


def on_bound(bound: WrongCallBound, options: Options) -> Iterator[str]:
    yield (
        f"{'They let' if bound.met else 'The strictest let'} {bound.missed:,} of {bound.total:,} held-out wrong calls "
        f"through: at most {percent(bound.at_most)}% with 95% confidence, where {100 * (options.max_wrong or 0):g}% "
        "is allowed."
    )
    if bound.labels_needed is None:
        yield "More labels would not help at that rate. Allow more, check those labels, add hints or try a reader."
    elif not bound.met:
        yield (
            f"At that rate it takes {bound.labels_needed:,} more held-out wrong calls to show it. Label about "
            f"{ceil(bound.labels_needed / options.holdout):,} more wrong calls, or hold out a larger share."
        )


def _hits(side: HeldOut) -> tuple[int, int]:
    return side.caught.hits if side.caught else 0, side.passed.hits if side.passed else 0
