"""The stored verdicts and answers of a thread, as records."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice
from time import time
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, PlainSerializer, ValidationError
from sqlalchemy import ColumnElement, Connection, Row, Text, select, type_coerce

from askgate.errors import StoreError, UnknownVerdict
from askgate.evidence.conversation import read_now, write_now
from askgate.evidence.recognizers.programs import as_called
from askgate.gate import Action, Verdict
from askgate.inputs.masking import Secrets
from askgate.inputs.tools import Tool
from askgate.memory.store.tables import answers, verdicts
from askgate.memory.store.threads import ThreadRecord, lock_thread
from askgate.modules.call_identity import CallIdentity
from askgate.modules.digests import digest, tool_digest
from askgate.modules.request import Request
from askgate.modules.thread_context import Answer

# "open" is a call's latest verdict. It is "replaced" by a later one, or "void" once its evidence has changed.
# "claimed" is a run without a result, "done" one with a result, and "closed" a handoff that ended without the action.
Status = Literal["open", "replaced", "void", "claimed", "done", "closed"]
STARTED = ("claimed", "done")

_MOST_FILTERS = 4

_Model = TypeVar("_Model", bound=BaseModel)


class StoredCall(BaseModel, frozen=True):
    """What the host asked to have checked, as JSON data."""

    tool: Tool | None
    arguments: dict[str, Any] | None
    today: date | None  # None: the host gave no `now`
    facts: Any
    scope: Any
    access: Any
    call_id: str | None
    now: Annotated[datetime, BeforeValidator(read_now), PlainSerializer(write_now)] | None = None
    secrets: list[str] = []  # the facts and arguments that came as a `SecretStr`
    all_facts: str | None = None  # where unused facts are left out, a digest of all that were given

    @classmethod
    def of(cls, request: Request) -> Self:
        """As it will read back from the store."""
        given = {name: getattr(request, name) for name in cls.model_fields if name != "all_facts"}
        return cls.model_validate(_json(cls.model_validate(given)))

    @property
    def inputs(self) -> dict[str, Any]:
        """The fields of a `Request`."""
        return {name: value for name, value in self if name != "all_facts"}

    def with_only(self, facts: Collection[str]) -> Self:
        kept = {name: value for name, value in (self.facts or {}).items() if name in facts}
        if len(kept) == len(self.facts or {}):
            return self
        secrets = Secrets(self.secrets).within([kept, self.arguments])
        return self.model_copy(
            update={"facts": kept, "secrets": secrets, "all_facts": self.all_facts or digest(self.facts)}
        )


class Rounds(BaseModel, frozen=True):
    """Where a request stands in its budget."""

    budget: int  # before the current round
    cost: int = 0  # of the current round
    spoken: int = 0  # the user's last message when the round began
    answered: int = 0  # the call's last answer then


class Progress(BaseModel, frozen=True):
    """What a later check needs in order to carry on from this verdict."""

    action: Action
    rounds: Rounds
    evidence: str = ""  # a digest of all that the verdict rests on
    proposed: str  # a digest of the proposed arguments
    values: dict[str, str] = {}  # digests of the arguments as they would run, by path
    settled: list[str] = []  # the paths whose values tell this call from its siblings
    spoken: int  # the user's last message
    edits: int = 0  # the thread's
    answers: list[int] = []  # the call's own, and those of the calls that it carries on
    known: int = 0  # the thread's last answer when the request began; later ones are meant for other calls
    runs: int = 0  # how often the same call had run
    composed: list[str] | None = None  # the arguments that counted as composed text; format 1 does not say

    def agrees_with(self, values: Mapping[str, str]) -> bool:
        return all(values.get(path) == self.values[path] for path in self.settled if path in self.values)


class RunOutcome(BaseModel, frozen=True):
    position: int  # the thread's last_seq when the run began
    result: Any = None
    note: str = ""
    heard: list[str] | None = None  # once its thread is evicted: digests of the user's last messages before the run
    is_dropped: bool = False  # the result was evicted too


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    call: str
    request: str
    status: Status
    position: int
    fingerprint: str
    proposal: StoredCall
    progress: Progress
    verdict: Verdict | None  # None once a message that it could quote is deleted
    outcome: RunOutcome | None = None
    made_at: float = field(default_factory=time)

    @property
    def arguments(self) -> dict[str, Any]:
        return self.verdict.arguments if self.verdict else self.proposal.arguments or {}

    @property
    def is_irreversible(self) -> bool:
        """Of this call, since a tool that runs programs may only read."""
        return self.proposal.tool is not None and as_called(self.proposal.tool, self.arguments).irreversible

    def has_expired(self, lifetime: float | None) -> bool:
        """Whether it was cleared that many seconds ago, and has not run."""
        is_unused = self.progress.action in ("execute", "assume") and self.status not in STARTED
        return is_unused and lifetime is not None and time() - self.made_at > lifetime

    @property
    def identity(self) -> CallIdentity:
        arguments, progress = self.arguments, self.progress
        return CallIdentity.stored(self.proposal.tool, arguments, progress.composed, self.fingerprint, progress.values)


@dataclass(frozen=True, slots=True)
class StoredAnswer:
    key: int
    request: str
    verdict: str
    position: int
    answer: Answer
    call: str
    tool: str  # a digest of its name
    runs: int  # how often the same call had run when the question was put


def entries(connection: Connection, thread_key: int) -> list[Entry]:
    rows = connection.execute(select(verdicts).where(verdicts.c.thread == thread_key).order_by(verdicts.c.key))
    return [_entry(row) for row in rows]


def latest_entry(connection: Connection, *conditions: ColumnElement[bool]) -> Entry | None:
    row = connection.execute(select(verdicts).where(*conditions).order_by(verdicts.c.key.desc()).limit(1)).first()
    return _entry(row) if row else None


def latest_of_call(connection: Connection, thread: ThreadRecord, call: str) -> Entry | None:
    return latest_entry(connection, verdicts.c.thread == thread.key, verdicts.c.call == call)


def standing_of_call(connection: Connection, thread: ThreadRecord, call: str) -> tuple[str, str] | None:
    """The id and status of its latest verdict."""
    query = select(verdicts.c.id, verdicts.c.status).where(verdicts.c.thread == thread.key, verdicts.c.call == call)
    row = connection.execute(query.order_by(verdicts.c.key.desc()).limit(1)).first()
    return (row.id, row.status) if row else None


def lock_entry(connection: Connection, verdict_id: str) -> tuple[ThreadRecord, Entry]:
    """The entry as it stands once its thread is locked."""
    key = connection.scalar(select(verdicts.c.thread).where(verdicts.c.id == verdict_id))
    thread = None if key is None else lock_thread(connection, key)
    entry = latest_entry(connection, verdicts.c.id == verdict_id) if thread else None
    if thread is None or entry is None:
        raise unknown_verdict(verdict_id)
    return thread, entry


def unknown_verdict(verdict_id: object) -> UnknownVerdict:
    return UnknownVerdict(
        f"No verdict has the id {verdict_id!r:.60}. It may have been forgotten or have expired; "
        "and a verdict from another process is found only if both gates have the same store=."
    )


def awaited(connection: Connection, *conditions: ColumnElement[bool], most: int) -> list[tuple[str, Progress]]:
    """The ids and progress of the newest verdicts of unfinished requests, newest first."""
    query = select(verdicts.c.id, verdicts.c.progress).where(verdicts.c.awaited == True, *conditions)  # noqa: E712
    rows = connection.execute(query.order_by(verdicts.c.key.desc()).limit(most))
    return [(id, _read(Progress, progress)) for id, progress in rows]


def has_started(connection: Connection, thread: ThreadRecord, entry: Entry) -> bool:
    """Whether any try at this entry's request has been run."""
    query = select(verdicts.c.id).where(*of_request(thread, entry), verdicts.c.status.in_(STARTED))
    return connection.scalar(query.limit(1)) is not None


