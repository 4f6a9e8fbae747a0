import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import pytest
from payments import clear_payment, pay, time_out

from askgate import Gate, OutcomeUnknown


def run_sql(query: str):
    """Run an SQL statement."""


async def cancel(task):
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


@pytest.mark.parametrize("is_async", [True, False])
def test_wherever_it_is_cancelled_a_second_try_leaves_one_payment(is_async):
    gate, paid = Gate(), []

    def bank(to, amount):
        paid.append(to)
        return "sent"

    async def abank(to, amount):
        return bank(to, amount)

    async def story(verdict, turns):
        task = asyncio.create_task(gate.arun(verdict.id, abank if is_async else bank))
        for _ in range(turns):
            await asyncio.sleep(0.0001)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    for turns in range(20):
        verdict = clear_payment(gate, f"t{turns}")
        asyncio.run(story(verdict, turns))  # which waits for the tool's thread
        assert (gate.run(verdict.id, bank), len(paid)) == ("sent", turns + 1)


def test_a_plain_function_that_outlasts_the_cancellation_stores_its_result():
    gate, started, go_on = Gate(), Event(), Event()
    verdict = clear_payment(gate, "t")

    def slow(to, amount):
        started.set()
        go_on.wait(30)
        return "sent"

    async def story():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))
        task = asyncio.create_task(gate.arun(verdict.id, slow))
        await asyncio.to_thread(started.wait, 30)
        await cancel(task)
        with pytest.raises(OutcomeUnknown):
            gate.run(verdict.id, pay)
        go_on.set()

    asyncio.run(story())
    assert gate.run(verdict.id, time_out) == "sent"


def interrupt(gate, verdict):
    async def story():
        started = asyncio.Event()

        async def hang(**arguments):
            started.set()
            await asyncio.Event().wait()

        task = asyncio.create_task(gate.arun(verdict.id, hang))
        await started.wait()
        await cancel(task)

    asyncio.run(story())


def test_an_interrupted_payment_has_an_unknown_outcome():
    gate = Gate()
    verdict = clear_payment(gate, "t")
    interrupt(gate, verdict)
    with pytest.raises(OutcomeUnknown):
        gate.run(verdict.id, pay)


def test_an_interrupted_read_is_simply_tried_again():
    gate = Gate()
    verdict = gate.check("How many users are there?", run_sql, {"query": "SELECT count(*) FROM users"}, thread="t")
    interrupt(gate, verdict)
    assert gate.run(verdict.id, lambda query: 7) == 7
