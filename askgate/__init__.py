"""askgate stops AI agents from guessing: it checks each tool call against what the user really said."""

from askgate.api import Gate
from askgate.errors import AskgateError, InputError, LimitExceeded
from askgate.evidence.hints import hints
from askgate.gate import Card, Question, Settings, Slot, Usage, Verdict, decide
from askgate.metrics import Evaluation, evaluate

__all__ = [
    "AskgateError",
    "Card",
    "Evaluation",
    "Gate",
    "InputError",
    "LimitExceeded",
    "Question",
    "Settings",
    "Slot",
    "Usage",
    "Verdict",
    "decide",
    "evaluate",
    "hints",
]
