import json
import multiprocessing
import os
import random
import signal
import sys
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from payments import PAY, Bank, ask_amount, clear_payment, pay, user_says
from workers import in_another_process, in_processes, in_threads

from askgate import Gate, memory
from askgate.errors import OutcomeUnknown


def run_or_none(gate, verdict_id, bank):
    try:
        return gate.run(verdict_id, bank.pay)
    except OutcomeUnknown:
        return None


def test_sixteen_threads_racing_on_one_verdict_run_the_tool_once(store, tmp_path):
    gate, bank = Gate(store=store), Bank(tmp_path / "bank")
    verdict = clear_payment(gate, "rent")
    results = in_threads(16, lambda _: run_or_none(gate, verdict.id, bank))
    assert set(results) - {None} == {"60 to Mia"}
    assert gate.run(verdict.id, bank.pay) == "60 to Mia"
    assert bank.payments == ["60 to Mia"]


@pytest.mark.parametrize("inherited", [True, False], ids=["the parent's gate", "their own gates"])
def test_sixteen_processes_racing_on_one_verdict_run_the_tool_once(shared_store, tmp_path, inherited):
    gate, bank = Gate(store=shared_store), Bank(tmp_path / "bank")
    verdict = clear_payment(gate, "rent")
    results = in_processes(16, lambda _: run_or_none(gate if inherited else Gate(store=shared_store), verdict.id, bank))
    assert set(results) - {None} == {"60 to Mia"}
    assert gate.run(verdict.id, bank.pay) == "60 to Mia"
    assert bank.payments == ["60 to Mia"]


def test_workers_given_the_same_call_at_once_share_one_verdict(shared_store):
    gate = Gate(store=shared_store)
    assert len(set(in_processes(8, lambda _: clear_payment(gate, "rent", call_id="c1").id))) == 1


def test_an_answer_after_a_restart_reaches_its_own_call_among_several(shared_store):
    def ask():
        gate, messages = Gate(store=shared_store), user_says("Send money to Mia, Ben and Zoe.")
        return {to: gate.check(messages, PAY, {"to": to}, thread="t", call_id=to).id for to in ("Mia", "Ben", "Zoe")}

    asked = in_another_process(ask)
    ben = in_another_process(lambda: Gate(store=shared_store).answer(asked["Ben"], {"amount": 25}).id)
    mia = in_another_process(lambda: Gate(store=shared_store).answer(asked["Mia"], {"amount": 60}).id)
    gate = Gate(store=shared_store)
    assert [gate.run(ben, pay), gate.run(mia, pay)] == ["25 to Ben", "60 to Mia"]
    assert gate.answer(asked["Zoe"], {"amount": None}).unresolved == ["amount"]


def work_until_killed(gate, thread, bank, notes, fatal_line):
    """Asks, answers and pays, and notes each step once it is acknowledged. Dies on that line of the memory's code."""
    lines, watched = count(), str(Path(memory.__file__).parent)

    def on_line(frame, event, _):
        if next(lines) == fatal_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return on_line

    def note(step, value):
        with notes.open("a") as file:
            file.write(json.dumps([step, value]) + "\n")
        return value

    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename.startswith(watched) else None)
    asked = note("asked", ask_amount(gate, thread, call_id="c1").id)
    answered = note("answered", gate.answer(asked, {"amount": 60}).id)
    note("ran", gate.run(answered, bank.pay))
    note("lines", next(lines))


def test_workers_killed_at_200_random_points_lose_no_answer_and_never_pay_twice(shared_store, tmp_path):
    gate = Gate(store=shared_store)

    def attempt(name, fatal_line):
        bank, notes = Bank(tmp_path / f"{name}.bank"), tmp_path / f"{name}.notes"
        notes.touch()
        arguments = (gate, name, bank, notes, fatal_line)
        worker = multiprocessing.get_context("fork").Process(target=work_until_killed, args=arguments)
        worker.start()
        worker.join()
        assert worker.exitcode == (0 if fatal_line is None else -signal.SIGKILL)
        return bank, dict(map(json.loads, notes.read_text().splitlines()))

    gate.run(gate.answer(ask_amount(gate, "warm-up").id, {"amount": 60}).id, pay)
    lines = attempt("unharmed", None)[1]["lines"]
    reached = Counter()
    for point in random.Random(0).sample(range(lines), 200):
        bank, noted = attempt(f"killed-{point}", point)
        # Another worker takes over, and repeats only the steps that were not acknowledged.
        asked = noted.get("asked") or ask_amount(gate, f"killed-{point}", call_id="c1").id
        answered = noted.get("answered") or gate.answer(asked, {"amount": 60}).id
        reached[len(noted)] += 1
        if run_or_none(gate, answered, bank) is None:
            reached["unknown outcome", bool(bank.payments)] += 1
            gate.record(answered, happened=bool(bank.payments), result="60 to Mia" if bank.payments else None)
        assert gate.run(answered, bank.pay) == "60 to Mia"
        assert bank.payments == ["60 to Mia"], point
    assert {0, 1, 2, ("unknown outcome", True), ("unknown outcome", False)} <= set(reached)
