"""What a calibration returns."""

import json
from os import PathLike
from pathlib import Path

from pydantic import BaseModel

from askgate.errors import InputError
from askgate.gate import Settings
from askgate.metrics.curves import Point
from askgate.metrics.rates import Mean, Rate
from askgate.metrics.report import Failure
from askgate.metrics.tasks import BadTask


class HeldOut(BaseModel, frozen=True):
    """Some settings, scored on the held-out tasks. A rate is None where no label gives it anything to count."""

    settings: Settings
    caught: Rate | None
    passed: Rate | None
    exact_action: Rate | None
    cost: Mean  # of mistakes per task, where a needless question costs 1


class WrongCallBound(BaseModel, frozen=True):
    """What the held-out tasks show of `max_wrong`, under the tuned settings."""

    met: bool
    missed: int
    total: int  # the held-out tasks that must be held back
    at_most: float  # the share missed, with 95% confidence
    labels_needed: int | None  # more such tasks, to show it. None where too many are missed for any number to


class CalibrationData(BaseModel, frozen=True):
    """The fields of a `Calibration`, which its page is made from."""

    settings: Settings
    beaten: bool
    before: HeldOut
    after: HeldOut  # the best that the search found, whether or not it was taken
    saving: Mean  # in cost per task, with the tasks paired
    unidentified: list[str]  # settings that no task turns on, which were left as they were
    conclusion: list[str]  # in sentences, the headline first
    cost_ratio: float
    min_caught: float | None
    seed: int
    trials: int
    train_tasks: int
    held_out_tasks: int
    curve: list[Point]  # on the held-out tasks, as are the failures
    failures: list[Failure]
    errors: list[BadTask]
    warnings: dict[str, int]  # each warning, and how many tasks got it
    refitted: bool = False  # whether `settings` hold a scorer that was fitted on the training tasks
    max_wrong: float | None = None
    bound: WrongCallBound | None = None

    def __str__(self) -> str:
        return "\n".join(self.conclusion)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `Settings.load`. Under "calibration" it tells how it was tuned, but quotes no task."""
        notes = self.model_dump(mode="json", exclude={"settings", "curve", "failures", "errors", "warnings"})
        text = json.dumps(self.settings.model_dump(mode="json") | {"calibration": notes}, indent=2)
        try:
            Path(path).write_text(text + "\n", encoding="utf-8", newline="\n")
        except OSError as error:
            raise InputError(f"{path}: cannot write the settings file ({error.strerror}). Check the path.") from None
