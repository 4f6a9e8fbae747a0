"""A slot: one piece of information that an action needs, and how sure we are of it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pydantic import Field, StrictBool, model_validator

from askgate.errors import InputError, LimitExceeded
from askgate.gate.validation import HostInput, Share, empty_list
from askgate.inputs.constraints import same
from askgate.inputs.hints import Doubt, Kind, Source

RECORDS_PATH = "$records"  # what a policy needs the agent to fetch
ACTION_PATH = "$action"
MAX_SLOTS = 1_000
WRONG_VALUE = frozenset({"invalid", "superseded", "conflicting"})


class Slot(HostInput):
    """One piece of information that an action needs. Only `path` is required, and only None is "no value".

    Without a value, `doubt` defaults to "missing". Pass `doubt=None` for an optional slot that is simply unset.
    """

    path: str = Field(min_length=1)
    description: str = ""
    value: Any = None
    options: list[Any] = Field(default_factory=empty_list)
    source: Source | None = None
    quote: str | None = None
    doubt: Doubt | None = None
    suggested: Any = None
    kind: Kind = "intent"
    required: StrictBool = False
    severity: Share = 1.0
    clarity: Share = 1.0
    predictability: Share = 0.0
    default: Any = None
    trust: Share = 0.0
    open_ended: StrictBool = False
    question: str | None = None
    confidence: Share | None = None
    rule: str | None = None
    label: str | None = None
    secret: StrictBool = False

    @model_validator(mode="before")
    @classmethod
    def _derive_doubt_and_clarity(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        value, doubt, clarity = given.get("value"), given.get("doubt"), given.get("clarity")
        if doubt is None:
            if value is None and ("doubt" not in given or (given.get("required") and given.get("default") is None)):
                doubt = "missing"
            elif isinstance(value, float) and not math.isfinite(value):
                doubt = "invalid"
        if doubt is given.get("doubt") and (clarity is not None or (doubt is None and "clarity" not in given)):
            return given  # as most are, so they are not copied
        return {**given, "doubt": doubt, "clarity": float(doubt is None) if clarity is None else clarity}

    @property
    def settled(self) -> bool:
        """Whether nothing about this slot is in doubt."""
        return self.doubt is None and self.clarity == 1

    @property
    def default_stands_in(self) -> bool:
        """Whether the default applies: there is no other value, and the user has said nothing else."""
        if self.default is None or self.doubt in WRONG_VALUE or self.doubt == "ambiguous":
            return False
        if self.value is None and self.source == "user":
            return False
        return all(other is None or same(other, self.default) for other in (self.value, self.suggested))

    @property
    def effective_value(self) -> Any:
        """The value that the action would run with."""
        return self.default if self.value is None and self.default_stands_in else self.value


@dataclass(frozen=True, slots=True)
class SlotContext:
    """What a check knows of a doubted slot that bears on the wording alone, and never on the ruling."""

    labels: Sequence[tuple[Any, str]] = ()  # what people call its options and rivals
    objection: str | None = None  # the words that speak against its value
    is_ruled_out: bool = False  # by the user's no or the host's `sources`, so the value is not offered for a yes
    is_forbidden: bool = False  # the tool takes no such argument


NO_CONTEXT = SlotContext()


def read_slots(slots: Iterable[Slot | Mapping[str, Any]]) -> list[Slot]:
    """The slots of one action, validated."""
    if isinstance(slots, str | bytes | Mapping | Slot) or not isinstance(slots, Iterable):
        raise InputError(f"slots is a {type(slots).__name__}. Pass a list, such as [Slot(path='date')].")
    given = list(islice(slots, MAX_SLOTS + 1))
    if len(given) > MAX_SLOTS:
        raise LimitExceeded(f"There are more than {MAX_SLOTS:,} slots, which is the limit. Split the action.")
    by_path: dict[str, Slot] = {}
    for index, item in enumerate(given):
        slot = item if isinstance(item, Slot) else _read_slot(item, index)
        if slot.path in by_path:
            raise InputError(f"slots[{index}] repeats the path {slot.path!r}. Give each slot its own path.")
        by_path[slot.path] = slot
    return list(by_path.values())


def _read_slot(item: object, index: int) -> Slot:
    if not isinstance(item, Mapping):
        raise InputError(f"slots[{index}] is a {type(item).__name__}. Use a Slot, or a mapping with a 'path'.")
    try:
        return Slot(**{str(name): value for name, value in item.items()})
    except InputError as error:
        raise InputError(f"slots[{index}]: {error}") from None
