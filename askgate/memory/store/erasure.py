"""Removing a thread, a user, or whatever has grown old. A thread's other rows go with its own."""

from datetime import timedelta
from time import time

from askgate.errors import InputError
from askgate.inputs.names import read_name, read_optional_name
from askgate.memory.store.database import Database
from askgate.memory.store.tables import preferences, threads
from askgate.memory.store.threads import HAS_UNKNOWN_OUTCOME, find_thread


def forget_thread(database: Database, name: str, user: str | None) -> bool:
    """Whether there was such a thread."""
    with database.transaction() as connection:
        if thread := find_thread(connection, read_name("thread", name), read_optional_name("user", user)):
            connection.execute(threads.delete().where(threads.c.key == thread.key))
    database.purge()  # even if nothing was found: an earlier attempt may have stopped just here
    return thread is not None


def forget_user(database: Database, user: str) -> int:
    """Removes the user's preferences and threads, and counts the threads."""
    owner = read_name("user", user)
    with database.transaction() as connection:
        count = connection.execute(threads.delete().where(threads.c.owner == owner)).rowcount
        connection.execute(preferences.delete().where(preferences.c.owner == owner))
    database.purge()
    return count


def expire(database: Database, older_than: timedelta) -> int:
    """Removes and counts the threads unused for that long.

    Preferences stay. So does a thread with a call of unknown outcome: it is the only record that the call may have run.
    """
    if not isinstance(older_than, timedelta) or older_than < timedelta(0):
        raise InputError(f"older_than is {older_than!r:.60}. Give an age such as timedelta(days=30), not negative.")
    with database.transaction() as connection:
        unused = threads.c.updated_at <= time() - older_than.total_seconds()
        count = connection.execute(threads.delete().where(unused, ~HAS_UNKNOWN_OUTCOME)).rowcount
    database.purge()
    return count
