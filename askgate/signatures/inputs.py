"""The records that both signatures take."""

from typing import Any

from pydantic import BaseModel


class Turn(BaseModel):
    """One message of the conversation."""

    role: str
    text: str
    tool: str | None = None


class CandidateBrief(BaseModel):
    """A value from the evidence that a slot could take."""

    value: Any
    label: str | None = None
    record: dict[str, Any] | None = None


class SlotBrief(BaseModel):
    """One slot that code could not settle alone."""

    path: str
    description: str
    required: bool = False
    value: Any = None
    json_schema: dict[str, Any] | None = None
    doubt: str | None = None
    objection: str | None = None  # the words that speak against the value
    candidates: list[CandidateBrief] | None = None
    needs_working: bool | None = None
