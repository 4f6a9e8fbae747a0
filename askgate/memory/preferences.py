"""A user's standing defaults, which outlive threads."""

import json
from collections.abc import ItemsView, Iterator, MutableMapping, ValuesView
from time import time
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import ColumnElement, Connection, bindparam, select
from sqlalchemy.dialects import postgresql, sqlite

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.names import read_name
from askgate.memory.store.database import Database
from askgate.memory.store.tables import preferences

_LARGEST_BYTES = 2**16  # every check of the user reads them all
_OF_USER = select(preferences.c.name, preferences.c.value).where(preferences.c.owner == bindparam("user"))


class Preferences(MutableMapping[str, Any]):
    """One user's preferences by name. Each change is stored at once; a value that is read is a copy."""

    def __init__(self, database: Database, user: str) -> None:
        self._database = database
        self._user = read_name("user", user)

    def __getitem__(self, name: str) -> Any:
        return self._read()[name]

    def __setitem__(self, name: str, value: Any) -> None:
        with self._database.transaction() as connection:
            write_preference(connection, self._user, name, value)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._erase(preferences.c.name == name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def __repr__(self) -> str:
        return f"Preferences(user={self._user!r})"

    def items(self) -> ItemsView[str, Any]:
        return self._read().items()

    def values(self) -> ValuesView[Any]:
        return self._read().values()

    def clear(self) -> None:
        self._erase()

    def _read(self) -> dict[str, Any]:
        with self._database.transaction(write=False) as connection:
            return read_preferences(connection, self._user)

    def _erase(self, *which: ColumnElement[bool]) -> None:
        with self._database.transaction() as connection:
            connection.execute(preferences.delete().where(preferences.c.owner == self._user, *which))
        self._database.purge()


def read_preferences(connection: Connection, user: str | None) -> dict[str, Any]:
    if user is None:
        return {}
    # Sorted here, because the databases order text differently.
    return dict(sorted((row.name, row.value) for row in connection.execute(_OF_USER, {"user": user})))


def write_preference(connection: Connection, user: str, name: str, value: object) -> None:
    if not isinstance(name, str):
        raise InputError(f"A preference's name is {name!r:.60}. Give a string.")
    changes = {"value": _as_data(read_name("A preference's name", name), value), "updated_at": time()}
    insert = (postgresql if connection.dialect.name == "postgresql" else sqlite).insert(preferences)
    row = insert.values(owner=user, name=name, **changes)
    connection.execute(row.on_conflict_do_update(index_elements=["owner", "name"], set_=changes))


def _as_data(name: str, value: object) -> Any:
    try:
        data = to_jsonable_python(value)
        size = len(json.dumps(data, allow_nan=False))
    except (ValueError, TypeError, RecursionError):
        raise InputError(
            f"The preference {name!r} is a {type(value).__name__} that is not JSON data. "
            "Give text, finite numbers, booleans, dates, or lists and dicts of them."
        ) from None
    if size > _LARGEST_BYTES:
        raise LimitExceeded(f"The preference {name!r} is {size:,} bytes as JSON. Keep it within {_LARGEST_BYTES:,}.")
    return data
