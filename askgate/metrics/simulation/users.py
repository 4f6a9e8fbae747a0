"""The simulated user, and the scripted one who fills in forms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from askgate.gate import Slot
from askgate.metrics.simulation.goals import Goal
from askgate.metrics.simulation.transcripts import Round


@dataclass(frozen=True, slots=True)
class Prompt:
    """One round as the user meets it. `card` has the other values, if this user reads them."""

    questions: Sequence[tuple[Slot, str]]
    card: Sequence[Slot]
    arguments: Mapping[str, Any]

    @property
    def texts(self) -> dict[str, str]:
        return {slot.path: text for slot, text in self.questions}


class User(Protocol):
    def __call__(self, goal: Goal, prompt: Prompt) -> Round: ...


def scripted_user(goal: Goal, prompt: Prompt) -> Round:
    """Gives the value that is asked for, which confirms a right guess, and leaves blank what they do not know."""
    form: dict[str, Any] = {}
    for slot, text in prompt.questions:
        form |= goal.answer(slot, text, prompt.arguments)
    corrections = {
        name: value for name, value in goal.correct(prompt.card, prompt.arguments).items() if name not in form
    }
    return Round(questions=prompt.texts, reply=form | corrections, corrections=len(corrections))
