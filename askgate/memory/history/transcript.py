"""A thread's stored messages, and merging into them the history as the host holds it now."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import starmap, zip_longest

from sqlalchemy import Connection, Text, bindparam, func, select, type_coerce, union_all

from askgate.errors import LimitExceeded
from askgate.inputs.limits import MAX_MESSAGES, MAX_RESULT_BYTES, MAX_TEXT_BYTES
from askgate.inputs.messages import Message, ToolCall
from askgate.memory.history.alignment import Alignment, align
from askgate.memory.history.matching import new_calls
from askgate.memory.history.records import (
    BODY_LENGTH,
    ROWS,
    Stored,
    as_chat,
    as_row,
    bytes_in,
    id_of,
    read_rows,
    rows_of,
)
from askgate.memory.history.voiding import withdraw_evidence
from askgate.memory.store.tables import messages
from askgate.memory.store.threads import ThreadRecord
from askgate.modules.digests import digest
from askgate.text.folding import fold
from askgate.text.quantities.moments import without_now

__all__ = ["Stored", "Synced", "append", "as_chat", "load", "remove", "sync"]

_ADVISE_IDS = (
    "The messages could not be placed in the thread's history with certainty. "
    'Give each message an "id", or pass the whole history in its order.'
)
_MARGIN = 8  # rows read beyond those that the given ids name
_OF_THREAD = ROWS.where(messages.c.thread == bindparam("key"))
_NEARBY = union_all(
    _OF_THREAD.where(messages.c.id_digest.in_(bindparam("ids", expanding=True))),
    _OF_THREAD.where(messages.c.seq > bindparam("after")),
    *(
        select(_OF_THREAD.where(messages.c.role == role).order_by(order).limit(most).subquery())
        for role, order, most in (
            ("user", messages.c.seq, 1),
            ("system", messages.c.seq, _MARGIN),
            ("system", messages.c.seq.desc(), _MARGIN),
            ("summary", messages.c.seq.desc(), _MARGIN),
        )
    ),
)


@dataclass(slots=True)
class Synced:
    seqs: list[int]  # the stored number of each given message
    warnings: list[str]


def load(connection: Connection, thread_key: int, seqs: Collection[int] | None = None) -> list[Stored]:
    """In order; all of them unless `seqs` says which."""
    query = rows_of(thread_key) if seqs is None else rows_of(thread_key, messages.c.seq.in_(seqs))
    return read_rows(connection, query.order_by(messages.c.seq))


def sync(connection: Connection, thread: ThreadRecord, given: list[Message], today: date) -> Synced:
    """The thread must be locked. Its counters change in place, and the caller saves it."""
    given = _with_their_calls(connection, thread, given)
    stored = _to_compare(connection, thread, given) if thread.message_count and given else []
    found = align([each.message for each in stored], given, [id_of(thread.key, each) for each in stored])
    seqs = {index: stored[place].seq for index, place in found.places.items()}
    _rewrite(connection, thread, stored, found, today)
    if found.abandoned_after is not None:
        _abandon(connection, thread, stored[found.abandoned_after].rank, set(seqs.values()))
    new = {index: replace(each, said_on=today) for index, each in enumerate(found.messages) if index not in seqs}
    if seqs and any(message.role == "summary" for message in new.values()):
        _hide_covered(connection, thread, seqs.values())
    if older := {index: new.pop(index) for index in found.older if index in new}:
        seqs.update(zip(older, _prepend(connection, thread, list(older.values())), strict=True))
    ranks = _slipped_in(stored, found)
    added = append(connection, thread, list(new.values()), [ranks.get(index) for index in new])
    seqs.update(zip(new, added, strict=True))
    return Synced([seqs[index] for index in range(len(given))], [_ADVISE_IDS] if found.unsure else [])


def append(
    connection: Connection, thread: ThreadRecord, new: Sequence[Message], ranks: Sequence[float | None] = ()
) -> range:
    seqs = range(thread.last_seq + 1, thread.last_seq + 1 + len(new))
    _insert(connection, thread, list(starmap(Stored, zip_longest(seqs, new, ranks))))
    thread.last_seq += len(new)
    _hold_to_limits(connection, thread)
    return seqs


def remove(connection: Connection, thread: ThreadRecord, doomed: Sequence[Stored], *, erase: bool) -> None:
    if seqs := [each.seq for each in doomed]:
        withdraw_evidence(connection, thread, seqs, erase=erase)
        connection.execute(messages.delete().where(messages.c.thread == thread.key, messages.c.seq.in_(seqs)))
        _count(thread, -len(doomed), -sum(bytes_in(each.message) for each in doomed))


def _to_compare(connection: Connection, thread: ThreadRecord, given: list[Message]) -> list[Stored]:
    """The whole thread, unless ids spare reading it."""
    dialogue = [message for message in given if message.role not in ("system", "summary")]
    window = 2 * len(given) + _MARGIN
    if thread.message_count > window and all(message.id for message in dialogue):
        ids = [digest(message.id) for message in given if message.id]
        nearby = read_rows(connection, _NEARBY, {"key": thread.key, "ids": ids, "after": thread.last_seq - window})
        known = {id_of(thread.key, each) for each in nearby}
        is_new = [message.id not in known for message in dialogue]
        # What a new message ahead of a known one is depends on what stood there.
        if is_new == sorted(is_new):
            return sorted({each.seq: each for each in nearby}.values(), key=lambda each: each.rank)
    return sorted(load(connection, thread.key), key=lambda each: each.rank)


def _with_their_calls(connection: Connection, thread: ThreadRecord, given: list[Message]) -> list[Message]:
    """Joins each result whose call is not among the given messages to the stored call."""
    present = {id(call) for message in given for call in message.calls}
    lone = {
        index: message.call_id or (message.answers and (message.answers.id or message.answers.name))
        for index, message in enumerate(given)
        if message.role == "tool" and id(message.answers) not in present
    }
    calls = _stored_calls(connection, thread, {name for name in lone.values() if isinstance(name, str)})
    return [
        replace(message, answers=calls[name]) if isinstance(name := lone.get(index), str) and name in calls else message
        for index, message in enumerate(given)
    ]


def _stored_calls(connection: Connection, thread: ThreadRecord, names: set[str]) -> dict[str, ToolCall]:
    """The latest calls by id or by tool name. They are nearly always among the last few messages."""
    calls: dict[str, ToolCall] = {}
    if names:
        has_calls = type_coerce(messages.c.body, Text).contains(f"{json.dumps('calls')}:")
        latest = rows_of(thread.key, messages.c.role == "assistant").order_by(messages.c.seq.desc())
        for query in (latest.limit(_MARGIN), latest.where(has_calls)):
            for each in read_rows(connection, query):
                for call in each.message.calls:
                    calls.setdefault(call.id or call.name, call)
                    calls.setdefault(call.name, call)
            if names <= calls.keys():
                break
    return calls


def _rewrite(connection: Connection, thread: ThreadRecord, stored: list[Stored], found: Alignment, today: date) -> None:
    """Replaces edited messages in place, and notes the ids, calls and hints that others have gained."""
    withdrawn = []
    for index, place in found.places.items():
        seq, old, new = stored[place].seq, stored[place].message, found.messages[index]
        own_id = old.id or (None if new.id == id_of(thread.key, stored[place]) else new.id)
        if index in found.edited:
            new = replace(new, id=own_id, said_on=today)
            withdrawn += [] if old.role == "summary" or _is_tick(old, new) else [seq]
        elif (gained := new_calls(old, new)) or own_id != old.id or new.asks_user not in (None, old.asks_user):
            asks_user = old.asks_user if new.asks_user is None else new.asks_user
            new = replace(old, id=own_id, calls=old.calls + gained, asks_user=asks_user)
        else:
            continue
        _count(thread, 0, bytes_in(new) - bytes_in(old))
        row = messages.update().where(messages.c.thread == thread.key, messages.c.seq == seq)
        connection.execute(row.values(as_row(thread.key, replace(stored[place], message=new))))
    withdraw_evidence(connection, thread, withdrawn, erase=False)


def _is_tick(old: Message, new: Message) -> bool:
    """Whether only the system prompt's clock has moved, which takes no evidence away."""
    if not old.role == new.role == "system" or (before := fold(old.text)) == (after := fold(new.text)):
        return False
    return without_now(before) == without_now(after)


