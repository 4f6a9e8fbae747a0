"""The stages as a DSPy program. It is apart from them so that a check by code alone never loads DSPy."""

from typing import Any

import dspy

from askgate.gate import Verdict
from askgate.modules.jobs import Steps, acomplete, complete
from askgate.modules.pipeline import Stages
from askgate.modules.request import read_request
from askgate.modules.state import CheckState, Meter
from askgate.modules.thread_context import NOTHING_RECALLED


class Pipeline(Stages, dspy.Module):  # type: ignore[misc]
    """Takes the arguments of `Gate.check` and predicts `verdict`."""

    def forward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        return dspy.Prediction(verdict=complete(self._alone(messages, tool, arguments, **context))[0])

    async def aforward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        return dspy.Prediction(verdict=(await acomplete(self._alone(messages, tool, arguments, **context)))[0])

    def _alone(self, *call: Any, **context: Any) -> Steps[tuple[Verdict, CheckState]]:
        return self.checking(read_request(*call, **context), NOTHING_RECALLED, Meter())
