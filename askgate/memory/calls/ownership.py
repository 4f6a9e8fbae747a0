"""Whether a verdict is the business of whoever comes with its id."""

from sqlalchemy import select

from askgate.errors import InputError
from askgate.memory.calls.ledger import unknown_verdict
from askgate.memory.store.database import Database
from askgate.memory.store.tables import threads, verdicts


def check_owner(database: Database, verdict_id: str, user: str | None, thread: str | None) -> None:
    """Raises unless the verdict was made for `user`, and in `thread` if that is given. Neither ever changes."""
    query = select(threads.c.owner, threads.c.name).join(verdicts, verdicts.c.thread == threads.c.key)
    with database.transaction(write=False) as connection:
        found = connection.execute(query.where(verdicts.c.id == verdict_id)).first()
    if found is None:
        raise unknown_verdict(verdict_id)
    if found.owner != user:
        raise InputError("This question does not belong to this user, so nothing was stored. Pass the check's user=.")
    if thread not in (None, found.name):
        raise InputError("This question was asked in another thread, so nothing was stored. Pass the check's thread=.")
