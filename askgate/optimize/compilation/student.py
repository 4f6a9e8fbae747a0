"""The DSPy program that an optimiser sees: a whole check or judgement, with one predictor to improve."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import dspy

from askgate.api import Gate
from askgate.metrics.feedback import Reply
from askgate.modules.readers.language_model import LanguageModelReader
from askgate.modules.state import Meter
from askgate.optimize.compilation.examples import Relay, TrainExample
from askgate.optimize.compilation.ledger import CallBudget


@dataclass(frozen=True)
class RunContext:
    """Who answers, and with which prompts. It is no module, so optimisers neither see nor copy what is in it."""

    gate: Gate
    model: LanguageModelReader
    predictors: Mapping[str, dspy.Predict]
    ledger: CallBudget
    job: str
    may_fail: bool = False

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def run(self, train_example: TrainExample, **trying: dspy.Predict) -> dspy.Prediction:
        reader = _RecordingReader(self, {**self.predictors, **trying})
        return dspy.Prediction(**train_example.run(self.gate, reader), replies=reader.replies)


class Student(dspy.Module):  # type: ignore[misc]
    def __init__(self, run_context: RunContext, name: str) -> None:
        super().__init__()
        self.run_context = run_context
        setattr(self, name, run_context.predictors[name].deepcopy())

    def forward(self, train_example: TrainExample) -> dspy.Prediction:
        return self.run_context.run(train_example, **dict(self.named_predictors()))


class _RecordingReader(Relay):
    """The reader of one run. It keeps its replies, and shows them to the optimiser although a gate traces nothing."""

    def __init__(self, run_context: RunContext, predictors: Mapping[str, dspy.Predict]) -> None:
        super().__init__(self._answer)
        self.run_context = run_context
        self.prompts = predictors
        self.replies: list[Reply] = []
        self.optimisers_trace = dspy.settings.trace

    @contextmanager
    def metered(self, meter: Meter) -> Iterator[None]:
        """The pipeline enters this once for each call, and raises in it whatever makes the answer unusable."""
        run_context, answered = self.run_context, len(self.replies)
        with run_context.model.metered(meter, may_retry=False):  # the cap is on every request
            try:
                yield
            except Exception as error:
                for reply in self.replies[answered:]:
                    if reply.answer is not None:
                        run_context.ledger.reject(run_context.job, error)
                    reply.answer = None
                raise

    def _answer(self, name: str, inputs: dict[str, Any]) -> dspy.Prediction:
        reply = Reply(name)
        self.replies.append(reply)
        try:
            with self.run_context.ledger.call(self.run_context.job, may_fail=self.run_context.may_fail):
                reply.answer = self.prompts[name](**inputs)
            return reply.answer
        finally:
            if self.optimisers_trace is not None:  # a failure too, so that GEPA reflects on it
                answer = dspy.Prediction() if reply.answer is None else reply.answer
                self.optimisers_trace.append((self.prompts[name], inputs, answer))
