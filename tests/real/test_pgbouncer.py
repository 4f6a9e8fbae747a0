"""A store behind a pooler that lends its sessions to any client, a transaction at a time."""

from contextlib import closing

import psycopg
import pytest

from askgate import Gate
from askgate.memory.store.database import Database

pytestmark = pytest.mark.real


def pay(to: str, amount: float) -> str:
    return f"paid {amount:g}"


def test_two_gates_take_turns_and_leave_nothing_in_the_session(pooled_url):
    with closing(Gate(store=pooled_url)) as one, closing(Gate(store=pooled_url)) as other:
        for amount in range(10, 24):  # psycopg would prepare a statement on its fifth use
            checking, running = (one, other) if amount % 2 else (other, one)
            call = {"to": "Mia", "amount": amount}
            verdict = checking.check(f"Send Mia {amount} dollars", pay, call, thread=f"thread-{amount}")
            assert running.run(verdict.id, pay) == f"paid {amount}"
        with psycopg.connect(pooled_url) as stranger:
            assert stranger.execute("SHOW lock_timeout").fetchone() == ("0",)
            assert stranger.execute("SELECT count(*) FROM pg_prepared_statements").fetchone() == (0,)


def test_each_transaction_still_limits_its_wait_for_a_lock(pooled_url):
    with closing(Database(pooled_url)) as database, database.transaction() as connection:
        assert connection.exec_driver_sql("SHOW lock_timeout").scalar() == "1min"
