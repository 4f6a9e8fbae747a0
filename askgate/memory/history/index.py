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
from askgate.memory.history.records import ROWS, read_rows
from askgate.memory.store.tables import messages, terms
from askgate.memory.store.threads import ThreadRecord

READ_WHOLE = 256  # messages; a thread of up to so many has no index
LATEST = 6  # messages that `latest` gives for a term
_CONTEXT = 4  # messages before a new one, among which its prompt is sought

_IN_THREAD = terms.c.thread == bindparam("thread")
_TAIL = ROWS.where(messages.c.thread == bindparam("thread"), messages.c.seq > bindparam("seq")).order_by(messages.c.seq)
_AFTER = select(terms.c.seq).where(
    _IN_THREAD, terms.c.term.in_(bindparam("terms", expanding=True)), terms.c.seq > bindparam("seq")
)
_OF_USER = select(terms.c.seq).where(_IN_THREAD, terms.c.term == USER)
_REPLIES = _OF_USER.where(terms.c.seq > bindparam("seq")).order_by(terms.c.seq).limit(bindparam("most"))
_REQUEST = _OF_USER.where(terms.c.seq < bindparam("seq")).order_by(terms.c.seq.desc()).limit(1)


def update_index(connection: Connection, thread: ThreadRecord) -> None:
    """Indexes the messages that came since the last time. The caller saves the thread."""
    done = thread.indexed_through
    if thread.message_count <= READ_WHOLE or done >= thread.last_seq:
        return
    stored = read_rows(connection, _TAIL, {"thread": thread.key, "seq": done - _CONTEXT})
    conversation = Conversation([each.message for each in stored], now=date.today())
    rows = [
        {"thread": thread.key, "term": term, "seq": each.seq}
        for each, doc in zip(stored, conversation.docs, strict=True)
        if each.seq > done
        for term in terms_of(doc, conversation.prompt_for(doc) if doc.role == "user" else None)
    ]
    if rows:
        connection.execute(terms.insert(), rows)
    thread.indexed_through = thread.last_seq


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
