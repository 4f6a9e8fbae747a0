"""A task that has been read once, and can then be ruled on under any settings with no model and no evidence work."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Settings, Slot, Verdict
from askgate.metrics.labels import Label, PlainOutcome, Scorable, read_label
from askgate.metrics.recording import RecordedCheck, Recorder
from askgate.metrics.tasks import BadTask, Task
from askgate.metrics.thread_replay import ThreadReplay
from askgate.modules.threshold_shift import STEPS, step_of


@dataclass(frozen=True)
class Reading:
    """The scorer, its thresholds and `review_irreversible` change what is read, so they stay as the gate had them."""

    task: Task
    label: Label
    records: Mapping[float, RecordedCheck]  # by the step of `reader_threshold`
    in_thread: Callable[[Settings], RecordedCheck] | None = None  # for a task that follows others in its thread

    @classmethod
    def as_it_went(cls, task: Task, label: Label, record: RecordedCheck) -> Self:
        """From one run, which shows nothing of another `reader_threshold`, or of another course of its thread."""
        return cls(task, label, dict.fromkeys(STEPS, record))

    def outcome(self, settings: Settings) -> Scorable:
        """The action, `unresolved` and arguments that a check gives under these settings."""
        record = self._record(settings)
        action, unresolved, _ = record.decision_input.ruled(settings)
        return PlainOutcome(action, unresolved, record.verdict.arguments)

    def first_verdict(self, settings: Settings) -> Verdict:
        """The check's own, for its slots and warnings. Its action is that of the gate's settings, not of these."""
        return self._record(settings).verdict

    def slots(self, settings: Settings) -> Sequence[Slot]:
        """Those that the rules weigh. One that no settings could make count is left out."""
        return self._record(settings).decision_input.weighed(settings)

    @property
    def irreversible(self) -> bool:
        return self.records[STEPS[0]].decision_input.irreversible

    @cached_property
    def reader_thresholds(self) -> tuple[float, ...]:
        """The values of `reader_threshold` from which up the task is read otherwise than just below."""
        return tuple(step for below, step in pairwise(STEPS) if not _agree(self.records[below], self.records[step]))

    @cached_property
    def is_fixed(self) -> bool:
        """True only if all settings give the same action, and the same set of slots in `unresolved`."""
        return self.in_thread is None and not self.reader_thresholds and self.records[STEPS[0]].is_fixed

    def _record(self, settings: Settings) -> RecordedCheck:
        return self.in_thread(settings) if self.in_thread else self.records[step_of(settings.reader_threshold)]


def read_once(gate: Gate, task: Task) -> Reading:
    """A task by itself. Raises InputError for a bad task or label, and for a policy question."""
    return _read(gate, task, {})


def read_each(gate: Gate, tasks: Iterable[Task], *, keep_state: bool = False) -> Iterator[Reading | BadTask]:
    """In order, where tasks that share a `thread` see one another. The gate's store is neither read nor written."""
    threads: dict[str, ThreadReplay] = {}
    for task in tasks:
        try:
            yield _read(gate, task, threads, keep_state=keep_state)
        except InputError as error:
            yield task.failed(error)


def _read(gate: Gate, task: Task, threads: dict[str, ThreadReplay], *, keep_state: bool = False) -> Reading:
    label = read_label(task.label)
    if label.decision is not None:
        raise InputError('this is a policy question, which no setting changes. Give tasks with "ask" or "action".')
    thread = task.inputs.get("thread")
    if thread is None and (gate.pipeline.reader is None or "slots" in task.inputs):
        return Reading.as_it_went(task, label, Recorder(gate, gate.settings, keep_state=keep_state).run(task))
    replay = ThreadReplay(gate, keep_state=keep_state)
    if isinstance(thread, str):
        replay = threads.setdefault(thread, replay)
    place, records = replay.add(task)
    return Reading(task, label, records, partial(replay.record, place) if place else None)


def _agree(one: RecordedCheck, other: RecordedCheck) -> bool:
    return one is other or (one.decision_input, one.verdict.arguments) == (
        other.decision_input,
        other.verdict.arguments,
    )
