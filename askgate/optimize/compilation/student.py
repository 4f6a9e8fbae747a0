"""The DSPy program that an optimiser sees: a whole check or judgement, with one predictor to improve."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import dspy

from askgate.api import Gate
from askgate.metrics.feedback import Reply
from askgate.modules.case import Meter
from askgate.modules.language_model import LanguageModelReader
from askgate.optimize.compilation.ledger import Ledger
from askgate.optimize.compilation.lessons import Lesson, Relay


@dataclass(frozen=True)
class Sitting:
    """Who answers, and with which prompts. It is no module, so optimisers neither see nor copy what is in it."""

    gate: Gate
    model: LanguageModelReader
    predictors: Mapping[str, dspy.Predict]
    ledger: Ledger
    job: str
    may_fail: bool = False

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def run(self, lesson: Lesson, **trying: dspy.Predict) -> dspy.Prediction:
        reader = _Examinee(self, {**self.predictors, **trying})
        return dspy.Prediction(**lesson.run(self.gate, reader), replies=reader.replies)


class Student(dspy.Module):  # type: ignore[misc]
    def __init__(self, sitting: Sitting, name: str) -> None:
        super().__init__()
        self.sitting = sitting
        setattr(self, name, sitting.predictors[name].deepcopy())

    def forward(self, lesson: Lesson) -> dspy.Prediction:
        return self.sitting.run(lesson, **dict(self.named_predictors()))


class _Examinee(Relay):
    """The reader of one run. It keeps its replies, and shows them to the optimiser although a gate traces nothing."""

    def __init__(self, sitting: Sitting, predictors: Mapping[str, dspy.Predict]) -> None:
        super().__init__(self._answer)
        self.sitting = sitting
        self.prompts = predictors
        self.replies: list[Reply] = []
        self.optimisers_trace = dspy.settings.trace

    @contextmanager
    def metered(self, meter: Meter) -> Iterator[None]:
        """The pipeline enters this once for each call, and raises in it whatever makes the answer unusable."""
        sitting, answered = self.sitting, len(self.replies)
        with sitting.model.metered(meter):
            try:
                yield
            except Exception as error:
                for reply in self.replies[answered:]:
                    if reply.answer is not None:
                        sitting.ledger.reject(sitting.job, error)
                    reply.answer = None
                raise

    def _answer(self, name: str, inputs: dict[str, Any]) -> dspy.Prediction:
        reply = Reply(name)
        self.replies.append(reply)
        try:
            with self.sitting.ledger.call(self.sitting.job, may_fail=self.sitting.may_fail):
                reply.answer = self.prompts[name](**inputs)
            return reply.answer
        finally:
            if self.optimisers_trace is not None:  # a failure too, so that GEPA reflects on it
                answer = dspy.Prediction() if reply.answer is None else reply.answer
                self.optimisers_trace.append((self.prompts[name], inputs, answer))
