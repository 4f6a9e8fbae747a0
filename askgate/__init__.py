"""askgate stops AI agents from guessing: it checks each tool call against what the user really said."""

from importlib import import_module
from typing import TYPE_CHECKING

from askgate.api import Gate
from askgate.errors import (
    AskgateError,
    InputError,
    LimitExceeded,
    NotCleared,
    OutcomeUnknown,
    StoreError,
    UnknownVerdict,
)
from askgate.evidence.recognizers.added import add_recognizer
from askgate.gate import Card, Handoff, Question, Settings, Slot, Usage, Verdict, decide
from askgate.gate.verdict import Judgement
from askgate.inputs.hints import hints
from askgate.modules.lookups.lookup import Lookup

if TYPE_CHECKING:
    from askgate.metrics import Evaluation, evaluate
    from askgate.metrics.simulation import Simulation, simulate
    from askgate.optimize.calibration import Calibration, calibrate
    from askgate.optimize.compilation import Compilation, compile_program

__all__ = [
    "AskgateError",
    "Calibration",
    "Card",
    "Compilation",
    "Evaluation",
    "Gate",
    "Handoff",
    "InputError",
    "Judgement",
    "LimitExceeded",
    "Lookup",
    "NotCleared",
    "OutcomeUnknown",
    "Question",
    "Settings",
    "Simulation",
    "Slot",
    "StoreError",
    "UnknownVerdict",
    "Usage",
    "Verdict",
    "add_recognizer",
    "calibrate",
    "compile_program",
    "decide",
    "evaluate",
    "hints",
    "simulate",
]

# Tools for measuring and tuning, which a program that only checks calls should not wait for.
_LOADED_ON_USE = {
    "Evaluation": "askgate.metrics",
    "evaluate": "askgate.metrics",
    "Simulation": "askgate.metrics.simulation",
    "simulate": "askgate.metrics.simulation",
    "Calibration": "askgate.optimize.calibration",
    "calibrate": "askgate.optimize.calibration",
    "Compilation": "askgate.optimize.compilation",
    "compile_program": "askgate.optimize.compilation",
}

if not TYPE_CHECKING:  # type checkers go on reporting unknown names

    def __getattr__(name):
        if name in ("metrics", "optimize"):
            return import_module(f"askgate.{name}")
        if name not in _LOADED_ON_USE:
            raise AttributeError(f"module 'askgate' has no attribute {name!r}")
        return getattr(import_module(_LOADED_ON_USE[name]), name)

    def __dir__():
        return sorted({*globals(), *__all__})
