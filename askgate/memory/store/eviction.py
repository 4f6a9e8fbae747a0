"""Making room in the default store. A named thread keeps the record of its runs, or a replay would repeat them."""

from collections.abc import Iterator

from sqlalchemy import Connection, Text, exists, func, select, type_coerce

from askgate.memory.store.tables import answers, messages, terms, threads, verdicts
from askgate.memory.store.threads import HAS_UNKNOWN_OUTCOME

_LONGEST_KEPT_OUTCOME = 1_024
_MOST_HEARD = 5
_BYTES_AROUND_A_RECORD = 2_048  # indexes, and the unused part of its page
_IS_RUN = verdicts.c.status.in_(("claimed", "done"))
_HAS_LONG_OUTCOME = func.length(verdicts.c.outcome) > _LONGEST_KEPT_OUTCOME
_OF_THREAD = verdicts.c.thread == threads.c.key
_IS_ONLY_RECORDS = (
    (threads.c.message_count == 0)
    & threads.c.name.is_not(None)
    & (type_coerce(threads.c.state, Text) == "{}")
    & exists().where(_OF_THREAD)
    & ~exists().where(_OF_THREAD, ~_IS_RUN | _HAS_LONG_OUTCOME)
)


def evictions(connection: Connection) -> Iterator[None]:
    """Each step empties the least recently used thread. Those with an unknown outcome go last, and the newest never."""
    in_use = select(threads.c.key).order_by(threads.c.updated_at.desc(), threads.c.key.desc()).limit(1)
    # Without a name a thread cannot be replayed: its verdict is simply unknown afterwards.
    keeps_runs = HAS_UNKNOWN_OUTCOME | (threads.c.name.is_not(None) & exists().where(_OF_THREAD, _IS_RUN))
    idle = select(threads.c.key, keeps_runs).where(threads.c.key.not_in(in_use), ~_IS_ONLY_RECORDS)
    for key, has_runs in connection.execute(idle.order_by(HAS_UNKNOWN_OUTCOME, threads.c.updated_at)).all():
        if has_runs:
            _keep_only_runs(connection, key)
        else:
            connection.execute(threads.delete().where(threads.c.key == key))
        yield


def kept_bytes(connection: Connection) -> int:
    """About how much the records of emptied threads take."""
    size = func.length(verdicts.c.proposal) + func.length(verdicts.c.progress) + func.length(verdicts.c.body)
    emptied = select(threads.c.key).where(threads.c.message_count == 0)
    return connection.scalar(select(func.sum(size + _BYTES_AROUND_A_RECORD)).where(verdicts.c.thread.in_(emptied))) or 0


def _keep_only_runs(connection: Connection, key: int) -> None:
    connection.execute(verdicts.delete().where(verdicts.c.thread == key, ~_IS_RUN))
    runs = select(verdicts.c.key, verdicts.c.proposal, verdicts.c.outcome, _HAS_LONG_OUTCOME)
    for run, proposal, outcome, is_long in connection.execute(runs.where(verdicts.c.thread == key)).all():
        spoken = (messages.c.thread == key, messages.c.role == "user", messages.c.seq <= outcome["position"])
        heard = select(messages.c.digest).where(*spoken).order_by(messages.c.seq.desc()).limit(_MOST_HEARD)
        outcome["heard"] = outcome.get("heard") or connection.scalars(heard).all()
        outcome |= {"result": None, "note": "", "is_dropped": True} if is_long else {}
        kept = {"outcome": outcome, "proposal": proposal | {"facts": None}}
        connection.execute(verdicts.update().where(verdicts.c.key == run).values(kept))
    for table in (messages, terms, answers):
        connection.execute(table.delete().where(table.c.thread == key))
    emptied = {"message_count": 0, "text_bytes": 0, "indexed_through": 0, "state": {}, "edits": threads.c.edits + 1}
    connection.execute(threads.update().where(threads.c.key == key).values(emptied))
