"""The host's own task state in a thread."""

import json
from collections.abc import ItemsView, Iterator, Mapping, MutableMapping, ValuesView
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, select

from askgate.errors import InputError
from askgate.inputs.plain import Copier
from askgate.memory.store.database import Database
from askgate.memory.store.tables import threads
from askgate.memory.store.threads import find_thread, open_thread, save_thread


class State(MutableMapping[str, Any]):
    """JSON data by name. Each change is stored at once; a value that is read is a copy."""

    def __init__(self, database: Database, thread: str, user: str | None) -> None:
        self._database, self._thread, self._user = database, thread, user

    def __getitem__(self, name: str) -> Any:
        return self._read()[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self.update({name: value})

    def __delitem__(self, name: str) -> None:
        with self._changing() as state:
            del state[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def __repr__(self) -> str:
        return repr(self._read())

    def items(self) -> ItemsView[str, Any]:
        return self._read().items()

    def values(self) -> ValuesView[Any]:
        return self._read().values()

    def update(self, other: Any = (), /, **values: Any) -> None:
        changes = _as_data(dict(other, **values))
        with self._changing() as state:
            state.update(changes)

    def clear(self) -> None:
        self.replace({})

    def replace(self, values: Mapping[str, Any]) -> None:
        new = _as_data(values)
        with self._changing() as state:
            state.clear()
            state.update(new)

    def _read(self) -> dict[str, Any]:
        with self._database.transaction() as connection:
            thread = find_thread(connection, self._thread, self._user)
            return _state_of(connection, thread.key) if thread else {}

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Any]]:
        with self._database.transaction() as connection:
            thread = open_thread(connection, self._thread, self._user)
            state = _state_of(connection, thread.key)
            yield state
            Copier("state").copy(state)  # holds the whole to the limits
            connection.execute(threads.update().where(threads.c.key == thread.key).values(state=state))
            save_thread(connection, thread)


def _state_of(connection: Connection, key: int) -> dict[str, Any]:
    return connection.scalar(select(threads.c.state).where(threads.c.key == key)) or {}


def _as_data(values: object) -> dict[str, Any]:
    if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
        raise InputError('state must map strings to JSON data, such as {"step": 2}.')
    data: dict[str, Any] = Copier("state").copy(values)
    try:
        json.dumps(data, allow_nan=False)
    except ValueError:
        raise InputError("state: a number is not finite, so it is not JSON data. Store it as text.") from None
    return data
