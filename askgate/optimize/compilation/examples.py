"""Labelled tasks as an optimiser runs them: each on its own, with a known bound on its model calls."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, zip_longest
from random import Random
from typing import Any

import dspy

from askgate.api import Gate
from askgate.errors import InputError
from askgate.metrics.labels import Label, read_label
from askgate.metrics.task_files import TaskSource, read_tasks
from askgate.metrics.tasks import BadTask, Task
from askgate.modules.dspy_pipeline import Pipeline
from askgate.modules.pipeline import Stages
from askgate.modules.readers.language_model import LanguageModelReader
from askgate.modules.request import Request
from askgate.modules.thread_context import ThreadContext
from askgate.optimize.compilation.budgeted import with_reader
from askgate.testing import ScriptedModel

_NO_ANSWER = {"facts": [], "annotations": [], "citations": [], "unknown": [], "decision": "insufficient"}


@dataclass(frozen=True, slots=True, eq=False)
class TrainExample:
    task: Task
    label: Label
    inputs: dict[str, Any]  # of the pipeline
    reached: frozenset[str]
    most_calls: int

    @property
    def example(self) -> dspy.Example:
        return dspy.Example(**self.inputs, label=self.task.label).with_inputs(*self.inputs)


class _ContextRecorder(Stages):
    """Code alone, which notes what a thread gave to the check or judgement."""

    given: tuple[Request, ThreadContext] | None = None

    def checking(self, request: Request, recalled: ThreadContext, *rest: Any, **named: Any) -> Any:
        self.given = (request, recalled)
        return super().checking(request, recalled, *rest, **named)

    def judging(self, request: Request, recalled: ThreadContext, *rest: Any, **named: Any) -> Any:
        self.given = (request, recalled)
        return super().judging(request, recalled, *rest, **named)


def read_examples(gate: Gate, sources: TaskSource | Iterable[TaskSource]) -> tuple[list[TrainExample], list[BadTask]]:
    """No model is called. A reader that settles nothing leaves the most to be asked."""
    train_examples, errors = [], []
    silent = with_reader(gate.pipeline, LanguageModelReader(ScriptedModel(answer=lambda _: _NO_ANSWER)))
    with closing(gate._detached()) as scratch:
        for _, task in read_tasks(sources):
            if isinstance(task, BadTask):
                errors.append(task)
                continue
            try:
                label = read_label(task.label)
                train_examples.append(_rehearsed(silent, task, label, _inputs(gate, scratch, task, label)))
            except InputError as error:
                errors.append(task.failed(error))
    return train_examples, errors


def _inputs(gate: Gate, scratch: Gate, task: Task, label: Label) -> dict[str, Any]:
    """Empty where the pipeline does not run: for annotated slots, and for a verdict that the thread gives again."""
    if label.decision and task.has_call:
        raise InputError('"label" gives a decision, but the task is a call. Add "ask" or "action" to the label.')
    inputs = {name: value for name, value in task.inputs.items() if name != "thread"} | {"judge": bool(label.decision)}
    if not task.inputs.keys() & {"thread", "slots"}:
        return inputs
    scratch._stages = recorder = _ContextRecorder.__new__(_ContextRecorder)
    vars(recorder).update(vars(gate.pipeline), reader=None)
    (task.judge if label.decision else task.run)(scratch)
    return inputs | {"in_thread": recorder.given} if recorder.given else {}


def mixed(train_examples: Sequence[TrainExample], seed: int) -> list[TrainExample]:
    """Shuffled, with the right answers taking turns, so that the first few do not all teach the same."""
    by_answer = defaultdict(list)
    for train_example in Random(seed).sample(train_examples, len(train_examples)):
        by_answer[train_example.label.decision or train_example.label.must_hold].append(train_example)
    return [train_example for train_example in chain.from_iterable(zip_longest(*by_answer.values())) if train_example]


def _rehearsed(silent: Pipeline, task: Task, label: Label, inputs: dict[str, Any]) -> TrainExample:
    reached = [reply.name for reply in silent(**inputs).replies] if inputs else []
    # What a real model settles can change what a policy asks for next.
    possible: set[str] = set()
    if silent.policy and inputs and (label.decision or "tool" in inputs):
        possible |= {"judge"} if silent.policy.prose else set()
        possible |= {"extract"} if "annotate" in reached else set()
    return TrainExample(task, label, inputs, frozenset(reached), len(reached) + len(possible - set(reached)))
