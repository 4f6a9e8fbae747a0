"""Labelled tasks as an optimiser runs them: each on its own, with a known bound on its model calls."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from random import Random
from typing import Any, Self

import dspy

from askgate.api import Gate
from askgate.errors import InputError
from askgate.metrics.labels import Label, read_label
from askgate.metrics.task_files import TaskSource, read_tasks
from askgate.metrics.tasks import BadTask, Task
from askgate.modules.reader import Reader
from askgate.signatures import Annotation

SIGNATURES = ("extract", "annotate", "judge")


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    task: Task
    label: Label
    earlier: tuple["Lesson", ...]  # of the same thread
    reached: frozenset[str] = frozenset()
    most_calls: int = 0

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def example(self) -> dspy.Example:
        messages = self.task.inputs.get("messages")
        return dspy.Example(lesson=self, label=self.task.label, messages=messages).with_inputs("lesson")

    def run(self, gate: Gate, reader: Reader) -> dict[str, Any]:
        """The outcome with this reader, on a scratch store. Code alone replays the thread's earlier tasks."""
        scratch = gate._detached()
        scratch.pipeline = copy(gate.pipeline)
        try:
            scratch.pipeline.reader = None
            for lesson in self.earlier:
                lesson._outcome(scratch)
            scratch.pipeline.reader = reader
            return self._outcome(scratch)
        finally:
            scratch.close()

    def _outcome(self, gate: Gate) -> dict[str, Any]:
        return {"judgement": self.task.judge(gate)} if self.label.decision else {"verdict": self.task.run(gate)}


class Relay(Reader):
    """A reader that hands each call to a function, with the signature's name."""

    def __init__(self, answer: Callable[[str, dict[str, Any]], dspy.Prediction]) -> None:
        super().__init__()
        self.extract, self.annotate, self.judge = (_Line(name, answer) for name in SIGNATURES)


class _Line(dspy.Module):  # type: ignore[misc]
    def __init__(self, name: str, answer: Callable[[str, dict[str, Any]], dspy.Prediction]) -> None:
        super().__init__()
        self.name, self.answer = name, answer

    def forward(self, **inputs: Any) -> dspy.Prediction:
        return self.answer(self.name, inputs)


def read_lessons(gate: Gate, sources: TaskSource | Iterable[TaskSource]) -> tuple[list[Lesson], list[BadTask]]:
    """No model is called."""
    lessons, errors = [], []
    threads: dict[str, list[Lesson]] = defaultdict(list)
    for _, task in read_tasks(sources):
        if isinstance(task, BadTask):
            errors.append(task)
            continue
        thread = threads[str(task.inputs["thread"])] if "thread" in task.inputs else []
        try:
            lesson = _rehearsed(gate, Lesson(task, read_label(task.label), tuple(thread)))
        except InputError as error:
            errors.append(task.failed(error))
        else:
            thread.append(lesson)
            lessons.append(lesson)
    return lessons, errors


def mixed(lessons: Sequence[Lesson], seed: int) -> list[Lesson]:
    """Shuffled, with the right answers taking turns, so that the first few do not all teach the same."""
    by_answer = defaultdict(list)
    for lesson in Random(seed).sample(lessons, len(lessons)):
        by_answer[lesson.label.decision or lesson.label.must_hold].append(lesson)
    return [lesson for lesson in chain.from_iterable(zip_longest(*by_answer.values())) if lesson]


def _rehearsed(gate: Gate, lesson: Lesson) -> Lesson:
    """Runs it with a reader that settles nothing, which leaves the most to be asked."""
    if lesson.label.decision and lesson.task.has_call:
        raise InputError('"label" gives a decision, but the task is a call. Add "ask" or "action" to the label.')
    reached: list[str] = []

    def know_nothing(name: str, inputs: dict[str, Any]) -> dspy.Prediction:
        reached.append(name)
        notes = [Annotation(path=slot.path, support="unstated") for slot in inputs.get("slots", ())]
        return dspy.Prediction(facts=[], annotations=notes, citations=[], unknown=[], decision="insufficient")

    lesson.run(gate, Relay(know_nothing))
    # What a real model settles can change what a policy asks for next.
    possible: set[str] = set()
    if (policy := gate.pipeline.policy) and (lesson.label.decision or "tool" in lesson.task.inputs):
        possible |= {"judge"} if policy.prose else set()
        possible |= {"extract"} if "annotate" in reached else set()
    return replace(lesson, reached=frozenset(reached), most_calls=len(reached) + len(possible - set(reached)))
