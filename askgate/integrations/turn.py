"""The tool calls of one turn of an agent, and what becomes of each."""

import json
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from askgate.inputs.masking import unwrap
from askgate.inputs.messages import NOTE_MARK
from askgate.inputs.returned import to_text
from askgate.integrations.pause import Pause


@dataclass(frozen=True, slots=True)
class Call:
    """A call that the agent proposed. `tool` is anything that `Gate.check` takes, and `arguments` may be JSON text."""

    id: str
    tool: object
    arguments: Any


class Decision(BaseModel, frozen=True):
    """What to do with a call: run it, wait for the user, or give the agent `note` in place of a result.

    It is JSON data, so a framework can keep it across a pause.
    """

    call_id: str
    proposed: Any
    next: Literal["run", "wait", "tell"]
    verdict_id: str | None = None  # none for a shadowed or skipped call, which runs as proposed
    arguments: dict[str, Any] | None = None  # as a cleared call will run, with the user's answers
    note: str = ""
    assumptions: list[str] = []
    irreversible: bool = True  # of this call: a tool that runs programs may only read

    @classmethod
    def as_proposed(cls, call: Call) -> Self:
        """The decision for a call that is shadowed or skipped."""
        return cls(call_id=call.id, proposed=as_data(call.arguments), next="run")

    def is_for(self, arguments: Any) -> bool:
        """False if the call was edited since, and must be reviewed again."""
        return bool(as_data(arguments) == self.proposed)


class Review(BaseModel, frozen=True):
    """A decision for each call, by its id. While there is a `pause`, run none of them."""

    decisions: dict[str, Decision]
    pause: Pause | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the agent gets for a call. Its text is the result, then the note, which is never taken for evidence."""

    ran: bool
    result: Any = None
    note: str = ""

    def __str__(self) -> str:
        if not self.ran:
            return self.marked_note
        text = to_text(self.result)
        return f"{text}\n\n{self.marked_note}" if self.note else text

    @property
    def marked_note(self) -> str:
        return NOTE_MARK + self.note if self.note else ""


class ToolFailed(Exception):
    """The tool failed, and its framework made a result of that. The agent gets it, but the journal does not."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def as_data(arguments: Any) -> Any:
    try:
        return (
            json.loads(arguments.strip() or "{}")
            if isinstance(arguments, str)
            else to_jsonable_python(unwrap(arguments)[0], fallback=str)
        )
    except (ValueError, RecursionError):
        return str(arguments)
