"""A thread's own row. Whoever changes anything in a thread locks this row first."""

from dataclasses import asdict, dataclass, fields
from time import time

from sqlalchemy import ColumnElement, Connection, bindparam, exists, select
from sqlalchemy.dialects import postgresql, sqlite

from askgate.errors import InputError
from askgate.memory.store.tables import threads, verdicts


@dataclass(slots=True)
class ThreadRecord:
    key: int
    name: str | None
    owner: str | None
    last_seq: int = 0
    edits: int = 0
    message_count: int = 0
    text_bytes: int = 0
    indexed_through: int = 0


HAS_UNKNOWN_OUTCOME = exists().where(verdicts.c.thread == threads.c.key, verdicts.c.status == "claimed")
_COLUMNS = [threads.c[field.name] for field in fields(ThreadRecord)]
_SAVE = threads.update().where(threads.c.key == bindparam("which"))


def find_thread(connection: Connection, name: str, user: str | None) -> ThreadRecord | None:
    """The thread, locked until the transaction ends, if it exists."""
    thread = _locked(connection, threads.c.name == name)
    if thread and thread.owner != user:
        raise InputError(f"The thread {name!r} does not belong to this user. Pass its own user=, or use a new thread.")
    return thread


def open_thread(connection: Connection, name: str | None, user: str | None) -> ThreadRecord:
    """`find_thread`, but it is made if need be. One without a name is always new."""
    while True:
        if name is not None and (thread := find_thread(connection, name, user)):
            return thread
        row = asdict(ThreadRecord(0, name, user)) | {"created_at": time(), "updated_at": time(), "state": {}}
        del row["key"]
        insert = (postgresql if connection.dialect.name == "postgresql" else sqlite).insert(threads)
        # Nothing comes back if another worker has just made it.
        if key := connection.scalar(insert.on_conflict_do_nothing().returning(threads.c.key), row):
            return ThreadRecord(key, name, user)


def lock_thread(connection: Connection, key: int) -> ThreadRecord | None:
    return _locked(connection, threads.c.key == key)


def save_thread(connection: Connection, thread: ThreadRecord) -> None:
    """Writes the counters, and marks the thread as used now."""
    counters = {name: value for name, value in asdict(thread).items() if name not in ("key", "name", "owner")}
    connection.execute(_SAVE, {"which": thread.key, "updated_at": time(), **counters})


def _locked(connection: Connection, which: ColumnElement[bool]) -> ThreadRecord | None:
    row = connection.execute(select(*_COLUMNS).where(which).with_for_update()).first()
    return ThreadRecord(*row) if row else None
