"""Slots in, verdict and card out. Deciding uses no model, no I/O and no clock."""

from askgate.gate.decision import build_verdict, decide
from askgate.gate.settings import Settings
from askgate.gate.slots import ACTION_PATH, Slot
from askgate.gate.verdict import Action, Card, CardLine, Handoff, Objection, Question, Usage, Verdict
from askgate.inputs.hints import Doubt, Kind, Source

__all__ = [
    "ACTION_PATH",
    "Action",
    "Card",
    "CardLine",
    "Doubt",
    "Handoff",
    "Kind",
    "Objection",
    "Question",
    "Settings",
    "Slot",
    "Source",
    "Usage",
    "Verdict",
    "build_verdict",
    "decide",
]
