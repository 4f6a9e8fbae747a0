"""What the policy answers: a judgement, and the facts that it rests on."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from askgate.gate import Handoff, Usage

Decision = Literal["eligible", "ineligible", "insufficient"]
FactSource = Literal["fact", "tool", "user", "default", "argument"]


class KnownFact(BaseModel):
    """What one source says about a fact. "fact" is the host and "tool" a lookup; a `claim` is only someone's word."""

    model_config = ConfigDict(frozen=True)

    name: str
    value: Any
    source: FactSource
    quote: str | None = None
    claim: bool = False


class Judgement(BaseModel):
    """Whether the rules allow a request. Eligible does not mean done."""

    model_config = ConfigDict(frozen=True)

    decision: Decision
    reason: str
    evidence: list[str] = []
    missing_fields: list[str] = []
    next_step: str = ""
    facts: list[KnownFact] = []
    retrieved: list[str] = []
    warnings: list[str] = []
    needs_person: bool = False
    """Whether nothing that the user could supply would settle it."""
    usage: Usage = Usage()
    handoff: Handoff | None = None

    def __str__(self) -> str:
        return f"{self.reason}\n{self.next_step}".strip()
