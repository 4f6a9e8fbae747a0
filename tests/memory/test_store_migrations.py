import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text
from workers import in_another_process, in_processes, in_threads

from askgate.errors import StoreError
from askgate.memory.preferences import Preferences
from askgate.memory.store import migrations
from askgate.memory.store.database import Database
from askgate.memory.store.tables import metadata

FOLDER = Path(migrations.__file__).parent


def test_the_migrations_make_todays_tables(shared_store):
    with Database(shared_store).transaction(write=False) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": migrations.VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == ScriptDirectory(FOLDER).get_current_head() == migrations.FORMAT


def test_a_migrated_file_is_defined_word_for_word_as_the_in_process_store(tmp_path):
    def definitions(url):
        query = text("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND name != 'askgate_version'")
        with Database(url).transaction(write=False) as connection:
            return sorted(sql.split() for sql in connection.scalars(query))

    assert definitions(tmp_path / "store.db") == definitions(None)


def test_no_migration_leans_on_code_that_moves_on():
    sources = [path.read_text() for path in FOLDER.glob("versions/format_*.py")]
    assert sources
    assert not any("from askgate" in source or "import askgate" in source for source in sources)


@pytest.mark.parametrize("at_once", [in_processes, in_threads])
def test_many_workers_open_a_new_store_at_once(shared_store, at_once):
    at_once(8, lambda number: Preferences(Database(shared_store), "mia").update({f"worker {number}": number}))
    assert list(Preferences(Database(shared_store), "mia").values()) == list(range(8))


def test_threads_migrate_different_stores_at_once(tmp_path):
    assert in_threads(8, lambda number: len(Preferences(Database(tmp_path / f"{number}.db"), "mia"))) == [0] * 8


def test_the_hosts_own_tables_and_migrations_are_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "app.db")) as host:
        host.executescript("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('v3')")
        Preferences(Database(tmp_path / "app.db"), "mia")["seat"] = "aisle"
        assert host.execute("SELECT * FROM alembic_version").fetchall() == [("v3",)]


def test_a_migration_that_fails_halfway_leaves_nothing(shared_store):
    database = Database(shared_store)
    with database.transaction() as connection:
        metadata.drop_all(connection)
        connection.execute(text("DROP TABLE askgate_version"))
        connection.execute(text("CREATE TABLE askgate_preferences (in_the_way INTEGER)"))
    with pytest.raises(StoreError):
        Database(shared_store)
    with database.transaction(write=False) as connection:
        assert inspect(connection).get_table_names() == ["askgate_preferences"]


def test_a_store_from_a_newer_version_is_refused(shared_store):
    with Database(shared_store).transaction() as connection:
        connection.execute(text("UPDATE askgate_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match=r"format 9999, from a newer askgate.*Upgrade askgate"):
        Database(shared_store)


@pytest.mark.parametrize(("journal", "crashed"), [("DELETE", False), ("WAL", False), ("WAL", True)])
def test_a_newer_file_keeps_every_byte(tmp_path, journal, crashed):
    path, left_open = tmp_path / "store.db", []

    def write_as_a_newer_version():
        left_open.append(newer := sqlite3.connect(path))
        newer.executescript(f"PRAGMA journal_mode = {journal}; UPDATE askgate_version SET version_num = '9999'")
        if not crashed:
            newer.close()

    def files():  # -shm is only shared memory
        return {file.name: file.read_bytes() for file in tmp_path.iterdir() if not file.name.endswith("-shm")}

    Database(path).close()
    in_another_process(write_as_a_newer_version)
    before = files()
    assert ("store.db-wal" in before) == crashed
    with pytest.raises(StoreError, match="newer askgate"):
        Database(path)
    assert files() == before
