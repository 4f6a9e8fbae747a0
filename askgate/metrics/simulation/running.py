"""Plays every task under every strategy, and adds up the scores."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from askgate.api import Gate
from askgate.errors import InputError
from askgate.metrics.simulation.dialogue import Opening
from askgate.metrics.simulation.goals import read_goal, read_task_label, trusts_reading
from askgate.metrics.simulation.report import Costs, FailedConversation, Simulation
from askgate.metrics.simulation.scoring import Played, score
from askgate.metrics.simulation.users import User, scripted_user
from askgate.metrics.task_files import TaskSource, read_tasks
from askgate.metrics.tasks import BadTask, Task

if TYPE_CHECKING:
    import dspy

DEFAULT_COSTS = Costs()
_UNCHECKED = 'The label has no "values", so what the first reading filled in was taken to be right.'
_NO_RIGHT_CALL = 'The label gives no call that may run, so success is not counted. It may lack "answers".'


@dataclass(frozen=True, slots=True)
class _Conversations:
    task: Task
    played: dict[str, Played]
    warnings: set[str]


def simulate(
    gate: Gate,
    tasks: TaskSource | Iterable[TaskSource],
    *,
    user: "str | dspy.BaseLM | None" = None,
    reads_card: bool = False,
    round_cost: float = DEFAULT_COSTS.round,
    held_cost: float = DEFAULT_COSTS.held,
    wrong_cost: float = DEFAULT_COSTS.wrong,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Simulation:
    """Takes each task to its end with a user who answers from the label, under the gate and three other strategies.

    `tasks`, `progress` and bad tasks are as in `evaluate`. The gate's store is neither read nor written.

    Args:
        user: a model's name or a `dspy.LM`, which replies in words. By default a script fills in forms.
        reads_card: whether a user who is being asked also corrects the wrong values on the card.
        round_cost: what being interrupted costs, where one question costs 1.
        held_cost: what it costs when nothing runs.
        wrong_cost: what it costs when a wrong call runs.
    """
    costs = _read_costs(round_cost, held_cost, wrong_cost)
    model = None
    if user is not None:
        from askgate.metrics.simulation.played import PlayedUser  # late, as it loads DSPy

        model = PlayedUser(user)
    done: list[_Conversations] = []
    errors: list[BadTask] = []
    for _, task in progress(list(read_tasks(tasks))):
        if isinstance(task, BadTask):
            errors.append(task)
            continue
        try:
            # Annotated slots have no conversation that words could join.
            done.append(_play(gate, task, model if model and "slots" not in task.inputs else scripted_user, reads_card))
        except InputError as error:
            errors.append(task.failed(error))
    if not done:
        raise InputError(f"No task could be simulated. {errors[0].error if errors else 'Give at least one.'}")
    return Simulation(
        tasks=len(done),
        strategies={name: score([each.played[name] for each in done], costs) for name in done[0].played},
        costs=costs,
        reads_card=reads_card,
        user_model_calls=model.meter.model_calls if model else 0,
        user_dollars=model.meter.cost if model else 0.0,
        failures=[_failure(each.task, played) for each in done if (played := each.played["askgate"]).has_failed],
        warnings=Counter(warning for each in done for warning in sorted(each.warnings)),
        errors=errors,
    )


def _play(gate: Gate, task: Task, user: User, reads_card: bool) -> _Conversations:
    from askgate.metrics.simulation.strategies import STRATEGIES  # late, as it loads the store's libraries

    label = read_task_label(task)
    in_thread = {} if "slots" in task.inputs else {"thread": "simulation", "call_id": "call"}
    unlabelled = replace(task, inputs=task.inputs | in_thread, label=None)
    with closing(gate._detached()) as scratch:
        first = unlabelled.run(scratch)
        goal = read_goal(task, label, first)
        opening = Opening(scratch, unlabelled, first, partial(user, goal), reads_card)
        played = {name: Played(goal, strategy(opening)) for name, strategy in STRATEGIES.items()}
    warnings = {warning for each in played.values() for warning in each.ending.warnings}
    notes = {_UNCHECKED: trusts_reading(task, label), _NO_RIGHT_CALL: not goal.is_reachable}
    return _Conversations(task, played, warnings | {note for note, applies in notes.items() if applies})


def _failure(task: Task, played: Played) -> FailedConversation:
    return FailedConversation(
        task=task.id,
        place=task.place,
        result=played.result,
        mistakes=played.goal.mistakes(played.ending),
        goal=played.goal.describe(),
        arguments=played.ending.arguments,
        rounds=played.ending.rounds,
    )


def _read_costs(round: float, held: float, wrong: float) -> Costs:
    try:
        return Costs(round=round, held=held, wrong=wrong)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][0]}_cost is {first['input']!r}. Give a number, 0 or more.") from None
