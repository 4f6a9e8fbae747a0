"""Measures checks on long threads: their cost beside a short thread's, their rate, and what recall changes.

Usage: python benchmarks/memory.py [--postgres URL] [--tasks FILE | --large-results]   (needs the `postgres` extra)
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import product
from multiprocessing import Manager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from threading import Barrier
from time import perf_counter
from typing import Any
from uuid import uuid4

from askgate import Gate

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "memory")]

from long_threads import FILLERS, PAY, REQUESTS, compare_with_whole, filler, read_calls  # noqa: E402
from real import postgres_server  # noqa: E402

SHORT, LONG = 20, 2_000
NOW = "2027-03-09"
USER = "benchmark"
LARGE_RESULTS = 300
CANCEL = {
    "name": "cancel_order",
    "description": "Cancel an order.",
    "parameters": {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]},
}
ORDER_CASES = {  # the user's words, and the identifier that the agent proposes
    "right": ("Cancel order {named}.", "named"),
    "wrong: another order's": ("Cancel order {named}.", "other"),
    "wrong: from nowhere": ("Cancel order {named}.", "unknown"),
}


class Talk:
    """A stored thread, to which each check adds one message."""

    def __init__(self, gate: Gate, length: int, kind: str, language: str, *, request_first: bool) -> None:
        self.gate, self.name = gate, uuid4().hex
        request, self.payee, nudge = REQUESTS[language]
        self.words = nudge if request_first else request
        history = filler("requests" if kind == "answers" else kind, language, length, Random(0))
        if request_first:
            history[0] = {"role": "user", "content": request}
        history = [message | {"id": f"m{number}"} for number, message in enumerate(history)]
        for end in range(10, length, 10) if kind == "answers" else ():
            asked = gate.check(history[end - 10 : end], PAY, {"to": self.payee}, thread=self.name, user=USER, now=NOW)
            gate.run(gate.answer(asked.id, {"to": self.payee, "amount": 10_000 + end}).id, dict)
        self.check(history, 460)

    def check(self, messages: list[dict[str, Any]], amount: int) -> str:
        arguments = {"to": self.payee, "amount": amount}
        return self.gate.check(messages, PAY, arguments, thread=self.name, user=USER, now=NOW).action

    def go_on(self, amount: int) -> tuple[float, str]:
        start = perf_counter()
        action = self.check([{"role": "user", "content": self.words, "id": uuid4().hex}], amount)
        return perf_counter() - start, action


def cases(gate: Gate, kind: str, rounds: int) -> Iterator[tuple[float, float, str]]:
    """The median seconds on the short and the long thread, which take turns, to meet the same noise."""
    for language, request_first in product(REQUESTS, (True, False)):
        talks = [Talk(gate, length, kind, language, request_first=request_first) for length in (SHORT, LONG)]
        for amount in (460, 470):  # as the user said, and not
            short, long = zip(*([talk.go_on(amount) for talk in talks] for _ in range(rounds)), strict=True)
            yield median(each for each, _ in short), median(each for each, _ in long), long[0][1]
        gate.forget(USER)


def compare_lengths(stores: dict[str, str | None], rounds: int) -> None:
    print(f"{'store':12}{'filler':10}{f'ms at {SHORT}':>10}{f'ms at {LONG}':>12}{'ratio':>7}{'worst':>7}  verdicts")
    for (name, store), kind in product(stores.items(), (*FILLERS, "answers")):
        with closing(Gate(store=store)) as gate:
            short, long, actions = zip(*cases(gate, kind, rounds), strict=True)
        ratios = [b / a for a, b in zip(short, long, strict=True)]
        times = f"{1000 * median(short):10.1f}{1000 * median(long):12.1f}{median(ratios):7.1f}{max(ratios):7.1f}"
        print(f"{name:12}{kind:10}{times}  {dict(Counter(actions))}", flush=True)


def order_history(count: int) -> list[dict[str, Any]]:
    """So many lookups, each with a JSON result of 10 to 15 KB."""
    random, history = Random(0), []
    things = ("garden hose", "desk lamp", "wool sweater", "bicycle bell", "coffee grinder", "tennis racket", "kettle")
    for page in range(count):
        orders = [
            {
                "order_id": f"W{page:03}{row:03}7",
                "item": f"{random.choice(('blue', 'red', 'small', 'large'))} {random.choice(things)}",
                "total": random.randrange(500, 90_000) / 100,
                "placed": f"2027-02-{random.randrange(1, 29):02}",
                "status": random.choice(("pending", "shipped", "delivered")),
            }
            for row in range(random.randrange(92, 130))
        ]
        function = {"name": "list_orders", "arguments": json.dumps({"page": page})}
        history += [
            {"role": "user", "content": f"Show me page {page} of my orders."},
            {"role": "assistant", "content": None, "tool_calls": [{"id": f"c{page}", "function": function}]},
            {"role": "tool", "tool_call_id": f"c{page}", "content": json.dumps({"orders": orders})},
            {"role": "assistant", "content": f"Here is page {page}."},
        ]
    return [message | {"id": f"m{number}"} for number, message in enumerate(history)]


def time_large_results(stores: dict[str, str | None], rounds: int) -> None:
    """Each check adds one message to a thread of LARGE_RESULTS results, and names an order from among them."""
    history = order_history(LARGE_RESULTS)
    print(f"\nms after {LARGE_RESULTS} large results (median and worst)")
    for name, store in stores.items():
        with closing(Gate(store=store)) as gate:
            check, start = partial(gate.check, thread=uuid4().hex, now=NOW), perf_counter()
            check(history, CANCEL, {"order_id": "W0000007"})
            print(f"{name:12}{'storing and indexing them':32}{1000 * (perf_counter() - start):8.0f}")
            for case, (words, proposed) in ORDER_CASES.items():
                times, actions = [], set()
                for page in Random(case).sample(range(LARGE_RESULTS - 1), rounds):
                    ids = {"named": f"W{page:03}0427", "other": f"W{page + 1:03}0117", "unknown": f"W{page:03}9997"}
                    said = {"role": "user", "content": words.format(**ids), "id": uuid4().hex}
                    start = perf_counter()
                    actions.add(check([said], CANCEL, {"order_id": ids[proposed]}).action)
                    times.append(1000 * (perf_counter() - start))
                print(f"{name:12}{case:32}{median(times):8.0f}{max(times):6.0f}  {', '.join(sorted(actions))}")
            whole = partial(gate.check, tool=CANCEL, arguments={"order_id": "W0000007"}, thread=uuid4().hex, now=NOW)
            whole(history)
            start = perf_counter()
            action = whole([*history, {"role": "user", "content": "Cancel order W0000007.", "id": "last"}]).action
            print(f"{name:12}{'right, given the whole history':32}{1000 * (perf_counter() - start):8.0f}{'':8}{action}")


def checks_a_second(store: str, start: Barrier, seconds: float) -> float:
    """Of one process, on a long thread of its own."""
    with closing(Gate(store=store)) as gate:
        talk = Talk(gate, LONG, "chat", "en", request_first=False)
        start.wait(timeout=120)
        began, checks = perf_counter(), 0
        while perf_counter() - began < seconds:
            talk.go_on(460)
            checks += 1
        return checks / (perf_counter() - began)


def measure_rates(stores: dict[str, str], seconds: float) -> None:
    print(f"\n{'checks a second':22}{'1 process':>12}{'2 processes':>13}")
    for name, store in stores.items():
        rates = []
        for count in (1, 2):
            with Manager() as manager, ProcessPoolExecutor(count) as pool:
                start = manager.Barrier(count)
                runs = [pool.submit(checks_a_second, store, start, seconds) for _ in range(count)]
                rates.append(sum(run.result() for run in runs))
        with closing(Gate(store=store)) as gate:
            gate.forget(USER)
        print(f"{name:22}{rates[0]:12.0f}{rates[1]:13.0f}", flush=True)


def measure_agreement(path: str, every: int) -> None:
    calls = read_calls(path)[::every]
    with closing(Gate()) as gate:
        outcomes = Counter((compare_with_whole(gate, task, Random(task["id"])), task["label"]["ask"]) for task in calls)
    print(f"\n{len(calls)} calls buried in filler, beside a check that reads the whole thread")
    for outcome in ("same", "stricter", "looser"):
        hold, clear = outcomes[outcome, True], outcomes[outcome, False]
        print(f"{outcome:10}{hold + clear:6}  ({hold} labelled to be held, {clear} to be cleared)")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure checks on long threads.")
    parser.add_argument("--postgres", metavar="URL", help="an empty database (default: start a server)")
    parser.add_argument("--rounds", type=int, default=5, help="timed checks in each case (default: 5)")
    parser.add_argument("--seconds", type=float, default=3, help="for each rate (default: 3)")
    parser.add_argument("--tasks", metavar="FILE", help="only compare verdicts with the whole thread's, on these calls")
    parser.add_argument("--large-results", action="store_true", help="only time checks after many large results")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth of the tasks (default: 1)")
    options = parser.parse_args()
    if min(options.rounds, options.seconds, options.every) <= 0:
        parser.error("--rounds, --seconds and --every must be above 0")
    if options.tasks:
        measure_agreement(options.tasks, options.every)
        return
    if options.large_results:
        with TemporaryDirectory() as folder:
            time_large_results({"default": None, "SQLite": f"sqlite:///{folder}/store.db"}, options.rounds)
        return
    with ExitStack() as stack:
        url = options.postgres or stack.enter_context(stack.enter_context(postgres_server.serving()).database())
        shared = {"SQLite": f"sqlite:///{stack.enter_context(TemporaryDirectory())}/store.db", "PostgreSQL": url}
        compare_lengths({"default": None, **shared}, options.rounds)
        measure_rates(shared, options.seconds)


if __name__ == "__main__":
    main()
