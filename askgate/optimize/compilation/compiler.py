"""One compilation: plan without a model, score, train each signature, and score again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any, get_args

import dspy

from askgate.api import Gate
from askgate.errors import AskgateError, InputError
from askgate.metrics.feedback import Grade, grade
from askgate.metrics.task_files import TaskSource
from askgate.modules.programs import Program, load_program, program_of
from askgate.modules.readers.language_model import SIGNATURES, LanguageModelReader
from askgate.optimize.compilation.budgeted import BudgetedReader, predictors_of, with_reader
from askgate.optimize.compilation.examples import TrainExample, mixed, read_examples
from askgate.optimize.compilation.ledger import CallBudget, Halt
from askgate.optimize.compilation.optimisers import Training
from askgate.optimize.compilation.planning import calls_for, fit
from askgate.optimize.compilation.report import Compilation, HeldOutScores, Optimizer, Plan
from askgate.optimize.splitting import split

Progress = Callable[[Sequence[Any]], Iterable[Any]]
_METRIC = "metric"
_UNGRADED = Grade(False, 0.0, [], {_METRIC: ["failed"]})


class Compiler:
    """Takes the arguments of `compile_program`. Making one calls no model, and `run` keeps to `plan`."""

    def __init__(
        self,
        gate: Gate,
        tasks: TaskSource | Iterable[TaskSource],
        optimizer: Any,
        signatures: str | Iterable[str] | None,
        max_calls: int,
        holdout: float,
        seed: int,
        teacher: object,
    ) -> None:
        _check_options(optimizer, max_calls, holdout, seed)
        self.gate, self.seed = gate, seed
        self.reader = _reader_of(gate)
        self.teacher = self.reader if teacher is None else _teacher(teacher, self.reader.timeout)
        wanted = None if signatures is None else _read_signatures(signatures)
        with dspy.context(disable_history=True, trace=None):
            train_examples, self.errors = read_examples(gate, tasks)
        if not train_examples:
            raise InputError(f"No task could be used. {self.errors[0].error if self.errors else 'Give some.'}")
        reaching = [
            train_example
            for train_example in train_examples
            if train_example.reached.intersection(wanted or SIGNATURES)
        ]
        train, held_out = _divide(reaching, wanted, holdout, seed)
        self.courses, self.held_out = fit(optimizer, train, held_out, max_calls)
        used = {
            train_example
            for training_plan in self.courses.values()
            for train_example in (*training_plan.train, *training_plan.validation)
        }
        training, scoring = (
            sum(training_plan.calls for training_plan in self.courses.values()),
            2 * calls_for(self.held_out),
        )
        self.plan = Plan(
            optimizer=optimizer,
            signatures=list(self.courses),  # type: ignore[arg-type]
            train=len(used),
            held_out=len(self.held_out),
            not_reached=len(train_examples) - len(reaching),
            unused=len(reaching) - len(used) - len(self.held_out),
            training_calls=training,
            scoring_calls=scoring,
            calls=training + scoring,
            max_calls=max_calls,
        )

    def run(self, progress: Progress = iter) -> Compilation:
        try:
            # DSPy's history and trace would keep users' text after we return.
            with dspy.context(disable_history=True, trace=None):
                return self._run(CallBudget(self.plan.calls), progress)
        except Halt as halt:
            raise AskgateError(str(halt)) from None

    def _run(self, ledger: CallBudget, progress: Progress) -> Compilation:
        predictors = predictors_of(self.reader)
        original = self._program(predictors)
        # A model that cannot answer at all may learn to from a teacher.
        first = BudgetedReader(self.reader, ledger, "model", may_fail=self.teacher is not self.reader)
        before = after = self._score(first, progress)
        for name, training_plan in self.courses.items():
            pipeline = with_reader(self.gate.pipeline, self.reader, **predictors)
            training = Training(name, training_plan, pipeline, self.reader, self.teacher, ledger, self.seed)
            predictors = {**predictors, name: training.run()}
        program = self._program(predictors)
        if program == original:
            ledger.require(first.job)
        else:
            # Scored as it will be loaded, so that the figures are those of the file.
            last = deepcopy(BudgetedReader(self.reader, ledger, "model with the compiled prompts"))
            load_program(last, program)
            after = self._score(last, progress)
        old, new = HeldOutScores.of(before), HeldOutScores.of(after)
        unchanged = [
            f"The optimiser found nothing for {name} that did better, so its prompt is unchanged."
            for name in self.plan.signatures
            if program.signatures[name] == original.signatures[name]
        ]
        better = new.score.value > old.score.value and new.correct.hits >= old.correct.hits
        return Compilation(
            program=program if better else original,
            plan=self.plan,
            calls_planned=self.plan.calls,
            calls_made=ledger.calls,
            before=old,
            after=new,
            better=better,
            tasks_improved=sum(b.score > a.score for a, b in zip(before, after, strict=True)),
            tasks_worsened=sum(b.score < a.score for a, b in zip(before, after, strict=True)),
            warnings=[*ledger.warnings(), *unchanged],
            errors=self.errors,
        )

    def _score(self, reader: BudgetedReader, progress: Progress) -> list[Grade]:
        grades, pipeline = [], with_reader(self.gate.pipeline, reader)
        for train_example in progress(self.held_out):
            prediction, graded = pipeline(**train_example.inputs), _UNGRADED
            with suppress(Exception), reader.ledger.attempt(_METRIC):  # the ledger reports it
                graded = grade(train_example.example, prediction)
            grades.append(graded)
        reader.ledger.require(_METRIC, *([] if reader.may_fail else [reader.job]))
        return grades

    def _program(self, predictors: Mapping[str, dspy.Predict]) -> Program:
        """With what the gate's own program held for the other signatures."""
        shipped = program_of(predictors_of(LanguageModelReader(self.reader.model))).signatures
        program = program_of(predictors)
        kept = {
            name: each for name, each in program.signatures.items() if name in self.courses or each != shipped[name]
        }
        return program.model_copy(update={"signatures": kept})


