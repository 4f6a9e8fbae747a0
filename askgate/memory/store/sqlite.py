"""SQLite stores: a file that processes share, or a bounded one in this process."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from time import monotonic, sleep
from weakref import WeakSet, finalize

from sqlalchemy import Connection, Engine, NullPool, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.schema import CreateIndex, CreateTable

from askgate.errors import StoreError
from askgate.memory.store import migrations
from askgate.memory.store.eviction import evictions, kept_bytes
from askgate.memory.store.tables import metadata

BUSY_SECONDS = 60
IN_PROCESS_BYTES = 64 * 2**20
_PAGE_BYTES = 4096
_REASONS = {
    sqlite3.SQLITE_BUSY: "another connection has kept it locked. Try again.",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened. Check its path and permissions.",
    sqlite3.SQLITE_CORRUPT: "the file is damaged. Restore it from a backup.",
    sqlite3.SQLITE_FULL: "it is out of space. Free some, then try again.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. Check it, then try again.",
    sqlite3.SQLITE_NOTADB: "the file is damaged, or is not a SQLite database. Check the path, or restore a backup.",
    sqlite3.SQLITE_READONLY: "it is read-only. The file and its folder must both be writable.",
}


class _Sqlite:
    """One connection, which threads take in turns: SQLite has only one writer at a time anyway."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._turn = threading.RLock()
        self._connection: Connection | None = None
        with _all_lock:
            _all.add(self)

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[Connection]:
        with self._turn:
            connection = self._connected()
            driver = _driver(connection)
            with connection.begin():
                # A writer locks before it reads, since SQLite does not wait for a reader that turns into a writer.
                driver.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                try:
                    yield connection
                    if write:
                        self._before_commit(connection)
                    driver.commit()
                finally:
                    driver.rollback()  # a failed commit can leave the transaction open

    def explain(self, error: BaseException) -> str:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the primary code
        kind = getattr(error, "sqlite_errorname", type(error).__name__)
        return _REASONS.get(code, f"it may be damaged ({kind}). If this lasts, restore it from a backup.")

    def close(self) -> None:
        with self._turn:
            if self._connection:
                self._disconnect()
                self._connection = None

    def _connected(self) -> Connection:
        if not self._connection:
            self._connection = self._connect()
            self._disconnect = finalize(self, self._connection.close)
            self._disconnect.atexit = False  # a daemon thread may still be using it
        return self._connection

    def _connect(self) -> Connection:
        raise NotImplementedError

    def _before_commit(self, connection: Connection) -> None:
        pass


class SqliteFile(_Sqlite):
    def __init__(self, path: Path) -> None:
        super().__init__(f"The store {path}")
        self.path = path
        self._engine = _engine(f"{path.as_uri()}?mode=rw")

    def open(self) -> str | None:
        """The stored format. Nothing is written before that is known to be ours."""
        try:
            with _all_lock:  # closing any handle of a file drops the locks that this process has on it
                self.path.touch(0o600, exist_ok=False)
        except FileExistsError:
            pass
        except OSError as error:
            raise StoreError(f"{self.name} cannot be made: {error.strerror}. Check its folder.") from None
        # Closing a writable connection would move a log that was left behind into the file.
        mode = "ro" if Path(f"{self.path}-wal").exists() else "rw"
        with self._turn:
            with _engine(f"{self.path.as_uri()}?mode={mode}").connect() as connection:
                found = migrations.stored_format(connection)
            self._insist("PRAGMA journal_mode = WAL")
        return found

    def purge(self) -> None:
        with self._turn:
            # secure_delete misses the copies left behind when rows moved between pages.
            _driver(self._connected()).execute("VACUUM")
            self._insist("PRAGMA wal_checkpoint(TRUNCATE)")

    def _connect(self) -> Connection:
        return self._engine.connect()

    def _insist(self, pragma: str) -> None:
        """For the pragmas that can give up at once on a busy file, by raising or by answering 1."""
        deadline = monotonic() + BUSY_SECONDS
        while monotonic() < deadline:
            try:
                if _driver(self._connected()).execute(pragma).fetchall()[0][0] != 1:
                    return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            sleep(0.01)
        busy = sqlite3.OperationalError()
        busy.sqlite_errorcode = sqlite3.SQLITE_BUSY
        raise busy


class InProcess(_Sqlite):
    def __init__(self) -> None:
        super().__init__("The in-process store")
        self._kept_bytes = 0

    def open(self) -> str | None:
        return migrations.FORMAT

    def _connect(self) -> Connection:
        engine, schema = _in_process()
        connection = engine.connect()
        # The ceiling is for what is never evicted: preferences, the records of runs, and the thread in use.
        ceiling = 4 * IN_PROCESS_BYTES // _PAGE_BYTES
        settings = f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA max_page_count = {ceiling}; PRAGMA temp_store = MEMORY;"
        _driver(connection).executescript(settings + schema)
        return connection

    def _before_commit(self, connection: Connection) -> None:
        # The records of runs come on top of the bound, or in time they would crowd out every live thread.
        bound, driver = min(IN_PROCESS_BYTES + self._kept_bytes, 3 * IN_PROCESS_BYTES), _driver(connection)
        if _used_bytes(driver) > bound:
            for _ in evictions(connection):
                if _used_bytes(driver) <= bound - IN_PROCESS_BYTES // 16:  # so that the next write need not look again
                    break
            self._kept_bytes = kept_bytes(connection)


def _used_bytes(driver: sqlite3.Connection) -> int:
    pages, free = (int(driver.execute(f"PRAGMA {name}").fetchone()[0]) for name in ("page_count", "freelist_count"))
    return (pages - free) * _PAGE_BYTES


@cache
def _in_process() -> tuple[Engine, str]:
    """Each connection of this engine is a new database. Sharing it shares the compiled statements."""
    engine = _engine("file::memory:")
    tables = metadata.sorted_tables
    steps: list[CreateTable | CreateIndex] = [
        *map(CreateTable, tables),
        *(CreateIndex(index) for table in tables for index in table.indexes),
    ]
    return engine, ";".join(str(step.compile(engine)) for step in steps)


def _engine(uri: str) -> Engine:
    def connect() -> sqlite3.Connection:
        driver = sqlite3.connect(uri, BUSY_SECONDS, uri=True, isolation_level=None, check_same_thread=False)
        try:
            for setting in ("foreign_keys = ON", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
                driver.execute(f"PRAGMA {setting}")
        except sqlite3.Error:
            driver.close()
            raise
        return driver

    engine = create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)
    event.listen(engine, "handle_error", _keep_connection)
    return engine


def _keep_connection(context: ExceptionContext) -> None:
    """On Ctrl-C SQLAlchemy would drop the connection, and an in-process store with it."""
    context.is_disconnect = False


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


_all: WeakSet[_Sqlite] = WeakSet()
_all_lock = threading.RLock()
_paused: list[_Sqlite] = []


def _before_fork() -> None:
    """A child that inherits an open file believes it has the parent's locks, and can lose what it commits."""
    _all_lock.acquire()
    for store in list(_all):
        store._turn.acquire()
        _paused.append(store)
        if isinstance(store, SqliteFile):
            store.close()  # each side connects again when it needs to


def _after_fork() -> None:
    while _paused:
        _paused.pop()._turn.release()
    _all_lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
