import random
import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest
from payments import Bank, ask_amount, clear_payment, pay
from real import postgres_server
from workers import in_another_process

from askgate import Gate
from askgate.errors import OutcomeUnknown, StoreError


@contextmanager
def files_limited_to(size):
    """A full disk, as far as this process can tell. Use it in a child."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_as_the_disk_fills_every_verdict_that_was_returned_is_stored(tmp_path):
    def check_until_full():
        gate, returned = Gate(store=tmp_path / "store.db"), []
        with files_limited_to(500_000), pytest.raises(StoreError, match=r"store\.db.*full"):
            for number in range(1000):
                returned.append(clear_payment(gate, f"thread {number}").id)
        return returned

    returned = in_another_process(check_until_full)
    gate = Gate(store=tmp_path / "store.db")
    assert {gate.run(verdict_id, pay) for verdict_id in returned} == {"60 to Mia"}


def test_on_a_full_disk_nothing_is_answered_or_run_until_there_is_space(tmp_path):
    def work():
        gate, calls = Gate(store=tmp_path / "store.db"), []
        asked, cleared = ask_amount(gate, "gift"), clear_payment(gate, "rent")
        with files_limited_to(0):
            with pytest.raises(StoreError, match="full"):
                gate.answer(asked.id, {"amount": 25})
            with pytest.raises(StoreError, match="full"):
                gate.run(cleared.id, lambda **arguments: calls.append(arguments))
        return calls, gate.run(gate.answer(asked.id, {"amount": 25}).id, pay), gate.run(cleared.id, pay)

    assert in_another_process(work) == ([], "25 to Mia", "60 to Mia")


@pytest.fixture
def own_server():
    with postgres_server.serving() as server:
        yield server


@pytest.mark.real
def test_without_its_server_the_gate_clears_nothing_and_afterwards_it_carries_on(own_server, tmp_path):
    url, bank = own_server.url("postgres"), Bank(tmp_path / "bank")
    gate = Gate(store=url)
    asked, cleared = ask_amount(gate, "gift"), clear_payment(gate, "rent")
    own_server.stop()
    for attempt in (
        lambda: clear_payment(gate, "loan"),
        lambda: gate.answer(asked.id, {"amount": 25}),
        lambda: gate.run(cleared.id, bank.pay),
        lambda: clear_payment(Gate(store=url), "loan"),
    ):
        with pytest.raises(StoreError, match="connection") as caught:
            attempt()
        assert own_server.password not in str(caught.value)
    assert bank.payments == []
    own_server.start()
    assert gate.run(gate.answer(asked.id, {"amount": 25}).id, pay) == "25 to Mia"

    def pay_as_the_server_dies(**arguments):
        own_server.stop()
        return bank.pay(**arguments)

    with pytest.raises(StoreError):
        gate.run(cleared.id, pay_as_the_server_dies)
    own_server.start()
    with pytest.raises(OutcomeUnknown):
        gate.run(cleared.id, bank.pay)
    assert bank.payments == ["60 to Mia"]


@pytest.fixture
def used_store(tmp_path):
    """A closed file, and the id of a payment in it that has run."""
    gate = Gate(store=tmp_path / "store.db")
    verdict = clear_payment(gate, "rent")
    gate.run(verdict.id, pay)
    gate.close()
    return tmp_path / "store.db", verdict.id


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"Dear diary\n" * 500, lambda data: data[: len(data) // 2], lambda data: data[:100] + data[:99:-1]],
    ids=["another kind of file", "cut short", "scrambled"],
)
def test_a_damaged_file_is_named_and_left_as_it_is(used_store, damage):
    path, _ = used_store
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(StoreError, match=r"store\.db.*damaged"):
        clear_payment(Gate(store=path), "rent")
    assert path.read_bytes() == damaged


def test_whichever_page_is_ruined_a_payment_does_not_run_again(used_store, tmp_path):
    (path, verdict_id), bank, failures = used_store, Bank(tmp_path / "bank"), 0
    whole = path.read_bytes()
    for start in range(0, len(whole), 4096):
        copy = tmp_path / f"{start}.db"
        copy.write_bytes(whole[:start] + random.Random(start).randbytes(4096) + whole[start + 4096 :])
        try:
            assert Gate(store=copy).run(verdict_id, bank.pay) == "60 to Mia"
        except StoreError:
            failures += 1
    assert failures
    assert bank.payments == []


@pytest.mark.parametrize("garbage", ['\'{"to": "Mia\'', "CAST(x'4d6961ff' AS TEXT)", '\'{"to": "Mia"}\''])
def test_a_garbled_record_is_reported_without_its_text(used_store, garbage):
    path, verdict_id = used_store
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"UPDATE askgate_verdicts SET proposal = {garbage}, body = {garbage}")
    with pytest.raises(StoreError, match="damaged") as caught:
        Gate(store=path).run(verdict_id, pay)
    assert "Mia" not in str(caught.value)
