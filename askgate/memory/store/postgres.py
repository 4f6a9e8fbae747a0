"""A store in PostgreSQL, through psycopg 3."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import finalize

from sqlalchemy import URL, Connection, Engine, create_engine
from sqlalchemy.exc import TimeoutError as PoolTimeout

from askgate.errors import InputError, StoreError
from askgate.memory.store import migrations

# libpq's own defaults wait for minutes or hours on a server that has vanished. The URL can override these.
_OPTIONS = {
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
    "client_encoding": "utf8",
}
# A pooler such as PgBouncer may give each transaction another session, so none may prepare statements or set options.
NO_SESSION_STATE = {"prepare_threshold": None}
_LOST = "the connection was lost. Try again when the server is back."
# By SQLSTATE, or by its first two characters.
_REASONS = {
    "08": _LOST,
    "57": _LOST,
    "25006": "the server is read-only. Use the primary.",
    "40": "it clashed with another transaction. Try again.",
    "42501": "this role lacks a privilege. Let it create and change the askgate_ tables.",
    "53": "the server is out of disk space, memory or connections. Free some, then try again.",
    "55P03": "another connection has kept it locked. Try again.",
    "XX": "the database is damaged. Restore it from a backup.",
}


class Postgres:
    def __init__(self, url: URL) -> None:
        if "@" in f"{url.host}{url.database}":  # the rest of a password, which errors would show as the host
            raise InputError("The store's URL has a second @. In a password, write it as %40.")
        self.name = f"The store {URL.create('postgresql', None, None, url.host, url.port, url.database)}"
        self._passwords = [str(word) for word in (url.password, *url.normalized_query.get("password", ())) if word]
        try:
            self._engine = create_engine(
                url.set(drivername="postgresql+psycopg", query={**_OPTIONS, **url.query}),
                isolation_level="READ COMMITTED",  # after waiting for a thread's lock, see what its holder wrote
                connect_args=NO_SESSION_STATE,
                pool_pre_ping=True,
                pool_timeout=60,
                hide_parameters=True,
            )
        except ImportError:
            raise StoreError("A PostgreSQL store needs its driver: pip install 'askgate[postgres]'") from None
        self._process = os.getpid()
        finalize(self, _disconnect, self._engine, self._process)

    def open(self) -> str | None:
        """The stored format."""
        with self.transaction(write=False) as connection:
            return migrations.stored_format(connection)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        """Writers need no more than readers here: they lock the rows that they change."""
        if self._process != os.getpid():
            _disconnect(self._engine, self._process)
            self._process = os.getpid()
        with self._engine.begin() as connection:
            connection.exec_driver_sql("SET LOCAL lock_timeout = '60s'")
            yield connection

    def explain(self, error: BaseException) -> str:
        if isinstance(error, PoolTimeout):
            return "all its connections stayed busy. Try again."
        if state := getattr(error, "sqlstate", None):
            other = f"the server reported {type(error).__name__} ({state}). See its log."
            return _REASONS.get(state) or _REASONS.get(state[:2], other)
        if not type(error).__module__.startswith("psycopg"):
            return f"a statement failed ({type(error).__name__})."
        # With no SQLSTATE the message is libpq's, about the connection, and quotes no row.
        said = str(error).partition("\n")[0]
        for password in self._passwords:
            said = said.replace(password, "***")
        return f"there is no connection ({said}). Check the URL and the server, then try again."

    def close(self) -> None:
        _disconnect(self._engine, self._process)


def _disconnect(engine: Engine, process: int) -> None:
    engine.dispose(close=process == os.getpid())  # after a fork the sockets are still the parent's