def _abandon(connection: Connection, thread: ThreadRecord, rank: float, kept: Collection[int]) -> None:
    later = read_rows(connection, rows_of(thread.key, messages.c.seq > int(rank) - 1, messages.c.role != "system"))
    remove(connection, thread, [each for each in later if each.rank > rank and each.seq not in kept], erase=False)


def _slipped_in(stored: list[Stored], found: Alignment) -> dict[int, float]:
    """Ranks for the new messages ahead of known ones, so that the same history is recognised the next time."""
    ranks: dict[int, float] = {}
    waiting: list[int] = []
    for index, message in enumerate(found.messages):
        if message.role in ("system", "summary"):
            continue
        if (place := found.places.get(index)) is None:
            waiting.append(index)
            continue
        high = stored[place].rank
        step = (high - (stored[place - 1].rank if place else high - 1)) / (len(waiting) + 1)
        ranks.update({each: high - step * count for count, each in enumerate(reversed(waiting), 1)})
        waiting = []
    return ranks


def _hide_covered(connection: Connection, thread: ThreadRecord, kept: Collection[int]) -> None:
    """Takes out of the view what the host's new summary stands for."""
    covered = (messages.c.seq < max(kept)) | (messages.c.role == "summary")
    others = messages.update().where(messages.c.thread == thread.key, messages.c.seq.not_in(list(kept)))
    connection.execute(others.where(covered, messages.c.role != "system").values(in_view=False))


