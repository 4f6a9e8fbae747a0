"""What a thread adds to a check, besides its messages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from askgate.gate import Slot
from askgate.gate.rules import BUDGET
from askgate.inputs.fields import Keys
from askgate.inputs.messages import Message, ToolCall
from askgate.modules.call_identity import CallIdentity
from askgate.modules.near_repeats import RecentRun


class Answer(BaseModel, frozen=True):
    """What the user made of one of the gate's questions. A "reply" only says which question a message follows."""

    path: str
    kind: Literal["value", "rejected", "delegated", "consent", "stop", "reply"] = "value"
    value: Any = None  # of a consent: the arguments that were shown
    quote: str = ""
    question: str = ""
    keys: Keys = ()  # where the value goes in the call; none for a policy's fact or an open request's detail
    secret: bool = False

    def covers(self, keys: Keys) -> bool:
        return bool(self.keys) and keys[: len(self.keys)] == self.keys


@dataclass(frozen=True, slots=True)
class Given:
    answer: Answer
    after: int  # the index of the first message that came later


@dataclass(frozen=True, slots=True)
class PastRun:
    call: CallIdentity
    after: int  # the index, in `ThreadContext.said`, of the first message that came later


@dataclass(frozen=True, slots=True)
class Consent:
    """The user's yes to a call as it was shown, which they have not taken back."""

    answer: Answer
    runs: int  # how often the same call had run by then


# "ran" includes an unknown outcome. "cleared" is in this turn; "lapsed" was cleared once, and the host may have run it.
Standing = Literal["ran", "cleared", "lapsed", "held"]


@dataclass(frozen=True, slots=True)
class CheckedCall:
    """A call in the thread's journal. `arguments` are as it would run."""

    id: str | None
    tool: str
    proposed: Mapping[str, Any] | None
    arguments: dict[str, Any]
    standing: Standing

    @property
    def counts(self) -> bool:
        return self.standing in ("ran", "cleared")

    def is_record_of(self, call: ToolCall) -> bool:
        has_other_id = self.id and call.id and self.id != call.id
        return call.name == self.tool and not has_other_id and call.arguments in (self.proposed, self.arguments)


@dataclass(frozen=True, slots=True)
class ThreadContext:
    answers: Sequence[Given] = ()  # this call's, oldest first
    elsewhere: Sequence[Given] = ()  # earlier calls', which count as any other words of the user's do
    overrule: bool = False  # the call was proposed before its answers, so they replace its values
    settled: Sequence[Slot] = ()  # as its last verdict had them, if the user has only filled in a form since
    filled: Mapping[str, Any] | None = None  # likewise, the arguments that the gate wrote
    preferences: Mapping[str, Any] = field(default_factory=dict)
    runs: Sequence[PastRun] = ()  # of this tool, at least those that the call may repeat
    recent: Sequence[tuple[RecentRun, int]] = ()  # those that it may nearly repeat, each with its `after`
    said: Sequence[Message] = ()  # the messages, without the gate's own questions and their answers
    consents: Sequence[Consent] = ()  # this call's, oldest first
    checked: Sequence[CheckedCall] = ()  # oldest first; only for a policy that reads `calls`
    budget: int = BUDGET  # what is left for questions
    warnings: Sequence[str] = ()

    def latest(self, kind: str) -> dict[str, Given]:
        """The last answer for each path, where that is of this kind."""
        last = {given.answer.path: given for given in self.answers if given.answer.kind != "reply"}
        return {path: given for path, given in last.items() if given.answer.kind == kind}


NOTHING_RECALLED = ThreadContext()
