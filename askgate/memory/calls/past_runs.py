"""The runs in a thread that a call may repeat, and where each stands among the user's messages."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, func, select

from askgate.evidence.specs import spec_of
from askgate.evidence.tracking.requests import asks_for
from askgate.inputs.fields import Keys
from askgate.inputs.messages import Message
from askgate.inputs.tools import Tool
from askgate.memory.calls import ledger
from askgate.memory.calls.ledger import STARTED, Entry
from askgate.memory.history.records import read_rows, rows_of
from askgate.memory.store.tables import messages
from askgate.memory.store.threads import ThreadRecord
from askgate.modules.call_identity import CallIdentity
from askgate.modules.digests import value_digest
from askgate.modules.near_repeats import RecentRun
from askgate.text.doc import Doc

_MOST_COMPARED = 50
_MOST_MESSAGES = 10
_MOST_CHARACTERS = 2_000  # of each
_REQUEST_MESSAGES = 3  # a request, and the answers that completed it


@dataclass(frozen=True, slots=True)
class _StandingRequest:
    seq: int  # the user's last message that asked for anything
    words: Doc


def ran_at(connection: Connection, thread: ThreadRecord, run: Entry) -> int:
    """The last message before the run. Evicted messages that are passed again get new numbers, but are not new."""
    position = (run.outcome or run).position
    if run.outcome is None or run.outcome.heard is None:
        return position
    heard = (messages.c.thread == thread.key, messages.c.digest.in_(run.outcome.heard))
    return max(position, connection.scalar(select(func.max(messages.c.seq)).where(*heard)) or 0)


def recent_runs(
    connection: Connection, thread: ThreadRecord, tool: Tool | None, figures: list[str], known: Collection[str] = ()
) -> dict[str, tuple[RecentRun, int]]:
    """The tool's latest runs with these `figures_of`, each with its `ran_at`, except the `known` ones."""
    runs = ledger.calls_with(connection, thread, tool, figures, STARTED, most=_MOST_COMPARED)
    runs = [run for run in runs if run.id not in known]
    if not runs or tool is None:
        return {}
    request = _standing_request(connection, thread, tool)
    placed = ((run, ran_at(connection, thread, run)) for run in runs)
    return {run.id: (RecentRun(run.identity, request.words if at >= request.seq else None), at) for run, at in placed}


def nearly_repeated(connection: Connection, thread: ThreadRecord, call: CallIdentity) -> int:
    """How many runs the call nearly repeats."""
    recent = recent_runs(connection, thread, call.tool, list(figures_of(call).values()))
    return sum(run.is_nearly(call) for run, _ in recent.values())


def waiting_twins(connection: Connection, thread: ThreadRecord, tool: Tool, run: CallIdentity) -> list[str]:
    """The ids of the open verdicts that would nearly repeat this run."""
    waiting = ledger.calls_with(connection, thread, tool, figures_of(run).values(), ["open"], most=_MOST_COMPARED)
    if not waiting:
        return []
    started = RecentRun(run, _standing_request(connection, thread, tool).words)
    return [each.id for each in waiting if each.progress.action != "ask" and started.is_nearly(each.identity)]


def figures_of(call: CallIdentity) -> dict[Keys, str]:
    """Digests that stand among the values of every call that nearly repeats this one."""
    return {each.keys: value_digest(each.value) for each in call.fields if type(each.value) in (int, float)}


def _standing_request(connection: Connection, thread: ThreadRecord, tool: Tool) -> _StandingRequest:
    spoken = rows_of(thread.key, messages.c.role == "user")
    latest = read_rows(connection, spoken.order_by(messages.c.seq.desc()).limit(_MOST_MESSAGES))
    docs = [(each.seq, _doc(each.message.text[:_MOST_CHARACTERS])) for each in latest]
    at = next((index for index, (_, doc) in enumerate(docs) if not _asks_for_nothing(doc, tool)), len(docs))
    texts = [doc.text for _, doc in docs[at : at + _REQUEST_MESSAGES]]
    return _StandingRequest(docs[at][0] if texts else 0, _doc("\n".join(reversed(texts))))


def _asks_for_nothing(doc: Doc, tool: Tool) -> bool:
    """As "Thanks", "OK" and "Did it go through?" do not."""
    if asks_for(spec_of(tool), doc) or "again" in doc.tags:
        return False
    return all(doc.is_inquiry(start) or _doc(doc.text[start:end]).is_bare for start, end in doc.sentences())


def _doc(text: str) -> Doc:
    return Doc(Message("user", text), 0, date.today(), dated=False)