def _divide(
    train_examples: list[TrainExample], wanted: list[str] | None, holdout: float, seed: int
) -> tuple[dict[str, list[TrainExample]], list[TrainExample]]:
    """The training tasks of each signature, and the held-out ones, each in the order in which a cap admits them."""
    reached = {name for train_example in train_examples for name in train_example.reached}
    if absent := [name for name in wanted or () if name not in reached] or (not reached and SIGNATURES):
        raise InputError(
            f"No task reaches {' or '.join(absent)}. extract reads calls without arguments and a policy's facts, "
            "annotate reads open requests and the slots that code leaves open, and judge reads a policy's prose."
        )
    by_task = {id(train_example.task): train_example for train_example in train_examples}
    train, held_out = (
        [by_task[id(t)] for t in part] for part in split([x.task for x in train_examples], holdout, seed)
    )
    own = {name: mixed([each for each in train if name in each.reached], seed) for name in wanted or SIGNATURES}
    own = {name: each for name, each in own.items() if each or wanted}
    held_out = [train_example for train_example in held_out if train_example.reached & own.keys()]
    if not (held_out and all(own.values())):
        raise InputError(
            f"Too few tasks reach the reader ({len(train_examples)}) to train on some and hold others out. "
            "Give more, from different conversations."
        )
    return own, Random(seed).sample(held_out, len(held_out))


def _reader_of(gate: Gate) -> LanguageModelReader:
    if not isinstance(gate, Gate):
        raise InputError(f'gate is of type {type(gate).__name__}. Pass a gate, such as Gate("openai/gpt-4o-mini").')
    if not isinstance(reader := gate.pipeline.reader, LanguageModelReader):
        raise InputError(
            'Compiling changes prompts, so it needs a language model as the reader, such as "openai/gpt-4o-mini". '
            'For "none" use `askgate calibrate`, and for "local" `askgate fit`.'
        )
    return reader


def _teacher(model: object, timeout: float) -> LanguageModelReader:
    try:
        return LanguageModelReader(model, timeout if isinstance(model, str) else None)
    except InputError:
        raise InputError(
            'teacher must be a model name with its provider, such as "openai/gpt-4o", or a dspy.LM.'
        ) from None


def _read_signatures(given: object) -> list[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not names or any(name not in SIGNATURES for name in names):
        raise InputError(f"signatures is {given!r}. Choose from: {', '.join(SIGNATURES)}.")
    return [name for name in SIGNATURES if name in names]


def _check_options(optimizer: object, max_calls: object, holdout: object, seed: object) -> None:
    if optimizer not in get_args(Optimizer):
        raise InputError(f"optimizer is {optimizer!r}. Use one of: {', '.join(get_args(Optimizer))}.")
    if type(max_calls) is not int:
        raise InputError(f"max_calls is {max_calls!r}. Give a whole number, such as 500.")
    if not (isinstance(holdout, float) and 0 < holdout < 1):
        raise InputError(f"holdout is {holdout!r}. Give a share above 0 and below 1, such as 0.3.")
    if type(seed) is not int or not 0 <= seed < 2**32:
        raise InputError(f"seed is {seed!r}. Give a whole number from 0 to {2**32 - 1}.")
