"""An inverted index of a long thread's messages. Each query costs what it returns, however long the thread is."""

import json
from collections.abc import Collection
from datetime import date
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Integer, ScalarSelect, Text, bindparam, cast, func, select
from sqlalchemy.dialects.postgresql import JSON

from askgate.evidence.conversation import Conversation
from askgate.memory.history.clues import SPEAKS, USER, terms_of
from askgate.memory.history.records import BODY_LENGTH, ROWS, Stored, read_rows
from askgate.memory.store.database import Database
from askgate.memory.store.tables import messages, terms
from askgate.memory.store.threads import ThreadRecord, lock_thread, save_thread

READ_WHOLE = 256  # messages; a thread of up to so many has no index
LATEST = 6  # messages that `latest` gives for a term
_CONTEXT = 4  # messages before a new one, among which its prompt is sought
_BATCH, _BATCH_LENGTH = 64, 50_000  # messages and characters that are indexed in one transaction

_IN_THREAD = terms.c.thread == bindparam("thread")
_LATER = (messages.c.thread == bindparam("thread"), messages.c.seq > bindparam("seq"))
_SPAN = ROWS.where(*_LATER, messages.c.seq <= bindparam("through")).order_by(messages.c.seq)
_LENGTHS = select(messages.c.seq, BODY_LENGTH).where(*_LATER).order_by(messages.c.seq).limit(_BATCH)
_AFTER = select(terms.c.seq).where(
    _IN_THREAD, terms.c.term.in_(bindparam("terms", expanding=True)), terms.c.seq > bindparam("seq")
)
_OF_USER = select(terms.c.seq).where(_IN_THREAD, terms.c.term == USER)
_REPLIES = _OF_USER.where(terms.c.seq > bindparam("seq")).order_by(terms.c.seq).limit(bindparam("most"))
_REQUEST = _OF_USER.where(terms.c.seq < bindparam("seq")).order_by(terms.c.seq.desc()).limit(1)


def update_index(connection: Connection, thread: ThreadRecord) -> None:
    """Indexes the messages that came since the last time. The caller saves the thread."""
    if not is_indexed(thread):
        _add(connection, thread, _rows(thread, _to_analyse(connection, thread, thread.last_seq)), thread.last_seq)


def update_index_if_quick(connection: Connection, thread: ThreadRecord) -> None:
    """Leaves to `catch_up` what is too much to analyse while the store is locked."""
    if not is_indexed(thread):
        through, length = _next_batch(connection, thread)
        if through == thread.last_seq and length <= _BATCH_LENGTH:
            update_index(connection, thread)


def catch_up(database: Database, thread_key: int) -> None:
    """Indexes the rest in batches. Each is analysed between two short transactions, so others get their turn."""
    while True:
        with database.transaction() as connection:
            thread = lock_thread(connection, thread_key)
            if thread is None or is_indexed(thread):
                return
            through, _ = _next_batch(connection, thread)
            stored = _to_analyse(connection, thread, through)
        rows = _rows(thread, stored)
        with database.transaction() as connection:
            now = lock_thread(connection, thread_key)
            if now is None or now.edits != thread.edits:
                return  # whoever edited it indexes it
            if now.indexed_through == thread.indexed_through:
                _add(connection, now, rows, through)
                save_thread(connection, now)


def is_indexed(thread: ThreadRecord) -> bool:
    return thread.message_count <= READ_WHOLE or thread.indexed_through >= thread.last_seq


def _next_batch(connection: Connection, thread: ThreadRecord) -> tuple[int, int]:
    """The number of its last message, and its length. It is too long only if it is a single message."""
    through, total = thread.indexed_through, 0
    for seq, length in connection.execute(_LENGTHS, {"thread": thread.key, "seq": through}).all():
        if total and total + length > _BATCH_LENGTH:
            return through, total
        through, total = seq, total + length
    return (through if total and through - thread.indexed_through >= _BATCH else thread.last_seq), total


