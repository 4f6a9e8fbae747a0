"""What was asked and answered in one conversation, and how it ended."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from askgate.gate import Usage


class Round(BaseModel, frozen=True):
    """The questions, by slot, and the user's reply: a form's entries, or words."""

    questions: dict[str, str]
    reply: dict[str, Any] | str
    corrections: int = 0
    """How many values the user put right on the card, unasked."""


@dataclass(slots=True)
class Ending:
    """`answered` maps each slot that the user answered to what it is about. `usage` is the reader's."""

    arguments: dict[str, Any]
    usage: list[Usage]
    ran: bool = False
    rounds: list[Round] = field(default_factory=list)
    answered: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
