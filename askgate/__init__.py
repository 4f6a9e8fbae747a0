"""askgate stops AI agents from guessing: it checks each tool call against what the user really said."""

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
from askgate.gate import Card, Handoff, Question, Settings, Slot, Usage, Verdict, decide
from askgate.inputs.hints import hints
from askgate.metrics import Evaluation, evaluate
from askgate.metrics.simulation import Simulation, simulate
from askgate.modules.lookups.lookup import Lookup
from askgate.optimize.calibration import Calibration, calibrate
from askgate.optimize.compilation import Compilation, compile_program
from askgate.policy import Judgement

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
    "calibrate",
    "compile_program",
    "decide",
    "evaluate",
    "hints",
    "simulate",
]
