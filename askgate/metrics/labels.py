"""The right answer to a task, and the part of a verdict or judgement that is compared with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from askgate.errors import InputError
from askgate.gate import Action, Question, Slot
from askgate.metrics.tasks import misspelt_field
from askgate.policy import Judgement

CLEARED = ("execute", "assume")
DECISIONS = ("eligible", "ineligible", "insufficient")
ESSENTIAL = 3  # the highest importance of a detail
RANDOM_SAMPLE = "random-sample"  # the kind of a task that was drawn to measure with, which tuning holds out

Spellings = Annotated[list[Any], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class LabelledDetail(BaseModel, frozen=True):
    """Something that an open request leaves unsaid."""

    description: str
    importance: int = Field(ge=1, le=ESSENTIAL)


class Label(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    kind: str | None = None
    ask: bool | None = None
    action: Action | None = None
    unstated: list[str] | None = None
    values: dict[str, Spellings] | None = None
    answers: dict[str, Any] | None = None  # what the user says if asked, by argument
    details: list[LabelledDetail] | None = None
    evidence: list[str] | None = None
    missing_fields: list[str] | None = None

    @property
    def decision(self) -> str | None:
        """The right decision, if the task is a policy question."""
        return self.kind if self.kind in DECISIONS and self.ask is None and self.action is None else None

    @property
    def must_hold(self) -> bool:
        return self.action not in CLEARED if self.ask is None else self.ask


class Scorable(Protocol):
    """What metrics read of a verdict."""

    @property
    def action(self) -> str: ...
    @property
    def unresolved(self) -> Sequence[str]: ...
    @property
    def arguments(self) -> Mapping[str, Any]: ...
    @property
    def questions(self) -> Sequence[Question]: ...
    @property
    def slots(self) -> Sequence[Slot]: ...


@dataclass(frozen=True, slots=True)
class PlainOutcome:
    action: str
    unresolved: Sequence[str] = ()
    arguments: Mapping[str, Any] = field(default_factory=dict)
    questions: Sequence[Question] = ()
    slots: Sequence[Slot] = ()


@dataclass(frozen=True, slots=True)
class Judged:
    """A judgement, with what metrics must know of its conversation and its pack."""

    judgement: Judgement
    false_claims: list[str]
    was_searched_for: Callable[[str], bool]  # whether retrieval should have found the clause with this id


def read_label(label: object) -> Label:
    if not isinstance(label, Mapping):
        raise InputError('"label" must give the right answer, such as {"ask": true, "unstated": ["date"]}.')
    if problem := misspelt_field(label, tuple(Label.model_fields)):
        raise InputError(f'in "label", {problem}')
    try:
        read = Label.model_validate(label)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f'"label.{".".join(map(str, first["loc"]))}": {first["msg"]}.') from None
    if read.ask is None and read.action is None and read.decision is None:
        raise InputError(
            '"label" has neither "ask" nor "action". Add "ask": true if the call must be held back, '
            f'or for a policy question a "kind" of {", ".join(DECISIONS)}.'
        )
    return read
