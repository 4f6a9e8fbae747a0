"""Fits a compilation to its cap: which tasks are used, and how hard each optimiser tries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from askgate.errors import InputError
from askgate.optimize.compilation.examples import TrainExample
from askgate.optimize.compilation.report import Optimizer

MINIBATCH = 3  # tasks in one of GEPA's reflections
_REFLECTION_CALLS = 2  # GEPA tries a failed one again
_MOST_CANDIDATES, _MOST_ROUNDS, _MOST_FOR_DEMOS, _MOST_FOR_CHOOSING = 6, 18, 40, 35
_MOST_EFFORT = 80  # at which all of the above are reached


def calls_for(train_examples: Iterable[TrainExample]) -> int:
    return sum(train_example.most_calls for train_example in train_examples)


@dataclass(frozen=True)
class TrainingPlan:
    """The work on one signature."""

    optimizer: Optimizer
    train: list[TrainExample]
    validation: list[TrainExample]  # what MIPROv2 and GEPA choose between candidates by
    candidates: int  # MIPROv2's sets of demos, and its instructions
    rounds: int  # MIPROv2's trials, or GEPA's rounds at their dearest

    @property
    def round_calls(self) -> int:
        """Of GEPA: a minibatch before and after a reflection, and then the validation."""
        dearest = max(train_example.most_calls for train_example in self.train)
        return 2 * min(MINIBATCH, len(self.train)) * dearest + _REFLECTION_CALLS + calls_for(self.validation)

    @property
    def calls(self) -> int:
        train, validation = calls_for(self.train), calls_for(self.validation)
        if self.optimizer == "mipro":
            # The first set of demos is empty, and the program as it was is scored before the trials.
            return (self.candidates - 1) * train + self.candidates + (self.rounds + 1) * validation
        return train if self.optimizer == "bootstrap" else validation + self.rounds * self.round_calls


def fit(
    optimizer: Optimizer, train: Mapping[str, Sequence[TrainExample]], held_out: Sequence[TrainExample], cap: int
) -> tuple[dict[str, TrainingPlan], list[TrainExample]]:
    """The course for each signature, and the tasks to score. Scoring takes half of a tight cap."""

    def courses(effort: int) -> dict[str, TrainingPlan]:
        return {name: _course(optimizer, train_examples, effort) for name, train_examples in train.items()}

    def training(effort: int) -> int:
        return sum(training_plan.calls for training_plan in courses(effort).values())

    if cap < (least := training(1) + 2 * calls_for(held_out[:1])):
        raise InputError(
            f"A cap of {cap} model calls is too small: {optimizer} on {', '.join(train)} needs at least {least}, "
            "and many more to show anything. Raise max_calls (--max-calls), or choose fewer signatures."
        )
    for_scoring = min(2 * calls_for(held_out), max(cap // 2, 2 * calls_for(held_out[:1])), cap - training(1))
    effort = max(each for each in range(1, _MOST_EFFORT + 1) if training(each) <= cap - for_scoring)
    scored, left = [], cap - training(effort)
    for train_example in held_out:
        if (left := left - 2 * train_example.most_calls) < 0:
            break
        scored.append(train_example)
    return courses(effort), scored


def _course(optimizer: Optimizer, train_examples: Sequence[TrainExample], effort: int) -> TrainingPlan:
    if optimizer == "bootstrap":
        return TrainingPlan(optimizer, list(train_examples[:effort]), [], 0, 0)
    choosing = min(effort, _MOST_FOR_CHOOSING, len(train_examples) // 2)
    rest = train_examples[choosing:]
    # With one task, it has to serve for both.
    validation = list(train_examples[:choosing] or train_examples)
    if optimizer == "gepa":
        return TrainingPlan(optimizer, list(rest[: 3 * effort]), validation, 0, min(1 + effort // 2, _MOST_ROUNDS))
    candidates, trials = min(2 + effort // 4, _MOST_CANDIDATES), min(2 + effort // 2, _MOST_ROUNDS)
    return TrainingPlan(optimizer, list(rest[: min(effort, _MOST_FOR_DEMOS)]), validation, candidates, trials)
