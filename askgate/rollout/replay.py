"""Checks recorded calls in order, in this process or in several."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal
from typing import Any

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Verdict
from askgate.metrics.tasks import BadTask
from askgate.rollout.calls import LoggedCall
from askgate.text.shared_docs import SharedDocs

_BATCH = 100  # calls for one worker: many enough that most of a run's share its caches


@dataclass(frozen=True, slots=True)
class ReplayedCall:
    run: str | int
    call_id: str | None
    tool: str
    task: str | int
    place: str
    verdict: Verdict  # masked

    def as_record(self) -> dict[str, Any]:
        names = {"run": self.run, "call_id": self.call_id, "tool": self.tool, "task": self.task}
        return names | self.verdict.model_dump(mode="json")


Result = ReplayedCall | BadTask


def replay(make_gate: Callable[[], Gate], calls: Iterable[LoggedCall | BadTask], workers: int = 1) -> Iterator[Result]:
    """A result for each call, in order. Each is checked by itself, as the log's agent never got the gate's answer.

    With several `workers`, `make_gate` must be picklable.
    """
    gate = make_gate()  # here too, so that a wrong option is named before any worker starts
    if workers == 1:
        yield from _in_turn(gate, calls)
        return
    calls, pending = iter(calls), deque[Future[list[Result]]]()
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (make_gate,)) as pool:
        while batch := list(islice(calls, _BATCH)):
            pending.append(pool.submit(_replayed_batch, batch))
            if len(pending) > 2 * workers:  # so that the log is not read far ahead
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _in_turn(gate: Gate, calls: Iterable[LoggedCall | BadTask]) -> Iterator[Result]:
    docs = SharedDocs()
    for call in calls:
        yield call if isinstance(call, BadTask) else _replayed(gate, call, docs)


def _replayed(gate: Gate, call: LoggedCall, docs: SharedDocs) -> Result:
    try:
        with docs.in_use():
            verdict = call.task.run(gate)
    except InputError as error:
        return call.task.failed(error)
    return ReplayedCall(
        call.run, call.call_id, call.tool, call.task.id, call.task.place, call.secrets.mask(verdict.masked())
    )


_worker_gates: list[Gate] = []


def _start_worker(make_gate: Callable[[], Gate]) -> None:
    signal(SIGINT, SIG_IGN)  # Ctrl-C is the parent's to handle
    _worker_gates.append(make_gate())


def _replayed_batch(calls: list[LoggedCall | BadTask]) -> list[Result]:
    return list(_in_turn(_worker_gates[0], calls))
