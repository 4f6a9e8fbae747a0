"""What the evidence says about one field of a call."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from askgate.inputs.fields import Field
from askgate.inputs.hints import Doubt, Source


@dataclass(slots=True, frozen=True)
class Candidate:
    """A grounded value that the field could take."""

    value: Any
    label: str | None = None  # what people call it, where it identifies a record
    record: Mapping[str, Any] | None = None  # that record's own fields


@dataclass(slots=True)
class Finding:
    """Support or doubt for one field, with the rule behind it."""

    field: Field
    value: Any = None
    source: Source | None = None  # none, with no doubt: an unset optional argument, or the agent's own work
    quote: str | None = None
    doubt: Doubt | None = None
    suggested: Any = None
    options: tuple[Any, ...] = ()  # the rival readings or records, when ambiguous
    composed: bool = False
    exact: bool = False  # an identifier, address, amount or date, which code can read in full
    contested: bool = False  # settled, but with a rival value nearby
    confidence: float | None = None  # the scorer's; None where the user's answer, a reader or the host decided
    rule: str | None = None  # the proof, or the scorer's strongest feature
    failed_proof: bool = False  # only the user can lift the doubt
    findable: bool = False  # the user has described the thing, so the agent can look its identifier up
    objection: str | None = None  # the words that speak against the value
    candidates: tuple[Candidate, ...] = ()  # the call's value and its rivals, likeliest first
    features: Mapping[str, float] | None = None  # what the scorer weighed
    accepted_at: int | None = None  # the message in which the user accepted its record, as the agent had shown it


@dataclass(slots=True, frozen=True)
class ActionFinding:
    """Whether the user asked for what the tool does."""

    doubt: Doubt | None = None
    confidence: float | None = None
    rule: str | None = None
    quote: str | None = None  # the request, or the words that put it in doubt
    features: Mapping[str, float] | None = None
