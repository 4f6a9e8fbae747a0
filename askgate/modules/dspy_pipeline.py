"""The stages as a DSPy program. It is apart from them so that a check by code alone never loads DSPy."""

from copy import copy, deepcopy
from typing import Any, Self

import dspy

from askgate.modules.jobs import Steps, acomplete, complete
from askgate.modules.pipeline import Stages
from askgate.modules.request import Request, read_request
from askgate.modules.state import Meter
from askgate.modules.thread_context import NOTHING_RECALLED, ThreadContext


class Pipeline(Stages, dspy.Module):  # type: ignore[misc]
    """Takes the arguments of `Gate.check` and predicts `verdict`, with a language model's `replies` beside it.

    With `judge=True` it predicts `judgement`, as `Gate.judge` does. It has no store, so in place of a `thread` it takes
    `in_thread`: the request and the context that the thread gave.
    """

    def forward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        return complete(self._predicting(messages, tool, arguments, **context))

    async def aforward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        return await acomplete(self._predicting(messages, tool, arguments, **context))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Optimisers copy a program for each candidate. Only the reader can differ, so all else is shared."""
        twin = copy(self)
        twin.__dict__.pop("forward", None)  # DSPy's tracing leaves one here that is bound to the original
        twin.reader = deepcopy(self.reader, memo)
        return twin

    def _predicting(
        self, *call: Any, judge: bool = False, in_thread: tuple[Request, ThreadContext] | None = None, **context: Any
    ) -> Steps[dspy.Prediction]:
        request, recalled = in_thread or (read_request(*call, **context), NOTHING_RECALLED)
        if not in_thread:
            request.tool = request.tool and self.hints.applied(request.tool)
        meter = Meter()
        if judge:
            judgement = yield from self.judging(request, recalled, "retrieved", meter)
            return dspy.Prediction(judgement=judgement, replies=meter.replies)
        verdict, _ = yield from self.checking(request, recalled, meter)
        return dspy.Prediction(verdict=verdict, replies=meter.replies)
