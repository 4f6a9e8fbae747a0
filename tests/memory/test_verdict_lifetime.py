from time import time

import pytest
from errands_of_ana import close_account
from payments import clear_payment, pay, time_out

from askgate import Gate, InputError, NotCleared, Settings


@pytest.fixture
def gate():
    return Gate(settings=Settings(verdict_lifetime=3600))


@pytest.fixture
def wait(monkeypatch):
    return lambda seconds: monkeypatch.setattr("askgate.memory.calls.ledger.time", lambda: time() + seconds)


@pytest.mark.parametrize("thread", ["t", None])
def test_a_verdict_runs_only_in_its_lifetime_but_its_result_outlives_it(gate, wait, thread):
    early, late = clear_payment(gate, thread), clear_payment(gate, thread and "other")
    wait(3000)
    gate.run(early.id, pay)
    wait(4000)
    with pytest.raises(NotCleared, match="verdict_lifetime"):
        gate.run(late.id, pay)
    assert gate.run(early.id, time_out) == "60 to Mia"


def test_by_default_a_verdict_does_not_expire(wait):
    gate = Gate()
    verdict = clear_payment(gate, "t")
    wait(400 * 86400)
    assert gate.run(verdict.id, pay) == "60 to Mia"


def test_checking_again_renews_the_verdict_but_not_the_consent(gate, wait):
    def check():
        return gate.check("Close account A-17", close_account, {"account": "A-17"}, thread="t", call_id="1")

    first = clear_payment(gate, "other", call_id="1")
    assert gate.answer(check().id, {"$action": True}).cleared
    wait(4000)
    assert clear_payment(gate, "other", call_id="1").id != first.id
    assert check().unresolved == ["$action"]


@pytest.mark.parametrize("lifetime", [0, -1, "60", float("inf")])
def test_a_lifetime_is_a_positive_number(lifetime):
    with pytest.raises(InputError, match="verdict_lifetime"):
        Settings(verdict_lifetime=lifetime)
