"""What the gate answers: a verdict, with its questions, its card and the policy's judgement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from askgate.gate.secret_slots import masked_call, masked_slot, secrets_in_slots
from askgate.gate.slots import Slot
from askgate.gate.validation import empty_list
from askgate.inputs.hints import Mode
from askgate.languages import DEFAULT_LANGUAGE, load

Action = Literal["execute", "assume", "ask", "refuse", "handoff"]
Decision = Literal["eligible", "ineligible", "insufficient"]
FactSource = Literal["fact", "tool", "user", "default", "argument"]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Question(_Record):
    """One question for the user. `gain` approximates the uncertainty that its answer removes."""

    slot: str
    text: str
    options: list[Any]
    why: str
    gain: float
    labels: list[str] = Field(default_factory=empty_list)
    """What people call each of `options`, in the same order."""

    def __str__(self) -> str:
        return self.text


class CardLine(_Record):
    """One slot on a card. `text` is fit to show; `value` and `quote` are the raw data behind it."""

    slot: str
    text: str
    value: Any = None
    source: str | None = None
    quote: str | None = None

    def __str__(self) -> str:
        return self.text


class Card(_Record):
    """What was read, what was guessed, what happens next and what is still open."""

    read: list[CardLine]
    guessed: list[CardLine]
    plan: str
    unsure: list[CardLine]
    language: str = DEFAULT_LANGUAGE

    def __str__(self) -> str:
        headings = load("wording")[self.language]["headings"]
        lines = [self.plan]
        for name, section in (("read", self.read), ("guessed", self.guessed), ("unsure", self.unsure)):
            if section:
                lines += [headings[name], *(f"  - {line}" for line in section)]
        return "\n".join(lines)


class Handoff(_Record):
    """What a person needs in order to take over. `checks` says who must check what."""

    goal: str
    reason: str
    known: list[CardLine]
    open: list[CardLine]
    checks: list[str]


@dataclass(frozen=True, slots=True)
class Objection:
    """Why a policy does not let a call run. `known` are its facts, and `clauses` the ids that it cites."""

    action: Literal["ask", "refuse", "handoff"]
    reason: str
    known: Sequence[Slot] = ()
    clauses: Sequence[str] = ()
    to_user: str = ""  # in place of `reason`
    to_agent: Mapping[str, Any] = field(default_factory=dict)  # for the note
    to_fetch: Sequence[str] = ()


class Usage(_Record):
    """What a check cost. `cost` is in US dollars, and None where the model's price is unknown."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    lookups: int = 0
    seconds: float = 0.0


class KnownFact(_Record):
    """What one source says about a fact. "fact" is the host and "tool" a lookup; a `claim` is only someone's word."""

    name: str
    value: Any
    source: FactSource
    quote: str | None = None
    claim: bool = False


class Judgement(_Record):
    """Whether the rules allow a request. Eligible does not mean done."""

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
    clause_texts: list[str] = []
    """The words of the clauses whose rules are broken."""
    customer_text: str = ""
    """What to tell the user in place of `reason`, where one of those clauses says."""
    to_fetch: list[str] = []
    """The records that the agent must fetch before the call can be judged."""

    def __str__(self) -> str:
        return f"{self.customer_text or self.reason}\n{self.next_step}".strip()


class Verdict(_Record):
    """Whether a call may run, and if not, what to ask."""

    id: str
    action: Action
    unresolved: list[str]
    questions: list[Question]
    slots: list[Slot]
    arguments: dict[str, Any]
    uncertainty: float
    red_line: bool
    card: Card
    round_cost: int = 0
    """What asking `questions` takes from the request's budget."""
    judgement: Judgement | None = None
    """The policy's `Judgement`, for a tool that the pack names."""
    handoff: Handoff | None = None
    warnings: list[str]
    usage: Usage
    prompt: str = ""
    """The whole round as one message to the user. Where it shows the call, a plain yes confirms all of it."""
    note: str = ""
    """What to give the agent in place of the result of a call that is not cleared."""
    mode: Mode | None = None
    """What the host's hints say of this tool. Adapters run a "shadow" call whatever its `action` is."""

    @property
    def cleared(self) -> bool:
        """Whether the call may run."""
        return self.action in ("execute", "assume")

    def masked(self) -> Self:
        """A copy to print or log, in which `arguments` and the slots' values hold no secret. Never run that call."""
        secrets = secrets_in_slots(self.slots)
        slots = [masked_slot(slot, secrets) for slot in self.slots]
        return self.model_copy(update={"slots": slots, "arguments": masked_call(self.arguments, self.slots, secrets)})
