"""The store as its operator sees it: every user's threads, and all that is kept about them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Row, select

from askgate.memory.calls.ledger import entries
from askgate.memory.history.transcript import as_chat, load
from askgate.memory.store.tables import answers, messages, preferences, threads, verdicts
from askgate.memory.stored_secrets import secrets_of_thread

EXPORT_VERSION = 1


@dataclass(frozen=True, slots=True)
class ThreadFilter:
    """Which threads are meant. None is any."""

    thread: str | None = None
    user: str | None = None

    def threads(self, connection: Connection) -> list[Row[Any]]:
        conditions = [*_equal(threads.c.name, self.thread), *_equal(threads.c.owner, self.user)]
        return list(connection.execute(select(threads).where(*conditions).order_by(threads.c.key)))


def overview(connection: Connection, selection: ThreadFilter) -> dict[str, list[dict[str, Any]]]:
    return {
        "threads": [_heading(row) | {"messages": row.message_count} for row in selection.threads(connection)],
        "preferences": _preferences(connection, selection),
        "waiting": _waiting(connection, selection),
    }


def export(connection: Connection, selection: ThreadFilter) -> dict[str, Any]:
    return {
        "version": EXPORT_VERSION,
        "threads": [_heading(row) | _contents(connection, row) for row in selection.threads(connection)],
        "preferences": _preferences(connection, selection),
    }


def _heading(thread: Row[Any]) -> dict[str, Any]:
    times = {"created_at": _moment(thread.created_at), "updated_at": _moment(thread.updated_at)}
    return {"thread": thread.name, "user": thread.owner, **times}


def _contents(connection: Connection, thread: Row[Any]) -> dict[str, Any]:
    in_view = set(connection.scalars(select(messages.c.seq).where(messages.c.thread == thread.key, messages.c.in_view)))
    checked = connection.execute(select(verdicts).where(verdicts.c.thread == thread.key).order_by(verdicts.c.key))
    given = connection.execute(select(answers).where(answers.c.thread == thread.key).order_by(answers.c.key))
    contents = {
        "state": thread.state,
        "verdicts": [_verdict(row) for row in checked],
        "answers": [{"verdict": row.verdict, "message": row.message, "answer": row.body} for row in given],
        "messages": [
            {
                "number": stored.seq,
                "said_on": str(stored.message.said_on),
                "in_view": stored.seq in in_view,
                "message": as_chat(stored.message),
            }
            for stored in load(connection, thread.key)
        ],
    }
    return secrets_of_thread(connection, thread.key).mask(contents)


def _verdict(row: Row[Any]) -> dict[str, Any]:
    return {
        "id": row.id,
        "created_at": _moment(row.created_at),
        "after_message": row.position,
        "status": row.status,
        "proposal": row.proposal,
        "verdict": row.body,
        "outcome": row.outcome,
    }


def _preferences(connection: Connection, selection: ThreadFilter) -> list[dict[str, Any]]:
    if selection.thread is not None:  # they outlive threads, so they are no part of one
        return []
    query = select(preferences).where(*_equal(preferences.c.owner, selection.user))
    rows = connection.execute(query.order_by(preferences.c.owner, preferences.c.name))
    return [
        {"user": row.owner, "name": row.name, "value": row.value, "updated_at": _moment(row.updated_at)} for row in rows
    ]


def _waiting(connection: Connection, selection: ThreadFilter) -> list[dict[str, Any]]:
    """The calls of which someone must still record how they ended."""
    unfinished = select(verdicts.c.thread, verdicts.c.status, verdicts.c.progress)
    rows = connection.execute(unfinished.where(verdicts.c.status.in_(("claimed", "open"))))
    candidates = {row.thread for row in rows if row.status == "claimed" or row.progress["action"] == "handoff"}
    return [
        {
            "verdict": entry.id,
            "thread": thread.name,
            "user": thread.owner,
            "reason": "outcome unknown" if entry.status == "claimed" else "handed off",
            "tool": entry.proposal.tool.name if entry.proposal.tool else None,
            "arguments": entry.verdict.masked().arguments if entry.verdict else None,
        }
        for thread in selection.threads(connection)
        if thread.key in candidates
        for entry in entries(connection, thread.key)
        if entry.status == "claimed" or (entry.status == "open" and entry.progress.action == "handoff")
    ]


def _equal(column: Column[str], value: str | None) -> list[ColumnElement[bool]]:
    return [] if value is None else [column == value]


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
