"""A gate's own pipeline, made ready for an optimiser: every model call counts against the cap."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy, deepcopy
from typing import Any, Self

import dspy

from askgate.modules.dspy_pipeline import Pipeline
from askgate.modules.readers.adapter import Fields, ReaderAdapter
from askgate.modules.readers.language_model import SIGNATURES, LanguageModelReader
from askgate.modules.state import Meter
from askgate.optimize.compilation.ledger import CallBudget


class CountedAdapter(ReaderAdapter):
    """It never retries, since the cap is on every request."""

    def __init__(self, meter: Meter, reader: "BudgetedReader") -> None:
        super().__init__(meter, reader.timeout, reader.takes_schema, retries=0, ollama=reader.ollama)
        self.reader = reader

    def __call__(self, lm: Any, lm_kwargs: Fields, signature: Any, demos: list[Fields], inputs: Fields) -> Any:
        with self.reader.ledger.call(self.reader.job, may_fail=self.reader.may_fail):
            return self.usable(super().__call__(lm, lm_kwargs, signature, demos, inputs))

    def usable(self, answers: list[Fields]) -> list[Fields]:
        return answers


class BudgetedReader(LanguageModelReader):
    """A copy of `reader` whose calls go into the ledger under `job`."""

    trained: str | None = None  # the one predictor that an optimiser may change

    def __init__(self, reader: LanguageModelReader, ledger: CallBudget, job: str, *, may_fail: bool = False) -> None:
        self.__dict__.update(vars(reader))
        self.ledger, self.job, self.may_fail = ledger, job, may_fail

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy(self)
        for name in SIGNATURES:
            setattr(twin, name, deepcopy(getattr(self, name), memo))
        return twin

    def named_parameters(self) -> list[tuple[str, dspy.Predict]]:
        return [(self.trained, getattr(self, self.trained))] if self.trained else []

    def adapter(self, meter: Meter) -> ReaderAdapter:
        return CountedAdapter(meter, self)

    @contextmanager
    def metered(self, meter: Meter) -> Iterator[None]:
        earlier = len(meter.replies)
        try:
            with super().metered(meter):
                yield
        except Exception as error:
            if any(reply.is_rejected for reply in meter.replies[earlier:]):
                self.ledger.reject(self.job, error)
            raise


def with_reader(pipeline: Pipeline, reader: LanguageModelReader, **predictors: dspy.Predict) -> Pipeline:
    """A copy of the pipeline that has a copy of this reader, with these predictors in place of its own."""
    twin = copy(pipeline)
    twin.reader = copy(reader)
    for name, predictor in predictors.items():
        setattr(twin.reader, name, predictor)
    return twin


def predictors_of(reader: object) -> dict[str, dspy.Predict]:
    return {name: getattr(reader, name) for name in SIGNATURES}
