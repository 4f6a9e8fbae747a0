"""The records that both signatures take."""

from typing import Any

from pydantic import BaseModel


class Turn(BaseModel):
    """One message of the conversation."""

    role: str
    text: str
    tool: str | None = None


class SlotBrief(BaseModel):
    """One slot that code could not settle alone."""

    path: str
    description: str
    required: bool = False
    value: Any = None
    json_schema: dict[str, Any] | None = None