def _to_analyse(connection: Connection, thread: ThreadRecord, through: int) -> list[Stored]:
    span = {"thread": thread.key, "seq": thread.indexed_through - _CONTEXT, "through": through}
    return read_rows(connection, _SPAN, span)


def _rows(thread: ThreadRecord, stored: list[Stored]) -> list[dict[str, Any]]:
    conversation = Conversation([each.message for each in stored], now=date.today())
    return [
        {"thread": thread.key, "term": term, "seq": each.seq}
        for each, doc in zip(stored, conversation.docs, strict=True)
        if each.seq > thread.indexed_through
        for term in terms_of(doc, conversation.prompt_for(doc) if doc.role == "user" else None)
    ]


def _add(connection: Connection, thread: ThreadRecord, rows: list[dict[str, Any]], through: int) -> None:
    if rows:
        connection.execute(terms.insert(), rows)
    thread.indexed_through = through


def latest(connection: Connection, thread_key: int, wanted: Collection[str]) -> dict[str, list[int]]:
    """The last few messages with each term that any has, newest first."""
    query = _latest_query(connection.dialect.name)
    rows = connection.execute(query, {"thread": thread_key, "items": json.dumps(list(wanted))})
    return {row[0]: [seq for seq in row[1:] if seq is not None] for row in rows}


def all_after(connection: Connection, thread_key: int, wanted: Collection[str], seq: int) -> set[int]:
    if not wanted:
        return set()
    return set(connection.scalars(_AFTER, {"thread": thread_key, "terms": list(wanted), "seq": seq}))


def having_any(connection: Connection, thread_key: int, wanted: Collection[str], seqs: Collection[int]) -> set[int]:
    """Those of the messages that have one of the terms."""
    query = select(terms.c.seq).where(terms.c.thread == thread_key, terms.c.term.in_(wanted), terms.c.seq.in_(seqs))
    return set(connection.scalars(query)) if seqs else set()


def replies_after(connection: Connection, thread_key: int, seq: int, most: int) -> set[int]:
    return set(connection.scalars(_REPLIES, {"thread": thread_key, "seq": seq, "most": most}))


def request_before(connection: Connection, thread_key: int, seq: int) -> set[int]:
    return set(connection.scalars(_REQUEST, {"thread": thread_key, "seq": seq}))


def with_exchanges(connection: Connection, thread_key: int, seqs: Collection[int]) -> set[int]:
    """The messages, the user's first from each of them on, and what was last said before that.

    So each of the agent's messages is followed by its real reply, which in turn has its real prompt.
    """
    query = _exchange_query(connection.dialect.name)
    rows = connection.execute(query, {"thread": thread_key, "items": json.dumps(list(seqs))})
    return {*seqs, *(seq for row in rows for seq in row if seq is not None)}


@cache
def _latest_query(dialect: str) -> Executable:
    term = _items(dialect)
    with_term = select(terms.c.seq).where(_IN_THREAD, terms.c.term == term).order_by(terms.c.seq.desc()).limit(1)
    newest = [with_term.offset(rank).scalar_subquery() for rank in range(LATEST)]
    return select(term, *newest).where(newest[0].is_not(None))


@cache
def _exchange_query(dialect: str) -> Executable:
    item = _items(dialect)
    first = _nearest(USER, terms.c.seq >= cast(item, Integer), terms.c.seq)
    replies = select(item, first.label("seq")).subquery()
    return select(replies.c.seq, _nearest(SPEAKS, terms.c.seq < replies.c.seq, terms.c.seq.desc()))


def _nearest(term: str, side: ColumnElement[bool], order: ColumnElement[int]) -> ScalarSelect[int]:
    return select(terms.c.seq).where(_IN_THREAD, terms.c.term == term, side).order_by(order).limit(1).scalar_subquery()


def _items(dialect: str) -> ColumnElement[Any]:
    """A list that is passed as one JSON parameter, so that a list of any length needs only one statement."""
    items = bindparam("items", type_=Text)
    rows = func.json_array_elements_text(cast(items, JSON)) if dialect == "postgresql" else func.json_each(items)
    return rows.table_valued("value").c.value
