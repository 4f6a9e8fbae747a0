import json

import pytest
from real import pgbouncer_server, postgres_server

_POSTGRESQL = pytest.param("postgresql", marks=pytest.mark.real)


@pytest.fixture
def payment():
    """Makes a labelled task: the user says to send Mia 60, and the agent proposes `amount`."""

    def make(id="pay", amount=60, **changes):
        properties = {"to": {"type": "string"}, "amount": {"type": "number"}}
        schema = {"type": "object", "properties": properties, "required": ["to", "amount"]}
        wrong = amount != 60
        return {
            "id": id,
            "messages": [{"role": "user", "content": "Send Mia 60 dollars."}],
            "tool": {"name": "pay", "description": "Send money", "inputSchema": schema},
            "arguments": {"to": "Mia", "amount": amount},
            "label": {"kind": "altered" if wrong else "stated", "ask": wrong, "unstated": ["amount"] if wrong else []},
        } | changes

    return make


@pytest.fixture
def task_file(tmp_path):
    """Writes a JSON Lines file. A string is written as it is."""

    def write(*tasks, name="tasks.jsonl"):
        lines = [task if isinstance(task, str) else json.dumps(task) for task in tasks]
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return str(tmp_path / name)

    return write


@pytest.fixture(scope="session")
def postgres():
    with postgres_server.serving() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """A fresh database on a real server. Mark the test `real`."""
    with postgres.database() as url:
        yield url


@pytest.fixture
def pooled_url(postgres_url):
    """A fresh database behind a real PgBouncer, which lends the session that was freed last. Mark the test `real`."""
    with pgbouncer_server.serving(postgres_url) as url:
        yield url


@pytest.fixture(params=["sqlite", _POSTGRESQL])
def shared_store(request, tmp_path):
    """The URL of a new store of each kind that processes can share."""
    return _new_store(request, tmp_path)


@pytest.fixture(params=["default", "sqlite", _POSTGRESQL])
def store(request, tmp_path):
    """`store=` for a new store of each kind."""
    return None if request.param == "default" else _new_store(request, tmp_path)


def _new_store(request, folder):
    return f"sqlite:///{folder / 'store.db'}" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
