"""The store's database: opening it, transactions, and one kind of error for whatever goes wrong in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from askgate.errors import InputError, StoreError
from askgate.memory.store import migrations
from askgate.memory.store.postgres import Postgres
from askgate.memory.store.sqlite import InProcess, SqliteFile

_FORMS = "Give a file's path, sqlite:///path/to/file.db or postgresql://user:password@host/database."


class Database:
    """Safe to share between threads, and to use after a fork. Transactions do not nest."""

    def __init__(self, url: str | PathLike[str] | None) -> None:
        self._backend = backend_for(url)
        self._closed = False
        try:
            with self._explained():
                if self._backend.open() != migrations.FORMAT:
                    with self._backend.transaction(write=True) as connection:
                        migrations.upgrade(connection)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[Connection]:
        """Commits durably on leaving, and rolls back on any exception."""
        with self._explained(), self._backend.transaction(write=write) as connection:
            yield connection

    def purge(self) -> None:
        """After erasing, and outside a transaction: leaves no copy of the text in SQLite's file or log."""
        if isinstance(self._backend, SqliteFile):
            with self._explained("is erased, but its files may still hold the text, so erase again"):
                self._backend.purge()

    def close(self) -> None:
        self._closed = True
        self._backend.close()

    @contextmanager
    def _explained(self, what: str = "cannot be used") -> Iterator[None]:
        if self._closed:
            raise StoreError(f"{self._backend.name} is closed. Make a new Gate.")
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            # Not chained: a driver's own message can quote a row.
            raise StoreError(f"{self._backend.name} {what}: {self._backend.explain(cause)}") from None


def backend_for(store: str | PathLike[str] | None) -> InProcess | SqliteFile | Postgres:
    if store is None:
        return InProcess()
    url = _read_url(store)
    kind = url.get_backend_name()
    if kind in ("postgresql", "postgres"):
        return Postgres(url)
    if kind != "sqlite":
        raise InputError(f"The store is a {kind} URL, and only SQLite and PostgreSQL are supported. {_FORMS}")
    if url.host or url.username or url.query:
        raise InputError(f"The store's SQLite URL takes a path after three slashes, and no options. {_FORMS}")
    if not url.database or url.database == ":memory:":
        return InProcess()
    return SqliteFile(Path(url.database).expanduser().resolve())


def _read_url(store: object) -> URL:
    text = fspath(store) if isinstance(store, str | PathLike) else None
    if isinstance(text, str) and text.strip() and "\0" not in text:
        # A mistyped URL must not become a file of that name, which other workers would not share.
        if not text.startswith(("sqlite:", "postgres:", "postgresql:")) and "://" not in text:
            return URL.create("sqlite", database=text)
        try:
            return make_url(text)
        except (ArgumentError, ValueError):
            pass
    raise InputError(f"The store is neither a path nor a URL. {_FORMS}")  # unquoted: it may hold a password
