import multiprocessing
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing

import pytest
from sqlalchemy import event, func, select, text
from workers import in_another_process, in_processes, in_threads

from askgate.errors import InputError, StoreError
from askgate.memory.preferences import Preferences, write_preference
from askgate.memory.store.database import Database
from askgate.memory.store.tables import threads
from askgate.memory.store.threads import open_thread, save_thread


def test_a_path_and_its_url_are_one_store_wherever_the_process_moves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    database = Database("我的 store #1.db")
    monkeypatch.chdir(tmp_path.parent)
    in_another_process(lambda: Preferences(database, "mia").update(seat="aisle"))
    path = tmp_path / "我的 store #1.db"
    assert Preferences(Database(path), "mia") == Preferences(Database(f"sqlite:///{path}"), "mia") == {"seat": "aisle"}


def test_only_its_owner_can_read_a_new_store_or_its_log(tmp_path):
    mia = Preferences(Database(tmp_path / "store.db"), "mia")
    mia["seat"] = "aisle"
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"store.db": 0o600, "store.db-wal": 0o600, "store.db-shm": 0o600}


@pytest.mark.parametrize("url", [None, ":memory:", "sqlite://", "sqlite:///:memory:"])
def test_in_process_stores_share_nothing(url):
    first, second = Preferences(Database(url), "mia"), Preferences(Database(url), "mia")
    first["seat"] = "aisle"
    assert (first, second) == ({"seat": "aisle"}, {})


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("mysql://mia:hunter2@db.invalid/x", "only SQLite and PostgreSQL"),
        ("postgresql://mia:hunter2@db.invalid:port/x", "neither a path nor a URL"),
        ("postgresql:/mia:hunter2@db.invalid/x", "neither a path nor a URL"),
        ("postgresql://mia:a@hunter2@db.invalid/x", "%40"),
        ("sqlite://store.db", "three slashes"),
        ("sqlite:///store.db?mode=ro", "no options"),
        ("", "neither a path nor a URL"),
        (7, "neither a path nor a URL"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(url, advice):
    with pytest.raises(InputError, match=advice) as caught:
        Database(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("where", ["missing/store.db", "."])
def test_a_path_that_cannot_hold_a_store_is_named(tmp_path, where):
    with pytest.raises(StoreError, match=tmp_path.name):
        Database(tmp_path / where)


def test_a_missing_driver_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r"askgate\[postgres\]"):
        Database(f"postgresql:///x?host={tmp_path}")


@pytest.mark.real
@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg", "postgresql+asyncpg"])
def test_any_postgresql_scheme_reaches_the_same_store(postgres_url, scheme):
    Preferences(Database(postgres_url), "mia")["seat"] = "aisle"
    assert Preferences(Database(postgres_url.replace("postgresql", scheme)), "mia") == {"seat": "aisle"}


@pytest.mark.real
def test_a_wrong_password_is_reported_but_not_shown(postgres):
    password = "hunter2"
    with pytest.raises(StoreError, match="authentication failed") as caught:
        Database(postgres.url("postgres").replace(postgres.password, password))
    assert password not in "".join(traceback.format_exception(caught.value))


def test_opening_a_current_store_does_not_load_alembic(tmp_path):
    Database(tmp_path / "store.db").close()
    script = "import sys; from askgate.memory.store.database import Database as D; D(sys.argv[1]); D(None)"
    script += "; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "store.db"], text=True).split()
    assert "sqlalchemy" in loaded
    assert "alembic" not in loaded


def test_a_failed_statement_rolls_back_and_quotes_no_text(store):
    database, name = Database(store), "her diagnosis"
    with pytest.raises(StoreError) as caught, database.transaction() as connection:
        open_thread(connection, name, "mia")
        connection.execute(text("INSERT INTO askgate_threads (key, name) VALUES (9, :name)"), {"name": name})
    assert name not in "".join(traceback.format_exception(caught.value))
    with database.transaction(write=False) as connection:
        assert connection.scalar(select(func.count()).select_from(threads)) == 0


def test_an_interrupt_rolls_back_and_leaves_the_store_usable(store):
    def interrupt(*_):
        raise KeyboardInterrupt

    database = Database(store)
    Preferences(database, "mia")["seat"] = "aisle"
    with pytest.raises(KeyboardInterrupt), database.transaction() as connection:
        event.listen(connection, "after_cursor_execute", interrupt, once=True)
        write_preference(connection, "mia", "seat", "window")
    assert Preferences(database, "mia") == {"seat": "aisle"}


def test_a_closed_store_says_so(store):
    database = Database(store)
    database.close()
    database.close()
    with pytest.raises(StoreError, match="closed"):
        Preferences(database, "mia")["seat"] = "aisle"


def count_up(database):
    for _ in range(5):
        with database.transaction() as connection:
            thread = open_thread(connection, "shared", None)
            thread.edits += 1
            save_thread(connection, thread)
    return thread.edits


def test_threads_lose_no_update(store):
    database = Database(store)
    assert max(in_threads(8, lambda _: count_up(database))) == 40


def test_forked_workers_lose_no_update_and_leave_the_parent_its_connection(shared_store):
    database = Database(shared_store)
    count_up(database)
    in_processes(4, lambda _: count_up(database))
    assert count_up(database) == 30


def test_a_child_keeps_what_it_writes_after_its_parent_has_closed_the_file(tmp_path):
    database, forking = Database(tmp_path / "store.db"), multiprocessing.get_context("fork")
    count_up(database)
    turn = forking.Barrier(2)

    def outlast_the_parent():
        count_up(database)
        turn.wait(60)
        turn.wait(60)
        count_up(database)

    child = forking.Process(target=outlast_the_parent)
    child.start()
    turn.wait(60)
    database.close()
    turn.wait(60)
    child.join()
    assert count_up(Database(tmp_path / "store.db")) == 20


def test_a_store_that_stays_locked_gives_up_with_a_reason(tmp_path, monkeypatch):
    monkeypatch.setattr("askgate.memory.store.sqlite.BUSY_SECONDS", 0.2)
    mia = Preferences(Database(tmp_path / "store.db"), "mia")
    with closing(sqlite3.connect(tmp_path / "store.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"):
            mia["seat"] = "window"
    mia["seat"] = "aisle"
    assert mia == {"seat": "aisle"}
