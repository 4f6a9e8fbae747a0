"""A task that has been read once, and can then be ruled on under any settings with no model and no evidence work."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Settings, Slot
from askgate.metrics.labels import Label, Outcome, PlainOutcome, read_label
from askgate.metrics.recording import Record, record
from askgate.metrics.tasks import BadTask, Task


@dataclass(frozen=True)
class Reading:
    """`review_irreversible` changes what a reader is asked, so it stays as the gate had it."""

    task: Task
    label: Label
    record: Record

    def outcome(self, settings: Settings) -> Outcome:
        """The action, `unresolved` and arguments that a check gives under these settings."""
        action, unresolved, _ = self.record.docket.ruled(settings)
        return PlainOutcome(action, unresolved, self.record.arguments)

    def slots(self, settings: Settings) -> Sequence[Slot]:
        """Those that the rules weigh. One that no settings could make count is left out."""
        return self.record.docket.weighed(settings)

    @property
    def irreversible(self) -> bool:
        return self.record.docket.irreversible

    @property
    def reader_thresholds(self) -> tuple[float, ...]:
        """The values of `reader_threshold` from which up the task is read otherwise than just below."""
        return ()

    @property
    def is_fixed(self) -> bool:
        """Whether all settings give the same action, and the same slots in `unresolved`."""
        return self.record.is_fixed


def read_once(gate: Gate, task: Task) -> Reading:
    """A task by itself. Raises InputError for a bad task or label, and for a policy question."""
    label = read_label(task.label)
    if label.decision is not None:
        raise InputError('this is a policy question, which no setting changes. Give tasks with "ask" or "action".')
    return Reading(task, label, record(gate._detached(), task))


def read_each(gate: Gate, tasks: Iterable[Task]) -> Iterator[Reading | BadTask]:
    """In order, where tasks that share a `thread` see one another. The gate's store is neither read nor written."""
    for task in tasks:
        try:
            yield read_once(gate, task)
        except InputError as error:
            yield task.failed(error)
