"""DSPy's three optimisers, each set up so that it makes no more calls than its course allows."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import dspy
from dspy.teleprompt.gepa.instruction_proposal import InstructionProposer

from askgate.metrics.feedback import verified
from askgate.modules.dspy_pipeline import Pipeline
from askgate.modules.reader import ReaderFailed
from askgate.modules.readers.adapter import Fields
from askgate.modules.readers.language_model import LanguageModelReader
from askgate.modules.state import Meter
from askgate.optimize.compilation.budgeted import BudgetedReader, CountedAdapter, predictors_of, with_reader
from askgate.optimize.compilation.examples import TrainExample
from askgate.optimize.compilation.ledger import CallBudget
from askgate.optimize.compilation.planning import MINIBATCH, TrainingPlan

_LEARNING, _METRIC = "model in training", "metric in training"
_TEACHING, _WRITING = "model that writes the demos", "model that writes the instructions"
_MOST_DEMOS = 4
# Without a threshold, any score above 0 would make a demo. A task holds no model's answer to serve as a labelled one.
_DEMOS = {"metric_threshold": 1.0, "max_bootstrapped_demos": _MOST_DEMOS, "max_labeled_demos": 0}


@dataclass(frozen=True)
class Training:
    """Improves the pipeline's predictor `reader.NAME`."""

    name: str
    training_plan: TrainingPlan
    pipeline: Pipeline
    reader: LanguageModelReader
    teacher: LanguageModelReader
    ledger: CallBudget
    seed: int

    def run(self) -> dspy.Predict:
        optimisers = {"bootstrap": self._bootstrap, "mipro": self._mipro, "gepa": self._gepa}
        # A model that cannot answer at all may learn to from a teacher.
        student = self._program(self.reader, _LEARNING, may_fail=self.teacher is not self.reader)
        with _quietly():
            compiled = optimisers[self.training_plan.optimizer](student, _examples(self.training_plan.train))
        self.ledger.require(_TEACHING, _LEARNING, _METRIC)
        return getattr(compiled.reader, self.name)

    def _bootstrap(self, student: Pipeline, trainset: list[dspy.Example]) -> Any:
        optimiser = dspy.BootstrapFewShot(metric=self._metric, **_DEMOS)
        compiled = optimiser.compile(student, teacher=self._program(self.teacher, _TEACHING), trainset=trainset)
        return compiled if getattr(compiled.reader, self.name).demos else student

    def _mipro(self, student: Pipeline, trainset: list[dspy.Example]) -> Any:
        optimiser = dspy.MIPROv2(
            metric=self._metric,
            prompt_model=self.teacher.model,
            task_model=self.reader.model,
            auto=None,
            num_candidates=self.training_plan.candidates,
            num_threads=1,
            seed=self.seed,
            track_stats=False,
            **_DEMOS,
        )
        with dspy.context(
            adapter=_Proposing(Meter(), BudgetedReader(self.teacher, self.ledger, _WRITING, may_fail=True))
        ):
            return optimiser.compile(
                student,
                teacher=self._program(self.teacher, _TEACHING),
                trainset=trainset,
                valset=_examples(self.training_plan.validation),
                num_trials=self.training_plan.rounds,
                minibatch=False,
                # They would pay to describe this package's plumbing. The proposer sees the demos instead.
                program_aware_proposer=False,
                data_aware_proposer=False,
            )

    def _gepa(self, student: Pipeline, trainset: list[dspy.Example]) -> Any:
        ledger = self.ledger
        last_start = ledger.calls + self.training_plan.calls - self.training_plan.round_calls

        def is_done(state: Any) -> bool:
            """GEPA looks at its own budget only between rounds, and would overrun it."""
            return ledger.calls > last_start or max(state.program_full_scores_val_set) >= 1

        optimiser = dspy.GEPA(
            metric=self._metric,
            max_metric_calls=self.training_plan.calls,
            reflection_minibatch_size=min(MINIBATCH, len(trainset)),
            reflection_lm=self.teacher.model,
            instruction_proposer=InstructionProposer(
                adapter=_Writing(Meter(), BudgetedReader(self.teacher, ledger, _WRITING))
            ),
            use_merge=False,
            num_threads=1,
            seed=self.seed,
            gepa_kwargs={"stop_callbacks": is_done},
        )
        compiled = optimiser.compile(student, trainset=trainset, valset=_examples(self.training_plan.validation))
        ledger.require(_WRITING)
        return compiled

    def _program(self, answering: LanguageModelReader, job: str, *, may_fail: bool = False) -> Pipeline:
        """The pipeline with its prompts so far, and this reader's model."""
        reader = BudgetedReader(answering, self.ledger, job, may_fail=may_fail)
        reader.trained = self.name
        return deepcopy(with_reader(self.pipeline, reader, **predictors_of(self.pipeline.reader)))

    def _metric(
        self, gold: Any, pred: Any, trace: Any = None, pred_name: str | None = None, pred_trace: Any = None
    ) -> Any:
        with suppress(Exception), self.ledger.attempt(_METRIC):  # the ledger reports it
            if trace is not None and all(reply.name != self.name for reply in pred.replies):
                return 0.0  # an earlier signature settled it, so it would take a demo's place and leave none
            return verified(gold, pred, trace, pred_name, pred_trace)
        return 0.0


def _examples(train_examples: list[TrainExample]) -> list[dspy.Example]:
    return [each.example for each in train_examples]


class _Writing(CountedAdapter):
    """Asks for an instruction: one counted call, in which users' text is data."""

    def usable(self, answers: list[Fields]) -> list[Fields]:
        if not all(text.strip() for text in answers[0].values()):
            raise ReaderFailed("wrote an empty instruction")
        return answers


class _Proposing(_Writing):
    """MIPROv2 would give up at one failed proposal, although its demos are still worth trying."""

    def __call__(self, lm: Any, lm_kwargs: Fields, signature: Any, demos: list[Fields], inputs: Fields) -> Any:
        try:
            return super().__call__(lm, lm_kwargs, signature, demos, inputs)
        except Exception:
            return [{"proposed_instruction": inputs["basic_instruction"]}]


@contextmanager
def _quietly() -> Iterator[None]:
    """The optimisers print bars and users' text, and have no switch for it."""
    import optuna

    verbosity = optuna.logging.get_verbosity()  # which MIPROv2 changes
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        optuna.logging.set_verbosity(verbosity)
