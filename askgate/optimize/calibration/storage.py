"""Opens a study in Optuna's own storage, and explains its failures without the password."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import sleep

import optuna
from optuna.exceptions import StorageInternalError
from optuna.storages import BaseStorage, InMemoryStorage, RDBStorage
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from askgate.errors import InputError, StoreError
from askgate.memory.store.postgres import NO_SESSION_STATE

_FORMS = "Give sqlite:///path/to/study.db or postgresql://user:password@host/database."
_PACKAGES = {
    "psycopg": "'askgate[postgres]'",
    "psycopg2": "psycopg2-binary",
    "mysqldb": "mysqlclient",
    "pymysql": "pymysql",
}


def _read_url(storage: str) -> URL:
    try:
        url = make_url(storage)
    except (ArgumentError, ValueError):
        raise InputError(f"The storage is not a URL. {_FORMS}") from None  # unquoted: it may hold a password
    if url.get_backend_name() == "sqlite":
        if url.database in (None, "", ":memory:"):
            raise InputError(f"The storage names no file. {_FORMS}")
        return url.set(query={"timeout": "60", **url.query})
    if "@" in f"{url.host}{url.database}":  # the rest of a password, which errors would show as the host
        raise InputError("The storage's URL has a second @. In a password, write it as %40.")
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    return url


@contextmanager
def opened(address: str | None) -> Iterator[BaseStorage]:
    with _quiet():
        if address is None:
            yield InMemoryStorage()
            return
        url = _read_url(address)
        with _explained(url):
            storage = _connect(url)
            try:
                yield storage
            finally:
                storage.remove_session()
                storage.engine.dispose()


def _connect(url: URL, attempts: int = 8) -> RDBStorage:
    # Optuna passes the URL through str.format.
    text = url.render_as_string(hide_password=False).replace("{", "{{").replace("}", "}}")
    connecting = NO_SESSION_STATE if url.get_driver_name() == "psycopg" else {}
    try:
        return RDBStorage(text, {"pool_pre_ping": True, "connect_args": connecting})
    except DBAPIError as error:
        # Of processes that create the tables at once, all but one fail. With no statement, it never connected.
        if error.statement is None or attempts == 1:
            raise
    except RuntimeError as error:  # the tables are another version's
        raise StorageInternalError(str(error)) from None
    sleep(0.25)
    return _connect(url, attempts - 1)


@contextmanager
def _explained(url: URL) -> Iterator[None]:
    name = URL.create(url.get_backend_name(), None, None, url.host, url.port, url.database)
    try:
        yield
    except ImportError as error:
        raise StoreError(f"The storage {name} needs its driver: {_how_to_install(url, error)}") from None
    except ArgumentError:
        raise InputError(f"The storage {name} is not a database that SQLAlchemy knows. {_FORMS}") from None
    except (SQLAlchemyError, StorageInternalError) as error:
        said = str(error.__cause__ or error).partition("\n")[0]
        for password in filter(None, (url.password, *url.normalized_query.get("password", ()))):
            said = said.replace(str(password), "***")
        advice = "Check the URL and the database, then run again: finished trials are kept."
        raise StoreError(f"The storage {name} cannot be used ({said}). {advice}") from None


def _how_to_install(url: URL, error: ImportError) -> str:
    driver = url.get_driver_name()
    if package := _PACKAGES.get(driver):
        return f"pip install {package}"
    # Optuna raises an ImportError of its own, which names no module.
    return f"install what SQLAlchemy's {driver} dialect needs ({error.__cause__ or error})."


@contextmanager
def _quiet() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(max(verbosity, logging.WARNING))
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