def _prepend(connection: Connection, thread: ThreadRecord, older: Sequence[Message]) -> range:
    """Numbers them below all others, and below 1, so that none is taken for a reply to a later question."""
    first = connection.scalar(select(func.min(messages.c.seq)).where(messages.c.thread == thread.key)) or 0
    seqs = range(min(first, 0) - len(older), min(first, 0))
    _insert(connection, thread, list(map(Stored, seqs, older)))
    withdraw_evidence(connection, thread, seqs, erase=False)
    return seqs


def _insert(connection: Connection, thread: ThreadRecord, new: Sequence[Stored]) -> None:
    if new:
        _count(thread, len(new), sum(bytes_in(each.message) for each in new))
        shared = {"thread": thread.key, "in_view": True}
        rows = [as_row(thread.key, each) | shared | {"seq": each.seq} for each in new]
        connection.execute(messages.insert(), rows)


def _count(thread: ThreadRecord, count: int, size: int) -> None:
    thread.message_count += count
    thread.text_bytes += size


def _hold_to_limits(connection: Connection, thread: ThreadRecord) -> None:
    """After a write, which the error rolls back."""
    if limit := _limit_passed(connection, thread):
        raise LimitExceeded(
            f"The thread {thread.name!r} would be past the limit of {limit}. "
            "Delete messages from it, or start a new thread: trimmed and summarised messages still count."
        )


def _limit_passed(connection: Connection, thread: ThreadRecord) -> str | None:
    if thread.message_count > MAX_MESSAGES:
        return f"{MAX_MESSAGES:,} messages"
    if thread.text_bytes <= MAX_TEXT_BYTES:
        return None
    spoken = (messages.c.thread == thread.key, messages.c.role != "tool")
    # A body is longer than its words, so this mostly spares reading them.
    at_most = connection.scalar(select(func.sum(BODY_LENGTH)).where(*spoken)) or 0
    if at_most <= MAX_TEXT_BYTES and thread.text_bytes <= MAX_RESULT_BYTES:
        return None
    words = sum(bytes_in(each.message) for each in read_rows(connection, ROWS.where(*spoken)))
    if words > MAX_TEXT_BYTES:
        return "5 MB of text"
    return "50 MB of tool results" if thread.text_bytes - words > MAX_RESULT_BYTES else None
