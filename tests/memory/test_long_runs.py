"""Large results, results that can be read only once, and checks that must not hold others up."""

import asyncio
import io
import itertools
import threading
from contextlib import closing
from dataclasses import dataclass

import pytest

from askgate import Gate, LimitExceeded
from askgate.inputs.messages import read_messages
from askgate.memory.history import index
from askgate.modules.pipeline import Stages

TO_MIA = {"to": "Mia", "amount": 60}
MEGABYTE = "." * 1_000_000


def pay(to: str, amount: float) -> str:
    """Send money to a saved contact."""


def results(count, first=0):
    return [
        {"role": "tool", "id": f"r{n}", "name": "read_log", "content": f"{n:.<1000000}"}
        for n in range(first, first + count)
    ]


@pytest.fixture
def gate(store):
    with closing(Gate(store=store)) as gate:
        yield gate


def test_large_results_do_not_count_as_words(gate):
    assert gate.check([*results(6), "Send Mia 60 dollars"], pay, TO_MIA, thread="t1").cleared
    assert read_messages([{"role": "tool", "content": {"log": MEGABYTE * 6}}])[0].text.startswith('{"log"')


def test_results_have_a_limit_of_their_own():
    with pytest.raises(LimitExceeded, match="50 MB of tool results"):
        read_messages(results(51))
    thread = Gate().thread("t1")
    thread.add(results(50))
    with pytest.raises(LimitExceeded, match="50 MB of tool results"):
        thread.add(results(1, first=50))
    assert len(thread.messages) == 50


def test_a_thread_with_large_results_still_limits_its_words(gate):
    thread = gate.thread("t1")
    thread.add([*results(2), {"role": "user", "id": "u1", "content": MEGABYTE * 4}])
    with pytest.raises(LimitExceeded, match="5 MB of text"):
        thread.add([{"role": "assistant", "id": "a1", "content": MEGABYTE * 2}])


@dataclass
class Page:
    rows: object


@pytest.mark.parametrize(
    ("make", "read", "whole"),
    [
        (lambda: iter([1, 2]), list, [1, 2]),
        (lambda: (n for n in (1, 2)), list, [1, 2]),
        (itertools.count, next, 0),
        (lambda: io.StringIO("a\nb"), io.StringIO.read, "a\nb"),
        (lambda: io.BytesIO(b"\x89PNG\xff"), io.BytesIO.read, b"\x89PNG\xff"),
        (lambda: {"pages": [Page(iter([1, 2]))]}, lambda result: list(result["pages"][0].rows), [1, 2]),
    ],
)
def test_a_result_that_can_be_read_once_reaches_the_host_whole(make, read, whole):
    gate = Gate()
    verdict = gate.check("Send Mia 60 dollars", pay, TO_MIA)
    assert read(gate.run(verdict.id, lambda **_: make())) == whole
    assert gate.run(verdict.id, lambda **_: pytest.fail("ran twice"))


def test_the_event_loop_goes_on_during_a_check_and_survives_its_cancelling(monkeypatch):
    started, may_end, checking = threading.Event(), threading.Event(), Stages.checking

    def slow(*arguments):
        started.set()
        assert may_end.wait(30)
        return (yield from checking(*arguments))

    async def both():
        checks = [asyncio.create_task(Gate().acheck("Send Mia 60 dollars", pay, TO_MIA)) for _ in range(2)]
        await asyncio.to_thread(started.wait)
        checks[0].cancel()
        await asyncio.wait(checks[:1])
        may_end.set()
        return checks[0].cancelled(), (await checks[1]).cleared

    monkeypatch.setattr(Stages, "checking", slow)
    assert asyncio.run(both()) == (True, True)


def test_another_thread_is_served_while_a_long_one_is_first_indexed(gate, monkeypatch):
    served, terms_of = [], index.terms_of

    def meanwhile(*arguments):
        if not served:
            other = threading.Thread(target=lambda: served.append(gate.check("Hi", pay, TO_MIA, thread="t2")))
            other.start()
            other.join(30)
            assert served
        return terms_of(*arguments)

    monkeypatch.setattr(index, "terms_of", meanwhile)
    chat = [{"role": ("user", "assistant")[n % 2], "id": f"m{n}", "content": "Nice weather."} for n in range(300)]
    assert gate.check([*chat, "Send Mia 60 dollars"], pay, TO_MIA, thread="t1").cleared
    assert served
    with gate._memory.open().transaction() as connection:
        assert index.is_indexed(index.lock_thread(connection, 1))
