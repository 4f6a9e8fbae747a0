"""The one program behind every form of `check`: evidence, then a reader for what is left, then the gate."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from time import perf_counter
from typing import TYPE_CHECKING, Any

import dspy

from askgate.errors import InputError
from askgate.evidence.consent import called_off
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling import fill
from askgate.evidence.support import examine
from askgate.evidence.tools import read_arguments, read_tool
from askgate.gate import Settings
from askgate.modules.case import Case, Meter
from askgate.modules.conclusion import conclude
from askgate.modules.reader import Reader, ReaderFailed

if TYPE_CHECKING:
    from askgate.modules.consultation import Consultation

_NEEDS_READER = 'An open request needs a reader. Use reader="local" or a language model, or pass a tool.'


class Pipeline(dspy.Module):  # type: ignore[misc]
    """Takes the arguments of `Gate.check` and predicts `verdict`. It keeps nothing from one call to the next."""

    def __init__(self, reader: Reader | None, settings: Settings, trusted_tools: Collection[str] = ()) -> None:
        super().__init__()
        self.reader = reader
        self.settings = settings
        self.trusted_tools = frozenset(trusted_tools)

    def forward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        started, meter = perf_counter(), Meter()
        case = self.read_by_code(messages, tool, arguments, **context)
        if consultation := self._consultation(case):
            try:
                for step in consultation.steps():
                    with consultation.reader.metered(meter):
                        consultation.case = step.accept(step.module(**step.inputs))
                case = consultation.case
            except Exception as error:
                case = _after_failure(case, error)
        return dspy.Prediction(verdict=conclude(case, self.settings, meter, started))

    async def aforward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        started, meter = perf_counter(), Meter()
        case = self.read_by_code(messages, tool, arguments, **context)
        if consultation := self._consultation(case):
            try:
                for step in consultation.steps():
                    with consultation.reader.metered(meter):
                        consultation.case = step.accept(await step.module.acall(**step.inputs))
                case = consultation.case
            except Exception as error:
                case = _after_failure(case, error)
        return dspy.Prediction(verdict=conclude(case, self.settings, meter, started))

    def read_by_code(
        self,
        messages: object,
        tool: object = None,
        arguments: object = None,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
    ) -> Case:
        """All that code finds by itself."""
        conversation = Conversation.open(messages, now=now, facts=facts, trusted_tools=self.trusted_tools)
        if tool is None:
            if arguments is not None:
                raise InputError("arguments were given without a tool. Pass the tool's schema or function too.")
            return Case(conversation, warnings=() if self.reader else (_NEEDS_READER,))
        described = read_tool(tool)
        call = fill(conversation, described) if arguments is None else read_arguments(arguments)
        findings = examine(conversation, described, call, for_reader=self.reader is not None)
        return Case(conversation, described, call, findings, arguments is None, called_off(conversation, described))

    _examine = read_by_code

    def _consultation(self, case: Case) -> "Consultation | None":
        if self.reader is None or case.refusal is not None:
            return None
        # Imported late: a gate without a reader never pays for loading DSPy's signatures.
        from askgate.modules.consultation import Consultation

        return Consultation(self.reader, case, self.settings)


def _after_failure(case: Case, error: Exception) -> Case:
    # A server's error message may repeat the prompt or the key, so only its kind is passed on.
    status = f", HTTP {code}" if isinstance(code := getattr(error, "status", None), int) else ""
    reason = error if isinstance(error, ReaderFailed) else f"failed ({type(error).__name__}{status})"
    return replace(case, warnings=(*case.warnings, f"The reader {reason}, so this verdict is from code alone."))
