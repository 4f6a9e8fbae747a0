import random
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from payments import PAY, ask_amount, clear_payment, pay, time_out, user_says
from sqlalchemy import func, select

from askgate import Gate, NotCleared
from askgate.errors import InputError, OutcomeUnknown, StoreError, UnknownVerdict
from askgate.memory.store.database import Database
from askgate.memory.store.tables import metadata, threads
from askgate.memory.store.threads import open_thread


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.glob("store.db*"))


def test_forgetting_a_user_takes_their_threads_and_preferences_and_nobody_elses(store):
    gate = Gate(store=store)
    anns = [clear_payment(gate, thread, user="ann") for thread in ("rent", "gift", None)]
    bobs = clear_payment(gate, "loan", user="bob")
    gate.preferences("ann")["seat"] = gate.preferences("bob")["seat"] = "aisle"
    gate.forget("ann")
    for verdict in anns:
        with pytest.raises(UnknownVerdict):
            gate.run(verdict.id, pay)
    assert (gate.preferences("ann"), gate.preferences("bob")) == ({}, {"seat": "aisle"})
    assert gate.run(bobs.id, pay) == "60 to Mia"


def test_only_its_owner_forgets_a_thread_and_their_preferences_stay(store):
    gate = Gate(store=store)
    verdict = clear_payment(gate, "rent", user="ann")
    gate.preferences("ann")["seat"] = "aisle"
    with pytest.raises(InputError, match="does not belong"):
        gate.thread("rent", user="bob").forget()
    assert gate.run(verdict.id, pay) == "60 to Mia"
    gate.thread("rent", user="ann").forget()
    with pytest.raises(UnknownVerdict):
        gate.run(verdict.id, pay)
    assert gate.preferences("ann") == {"seat": "aisle"}


def test_forgetting_leaves_no_row_in_any_table(shared_store):
    gate = Gate(store=shared_store)
    gate.run(gate.answer(ask_amount(gate, "rent", user="ann").id, {"amount": 60}).id, pay)
    gate.preferences("ann")["seat"] = "aisle"
    gate.forget("ann")
    with Database(shared_store).transaction(write=False) as connection:
        assert {connection.scalar(select(func.count()).select_from(table)) for table in metadata.sorted_tables} == {0}


def test_forgetting_leaves_no_byte_in_the_file_or_its_log(tmp_path):
    gate, other_worker = Gate(store=tmp_path / "store.db"), Gate(store=tmp_path / "store.db")
    chance = random.Random(0)
    for number in range(40):  # two users' rows share pages, which split and overflow
        user = chance.choice(["zebedee", "bartholomew"])
        aside = f"Greetings from {user}. " * chance.choice([1, 5, 300])
        verdict = clear_payment(other_worker, f"{number} {user}", aside, user=user)
        gate.run(verdict.id, lambda to, amount, user=user: f"receipt for {user}")
        gate.preferences(user)[f"nickname {number}"] = user
    assert b"zebedee" in on_disk(tmp_path)
    gate.forget("zebedee")
    assert b"zebedee" not in on_disk(tmp_path)
    assert b"bartholomew" in on_disk(tmp_path)


def test_forgetting_finds_the_copies_left_where_rows_moved_between_pages(tmp_path):
    database, chance = Database(tmp_path / "store.db"), random.Random(0)
    with database.transaction() as connection:
        for _ in range(600):
            user = chance.choice(["zebedee", "bartholomew"])
            open_thread(connection, f"{chance.random()} {user * chance.randint(1, 20)}", user)
    Gate(store=tmp_path / "store.db").forget("zebedee")
    assert on_disk(tmp_path).count(b"zebedee") == 0


