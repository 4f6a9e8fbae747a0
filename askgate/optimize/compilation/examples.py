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
class TrainExample:
    task: Task
    label: Label
    earlier: tuple["TrainExample", ...]  # of the same thread
    reached: frozenset[str] = frozenset()
    most_calls: int = 0

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def example(self) -> dspy.Example:
        messages = self.task.inputs.get("messages")
        return dspy.Example(train_example=self, label=self.task.label, messages=messages).with_inputs("train_example")

    def run(self, gate: Gate, reader: Reader) -> dict[str, Any]:
        """The outcome with this reader, on a scratch store. Code alone replays the thread's earlier tasks."""
        scratch = gate._detached()
        scratch.pipeline = copy(gate.pipeline)
        try:
            scratch.pipeline.reader = None
            for train_example in self.earlier:
                train_example._outcome(scratch)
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


def read_examples(gate: Gate, sources: TaskSource | Iterable[TaskSource]) -> tuple[list[TrainExample], list[BadTask]]:
    """No model is called."""
    train_examples, errors = [], []
    threads: dict[str, list[TrainExample]] = defaultdict(list)
    for _, task in read_tasks(sources):
        if isinstance(task, BadTask):
            errors.append(task)
            continue
        thread = threads[str(task.inputs["thread"])] if "thread" in task.inputs else []
        try:
            train_example = _rehearsed(gate, TrainExample(task, read_label(task.label), tuple(thread)))
        except InputError as error:
            errors.append(task.failed(error))
        else:
            thread.append(train_example)
            train_examples.append(train_example)
    return train_examples, errors


def mixed(train_examples: Sequence[TrainExample], seed: int) -> list[TrainExample]:
    """Shuffled, with the right answers taking turns, so that the first few do not all teach the same."""
    by_answer = defaultdict(list)
    for train_example in Random(seed).sample(train_examples, len(train_examples)):
        by_answer[train_example.label.decision or train_example.label.must_hold].append(train_example)
    return [train_example for train_example in chain.from_iterable(zip_longest(*by_answer.values())) if train_example]


def _rehearsed(gate: Gate, train_example: TrainExample) -> TrainExample:
    """Runs it with a reader that settles nothing, which leaves the most to be asked."""
    if train_example.label.decision and train_example.task.has_call:
        raise InputError('"label" gives a decision, but the task is a call. Add "ask" or "action" to the label.')
    reached: list[str] = []

    def know_nothing(name: str, inputs: dict[str, Any]) -> dspy.Prediction:
        reached.append(name)
        notes = [Annotation(path=slot.path, support="unstated") for slot in inputs.get("slots", ())]
        return dspy.Prediction(facts=[], annotations=notes, citations=[], unknown=[], decision="insufficient")

    train_example.run(gate, Relay(know_nothing))
    # What a real model settles can change what a policy asks for next.
    possible: set[str] = set()
    if (policy := gate.pipeline.policy) and (train_example.label.decision or "tool" in train_example.task.inputs):
        possible |= {"judge"} if policy.prose else set()
        possible |= {"extract"} if "annotate" in reached else set()
    return replace(train_example, reached=frozenset(reached), most_calls=len(reached) + len(possible - set(reached)))
