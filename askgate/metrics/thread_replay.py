"""The tasks of one thread, whose later checks depend on what the earlier ones asked, and so on the settings."""

from copy import copy
from dataclasses import dataclass, field
from threading import Lock

from askgate.api import Gate
from askgate.gate import Settings
from askgate.metrics.recording import RecordedCheck, Recorder
from askgate.metrics.tasks import Task
from askgate.modules.threshold_shift import STEPS, step_of


@dataclass(slots=True)
class _ReplayNode:
    record: RecordedCheck
    sequels: dict[tuple[str, ...], list["_ReplayNode"]] = field(default_factory=dict)  # by what was decided and asked


class ThreadReplay:
    """A tree of the courses that the thread can take. Each is checked once, when some settings first lead to it."""

    def __init__(self, gate: Gate, *, keep_state: bool = False) -> None:
        self._keep_state = keep_state
        self._gate = copy(gate)
        self._gate.pipeline = copy(gate.pipeline)
        if gate.pipeline.reader:
            from askgate.modules.cache import cached  # late, as it loads DSPy

            self._gate.pipeline.reader = cached(gate.pipeline.reader)
        self._tasks: list[Task] = []
        self._openings: list[_ReplayNode] = []
        self._recorder, self._checked = Recorder(self._gate, gate.settings, keep_state=keep_state), 0
        self._lock = Lock()

    def add(self, task: Task) -> tuple[int, dict[float, RecordedCheck]]:
        """The task's place in the thread, and its record under the gate's settings at each `reader_threshold`."""
        place, settings = len(self._tasks), self._gate.settings
        self._tasks.append(task)
        try:
            moved = {step: settings.model_copy(update={"reader_threshold": step}) for step in STEPS}
            self.record(place, settings)
            return place, {step: self.record(place, moved[step]) for step in STEPS}
        except BaseException:
            self._tasks.pop()
            raise

    def record(self, place: int, settings: Settings) -> RecordedCheck:
        step, turns = step_of(settings.reader_threshold), self._openings
        with self._lock:
            for index in range(place + 1):
                turn = next((each for each in turns if step in each.record.steps), None)
                if turn is None:
                    turns.append(turn := _ReplayNode(self._check(index, settings)))
                if index < place:
                    action, unresolved, _ = turn.record.decision_input.ruled(settings)
                    turns = turn.sequels.setdefault((action, *unresolved), [])
        assert turn is not None
        return turn.record

    def _check(self, place: int, settings: Settings) -> RecordedCheck:
        if self._recorder.gate.settings != settings or self._checked > place:
            self._recorder.gate.close()
            self._recorder, self._checked = Recorder(self._gate, settings, keep_state=self._keep_state), 0
        for task in self._tasks[self._checked : place + 1]:
            record = self._recorder.run(task)
            self._checked += 1
        return record
