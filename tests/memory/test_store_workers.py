import gc
import json
import multiprocessing
import os
import random
import signal
import sys
from pathlib import Path

import payments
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


STEPS = ("ask", "answer", "claim", "pay", "finish")


class DoomedWorker:
    """Asks, answers and pays, noting each step that it completes. It dies on a given line of a given step."""

    WATCHED = (str(Path(memory.__file__).parent), payments.__file__)

    def __init__(self, gate, folder, thread, doom):
        self.gate, self.thread, self.doom = gate, thread, doom
        self.bank, self.notes = Bank(folder / f"{thread}.bank"), folder / f"{thread}.notes"
        self.steps, self.lines = iter(STEPS), 0
        self.step = next(self.steps)

    def outlive(self):
        """By completed step: what it gave, and how many lines it took."""
        self.notes.touch()
        process = multiprocessing.get_context("fork").Process(target=self._work)
        process.start()
        process.join()
        assert process.exitcode == (-signal.SIGKILL if self.doom else 0)
        return {step: noted for step, *noted in map(json.loads, self.notes.read_text().splitlines())}

    def _work(self):
        gc.disable()  # a collection would copy all of the parent's memory
        sys.settrace(lambda frame, *_: self._on_line if frame.f_code.co_filename.startswith(self.WATCHED) else None)
        asked = self._completed(ask_amount(self.gate, self.thread, call_id="c1").id)
        answered = self._completed(self.gate.answer(asked, {"amount": 60}).id)
        self._completed(self.gate.run(answered, self._pay))

    def _pay(self, to, amount):
        self._completed(None)
        return self._completed(self.bank.pay(to, amount))

    def _on_line(self, *_):
        if self.doom == (self.step, self.lines):
            os.kill(os.getpid(), signal.SIGKILL)
        self.lines += 1
        return self._on_line

    def _completed(self, value):
        if self.doom and self.doom[0] == self.step:  # the step took fewer lines this time
            os.kill(os.getpid(), signal.SIGKILL)
        with self.notes.open("a") as file:
            file.write(json.dumps([self.step, value, self.lines]) + "\n")
        self.step, self.lines = next(self.steps, None), 0
        return value


def test_workers_killed_at_200_random_points_lose_no_answer_and_never_pay_twice(shared_store, tmp_path):
    gate, chance, unknown = Gate(store=shared_store), random.Random(0), set()
    gate.run(gate.answer(ask_amount(gate, "warm-up").id, {"amount": 60}).id, pay)
    whole = DoomedWorker(gate, tmp_path, "unharmed", None).outlive()
    for number, step in enumerate(STEPS * 40):
        worker = DoomedWorker(gate, tmp_path, f"killed-{number}", (step, chance.randrange(whole[step][1])))
        noted, bank = worker.outlive(), worker.bank
        # Another worker takes over, and repeats only what was not acknowledged.
        asked = noted["ask"][0] if "ask" in noted else ask_amount(gate, worker.thread, call_id="c1").id
        answered = noted["answer"][0] if "answer" in noted else gate.answer(asked, {"amount": 60}).id
        if run_or_none(gate, answered, bank) is None:
            unknown.add(paid := bool(bank.payments))
            gate.record(answered, happened=paid, result="60 to Mia" if paid else None)
        assert gate.run(answered, bank.pay) == "60 to Mia"
        assert bank.payments == ["60 to Mia"], worker.doom
    assert unknown == {True, False}  # some died just before paying, and some just after