def test_forgetting_says_so_when_a_reader_pins_the_log_and_can_be_repeated(tmp_path, monkeypatch):
    monkeypatch.setattr("askgate.memory.store.sqlite.BUSY_SECONDS", 0.2)
    gate = Gate(store=tmp_path / "store.db")
    clear_payment(gate, "rent", user="zebedee")
    with closing(sqlite3.connect(tmp_path / "store.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM askgate_threads")
        with pytest.raises(StoreError, match="may still hold the text"):
            gate.forget("zebedee")
    gate.forget("zebedee")
    assert b"zebedee" not in on_disk(tmp_path)


def test_expiry_counts_from_a_threads_last_use(shared_store):
    gate = Gate(store=shared_store)
    stale, revived = clear_payment(gate, "stale"), ask_amount(gate, "revived")
    with Database(shared_store).transaction() as connection:
        connection.execute(
            threads.update().values(updated_at=threads.c.updated_at - timedelta(days=31).total_seconds())
        )
    revived = gate.answer(revived.id, {"amount": 25})
    assert [gate.expire(timedelta(days=days)) for days in (32, 30, 30)] == [0, 1, 0]
    assert gate.run(revived.id, pay) == "25 to Mia"
    with pytest.raises(UnknownVerdict):
        gate.run(stale.id, pay)


def test_expiry_spares_preferences_and_an_unknown_outcome_until_it_is_recorded(store):
    gate = Gate(store=store)
    gate.preferences("ann")["seat"] = "aisle"
    verdict = clear_payment(gate, "rent", user="ann")
    with pytest.raises(TimeoutError):
        gate.run(verdict.id, time_out)
    assert gate.expire(timedelta(0)) == 0
    gate.record(verdict.id, happened=True)
    assert gate.expire(timedelta(0)) == 1
    assert gate.preferences("ann") == {"seat": "aisle"}


@pytest.mark.parametrize("age", [30, None, timedelta(days=-1)])
def test_expiry_needs_an_age(age):
    with pytest.raises(InputError, match="older_than"):
        Gate().expire(age)


def test_forgetting_nobody_is_refused_rather_than_taking_the_threads_without_a_user():
    with pytest.raises(InputError, match="user"):
        Gate().forget(None)


@pytest.fixture
def small_gate(monkeypatch):
    monkeypatch.setattr("askgate.memory.store.sqlite.IN_PROCESS_BYTES", 300_000)
    return Gate()


def fill(gate, thread, size):
    gate.run(clear_payment(gate, thread).id, lambda to, amount: "x" * size)


def test_the_default_store_drops_the_least_recently_used_threads(small_gate):
    gate = small_gate
    gate.preferences("ann")["seat"] = "aisle"
    idle, unknown, busy = clear_payment(gate, "idle"), clear_payment(gate, "unknown"), clear_payment(gate, "busy")
    with pytest.raises(TimeoutError):
        gate.run(unknown.id, time_out)
    gate.run(busy.id, pay)
    for number in range(15):
        fill(gate, f"filler {number}", 30_000)
        gate.thread("busy").state = {"step": number}
    with pytest.raises(UnknownVerdict):
        gate.run(idle.id, pay)
    with pytest.raises(OutcomeUnknown):
        gate.run(unknown.id, pay)
    assert gate.run(busy.id, time_out) == "60 to Mia"
    assert gate.preferences("ann") == {"seat": "aisle"}


def test_the_thread_in_use_outgrows_the_bound_but_not_the_ceiling(small_gate):
    verdict = clear_payment(small_gate, "huge")
    small_gate.run(verdict.id, lambda to, amount: "x" * 400_000)
    assert len(small_gate.run(verdict.id, time_out)) == 400_000
    with pytest.raises(StoreError, match="out of space"):
        fill(small_gate, "larger still", 2_000_000)


def crowd_out(gate, name):
    for number in range(4):
        fill(gate, f"{name} {number}", 200_000)


@pytest.mark.parametrize("call_id", ["1", "2", None])
@pytest.mark.parametrize("size", [10, 400_000])
def test_a_replay_in_an_emptied_thread_is_asked_about(small_gate, size, call_id):
    gate, said, call = small_gate, user_says("Send Mia 60 dollars."), {"to": "Mia", "amount": 60}
    verdict = gate.check(said, PAY, call, thread="t", call_id="1")
    gate.run(verdict.id, lambda to, amount: "x" * size)
    for name in ("first", "second"):
        crowd_out(gate, name)
        assert gate.thread("t").messages == []
        assert gate.check(said, PAY, call, thread="t", call_id=call_id).unresolved == ["$action"]
    if size == 10:
        assert gate.run(verdict.id, time_out) == "x" * size
    else:
        with pytest.raises(NotCleared, match="already run"):
            gate.run(verdict.id, time_out)
    said += [{"role": "assistant", "content": "Sent."}, *user_says("Please send it again")]
    assert gate.check(said, PAY, call, thread="t").cleared