def of_request(thread: ThreadRecord, entry: Entry) -> tuple[ColumnElement[bool], ...]:
    tool = tool_digest(entry.proposal.tool)
    return verdicts.c.thread == thread.key, verdicts.c.tool == tool, verdicts.c.request == entry.request


def waiting_beside(connection: Connection, thread: ThreadRecord, asked: Entry, reply: int) -> bool:
    """Whether another call of the same turn had a question open when message `reply` came."""
    in_turn = (verdicts.c.position >= asked.progress.spoken, verdicts.c.position < reply)
    query = select(verdicts.c.request, verdicts.c.progress).where(verdicts.c.thread == thread.key, *in_turn)
    last = {row.request: row.progress for row in connection.execute(query.order_by(verdicts.c.key))}
    others = (_read(Progress, progress) for request, progress in last.items() if request != asked.request)
    return any(each.action == "ask" and each.proposed != asked.progress.proposed for each in others)


def calls_with(
    connection: Connection,
    thread: ThreadRecord,
    tool: Tool | None,
    values: Iterable[str],
    statuses: Collection[str],
    most: int | None = None,
) -> list[Entry]:
    """The tool's calls with one of the statuses, among them all that have each of the value digests; newest first."""
    having = (type_coerce(verdicts.c.progress, Text).contains(value) for value in islice(values, _MOST_FILTERS))
    of_tool = (verdicts.c.thread == thread.key, verdicts.c.tool == tool_digest(tool), verdicts.c.status.in_(statuses))
    query = select(verdicts).where(*of_tool, *having).order_by(verdicts.c.key.desc()).limit(most)
    return [_entry(row) for row in connection.execute(query)]


