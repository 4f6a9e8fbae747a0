"""Opens a store only if there is one, so that a mistyped path does not read as a store with nothing in it."""

import sqlite3
from contextlib import closing, suppress

from sqlalchemy.exc import SQLAlchemyError

from askgate.errors import InputError
from askgate.memory.store.database import Database, backend_for
from askgate.memory.store.sqlite import InProcess, SqliteFile


def open_existing(store: str) -> Database:
    with closing(backend_for(store)) as backend:
        if isinstance(backend, InProcess):
            raise InputError("An in-process store cannot be reached from outside. Give the gate a file or a server.")
        with suppress(SQLAlchemyError, sqlite3.Error, OSError):  # Database meets the same failure, and explains it
            if (isinstance(backend, SqliteFile) and not backend.path.exists()) or backend.open() is None:
                raise InputError(f"{backend.name} does not exist. Give the same path or URL as the gate's store.")
    return Database(store)
