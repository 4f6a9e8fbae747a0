"""What a compilation says before it starts, and when it is done."""

import json
from collections.abc import Sequence
from math import ceil, comb, floor
from os import PathLike
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from askgate.errors import InputError
from askgate.metrics.feedback import Grade
from askgate.metrics.rates import Mean, Rate, wilson
from askgate.metrics.tasks import BadTask
from askgate.modules.programs import Program, SignatureName

Optimizer = Literal["bootstrap", "mipro", "gepa"]
DEFAULT_MAX_CALLS = 500
DEFAULT_HOLDOUT = 0.3
_CHANCE = 0.05


class Plan(BaseModel, frozen=True):
    """The tasks that will be used, and the most model calls that they can take."""

    optimizer: Optimizer
    signatures: list[SignatureName]
    train: int
    held_out: int
    not_reached: int  # tasks that never come to the chosen signatures
    unused: int  # tasks that the cap or the optimiser has no room for
    training_calls: int
    scoring_calls: int
    calls: int
    max_calls: int

    def __str__(self) -> str:
        return (
            f"At most {self.calls} model calls, under a cap of {self.max_calls}: {self.training_calls} to compile "
            f"{', '.join(self.signatures)} with {self.optimizer}, and {self.scoring_calls} to score before and after.\n"
            f"Tasks: {self.train} to train on, {self.held_out} held out, {self.unused} unused, "
            f"{self.not_reached} that do not reach these signatures."
        )


class HeldOutScores(BaseModel, frozen=True):
    score: Mean  # the metric that was optimised
    correct: Rate  # tasks with the labelled outcome
    verified: Rate  # tasks on which the model answered and code threw nothing out

    @classmethod
    def of(cls, grades: Sequence[Grade]) -> Self:
        def rate(hits: int) -> Rate:
            share = wilson(hits, len(grades))
            assert share is not None
            return share

        total = round(sum(grade.score for grade in grades), 9)
        # No score from 0 to 1 varies more than one that is always 0 or 1, so Wilson's interval is on the safe side.
        return cls(
            score=Mean(value=total / len(grades), low=rate(floor(total)).low, high=rate(ceil(total)).high),
            correct=rate(sum(grade.is_correct for grade in grades)),
            verified=rate(sum(grade.is_verified for grade in grades)),
        )


class Compilation(BaseModel, frozen=True):
    """A compiled program and how it scored. Pass it as `Gate(model, program=...)`, or `save` it."""

    program: Program  # the one that compiling started from, unless `better`
    plan: Plan
    calls_planned: int
    calls_made: int
    before: HeldOutScores
    after: HeldOutScores  # of what the optimiser found, kept or not
    better: bool  # a higher score held out, with no fewer correct tasks
    tasks_improved: int
    tasks_worsened: int
    warnings: list[str]
    errors: list[BadTask]

    @property
    def conclusion(self) -> str:
        if not self.better:
            return "The compiled program is not better on the held-out tasks. The prompts that you had are kept."
        moved = self.tasks_improved + self.tasks_worsened
        by_chance = 2 * sum(comb(moved, n) for n in range(self.tasks_worsened + 1)) / 2**moved  # the sign test
        return (
            f"The compiled program is better on the held-out tasks: {self.tasks_improved} improved and "
            f"{self.tasks_worsened} got worse{', which could be chance' if by_chance > _CHANCE else ''}."
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the program alone, as `Gate(program=path)` reads it."""
        text = json.dumps(self.program.model_dump(), ensure_ascii=False, indent=2)
        try:
            Path(path).write_text(text + "\n", encoding="utf-8")
        except OSError as error:
            raise InputError(f"{path}: cannot write the program ({error.strerror}). Check the path.") from None

    def __str__(self) -> str:
        rows = [f"{f'{self.plan.held_out} held out':<14}{'before':<22}after"]
        for name in HeldOutScores.model_fields:
            before, after = (_percent(getattr(scores, name)) for scores in (self.before, self.after))
            rows.append(f"{name:<14}{before:<22}{after}")
        demos = ", ".join(f"{name} {len(prompt.demos)}" for name, prompt in self.program.signatures.items())
        calls = f"Model calls: {self.calls_made} made, of at most {self.calls_planned} planned. Demos: {demos}."
        return "\n".join([*rows, "In percent, with 95% confidence intervals.", calls, *self.warnings, self.conclusion])


def _percent(share: Mean | Rate) -> str:
    return f"{100 * share.value:.0f} ({100 * share.low:.0f} to {100 * share.high:.0f})"