def same_calls(
    connection: Connection, thread: ThreadRecord, tool: Tool | None, call: CallIdentity, statuses: Collection[str]
) -> list[Entry]:
    alike = calls_with(connection, thread, tool, call.shared_values.values(), statuses)
    return [entry for entry in alike if entry.identity.is_same(call)]


def add_entry(connection: Connection, thread: ThreadRecord, entry: Entry) -> None:
    assert entry.verdict is not None
    row = {name: getattr(entry, name) for name in ("id", "call", "request", "status", "position", "fingerprint")}
    row |= {
        "thread": thread.key,
        "tool": tool_digest(entry.proposal.tool),
        "awaited": True,
        "created_at": entry.made_at,
    }
    row |= {"proposal": _json(entry.proposal), "progress": _json(entry.progress), "body": _json(entry.verdict)}
    connection.execute(verdicts.insert(), row | {"outcome": None})


def change_entry(connection: Connection, entry: Entry, **columns: Any) -> None:
    values = {name: _json(value) if isinstance(value, BaseModel) else value for name, value in columns.items()}
    connection.execute(verdicts.update().where(verdicts.c.id == entry.id).values(values))


def answers_in(
    connection: Connection, thread_key: int, *conditions: ColumnElement[bool], most: int | None = None
) -> list[StoredAnswer]:
    """The latest, oldest first."""
    query = (
        select(answers).where(answers.c.thread == thread_key, *conditions).order_by(answers.c.key.desc()).limit(most)
    )
    return [
        StoredAnswer(row.key, row.request, row.verdict, row.position, _read(Answer, row.body), **row.body["of"])
        for row in reversed(connection.execute(query).all())
    ]


def add_answers(
    connection: Connection, thread: ThreadRecord, asked: Entry, given: Collection[Answer], message: int | None = None
) -> None:
    """`message` is the reply that they were read from."""
    row = {"thread": thread.key, "request": asked.request, "verdict": asked.id, "message": message}
    row["position"] = thread.last_seq if message is None else message
    of = {"call": asked.call, "tool": tool_digest(asked.proposal.tool), "runs": asked.progress.runs}
    for answer in given:
        connection.execute(answers.insert(), row | {"body": _json(answer) | {"of": of}})


def _entry(row: Row[Any]) -> Entry:
    return Entry(
        *(row.id, row.call, row.request, row.status, row.position, row.fingerprint),
        _read(StoredCall, row.proposal),
        _read(Progress, row.progress),
        None if row.body is None else _read(Verdict, row.body),
        None if row.outcome is None else _read(RunOutcome, row.outcome),
        row.created_at,
    )


def _json(record: BaseModel) -> dict[str, Any]:
    return record.model_dump(mode="json", fallback=str)


def _read(model: type[_Model], stored: object) -> _Model:
    try:
        return model.model_validate(stored)
    except ValidationError:
        raise StoreError("The store is damaged: a verdict's record cannot be read. Restore it from a backup.") from None
