"""`askgate chat`: answer the gate's questions until the call clears, is refused or is handed off."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Annotated, Any

import typer

from askgate.api import Gate
from askgate.cli.batch import show_record
from askgate.cli.hints import watched
from askgate.cli.options import (
    HintsOption,
    JsonOption,
    PolicyOption,
    ProgramOption,
    ReaderOption,
    SettingsOption,
    StoreOption,
    ThreadOption,
    UserOption,
)
from askgate.cli.prompts import ask_each
from askgate.cli.rows import Row, labelled
from askgate.cli.terminal import errors_as_messages, plain, show, show_problem
from askgate.cli.verdicts import verdict_rows
from askgate.errors import InputError
from askgate.gate import Verdict
from askgate.metrics.task_files import STANDARD_INPUT, read_task_file
from askgate.metrics.tasks import BadTask, Task
from askgate.metrics.text import as_json
from askgate.modules.digests import digest

Answerer = Callable[[Verdict, Mapping[str, Any]], Verdict]

_UNFINISHED, _INTERRUPTED = 1, 130
_MOST_IDLE_ROUNDS = 3  # they spend none of the budget, so a pipe of blank lines would never end


@errors_as_messages()
def run(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="TASK", help="A task file.")],
    task_id: Annotated[str | None, typer.Option("--task", metavar="ID", help="Which, if the file has several.")] = None,
    reader: ReaderOption = "none",
    settings: SettingsOption = None,
    program: ProgramOption = None,
    policy: PolicyOption = None,
    store: StoreOption = None,
    thread: ThreadOption = None,
    user: UserOption = None,
    hints: HintsOption = None,
    json: JsonOption = False,
) -> None:
    """Answer the gate's questions, one line each; a blank line skips one. The tool is never run.

    With --store and --thread, the same command later goes on where you left off. The exit status is 0 for any final
    verdict, and 1 if it ends with questions open.
    """
    task = _in_thread(_chosen(file, task_id), thread, user)
    can_resume = store is not None and "thread" in task.inputs
    way_on = "Run the same command to go on." if can_resume else "Nothing was cleared."
    try:
        with closing(
            Gate(reader, settings=settings, program=program, policy=policy, hints=watched(context, hints), store=store)
        ) as gate:
            verdict = _converse(task, gate, json)
    except KeyboardInterrupt:
        show_problem(f"interrupted, and this round's answers are dropped. {way_on}")
        raise typer.Exit(_INTERRUPTED) from None
    if verdict.action == "ask":
        show_problem(f"questions are still open. {way_on}")
        raise typer.Exit(_UNFINISHED)


def _chosen(file: str, task_id: str | None) -> Task:
    if file == STANDARD_INPUT:
        raise InputError("chat reads your answers from standard input. Give the task in a file.")
    tasks = read_task_file(file)
    named = [task for task in tasks if task_id in (None, str(task.task if isinstance(task, BadTask) else task.id))]
    if bad := next((task for task in named or tasks if isinstance(task, BadTask)), None):
        raise InputError(bad.error)
    if len(named) == 1 and isinstance(named[0], Task):
        return named[0]
    if task_id is None:
        raise InputError(f'{file} holds {len(tasks)} tasks. Choose one by its "id" with --task ID.')
    raise InputError(f'{file} has {len(named)} tasks with the id {task_id!r}. Give --task the "id" of exactly one.')


def _in_thread(task: Task, thread: str | None, user: str | None) -> Task:
    given = {name: value for name, value in (("thread", thread), ("user", user)) if value is not None}
    if "slots" in task.inputs:
        if given:
            raise InputError(f'{task.place}: a task of "slots" is never stored. Leave out --thread and --user.')
        return task
    # Under one id, a resumed chat is the same call, and not an agent that proposes a corrected value again.
    call_id = digest(task.inputs.get("tool"), task.inputs.get("arguments"))
    return replace(task, inputs={"call_id": call_id} | task.inputs | given)


def _converse(task: Task, gate: Gate, json: bool) -> Verdict:
    verdict, answer = _begin(task, gate)
    _show(task, verdict, json)
    idle = 0
    while verdict.action == "ask" and idle < _MOST_IDLE_ROUNDS:
        answers = dict(ask_each(verdict, stderr=json))
        has_ended = len(answers) < len(verdict.questions)
        asked = verdict
        if any(value is not None for value in answers.values()):  # what was typed before the end is kept
            verdict = answer(asked, answers)
            _show(task, verdict, json)
        idle = idle + 1 if verdict.slots == asked.slots else 0
        if has_ended:
            break
    return verdict


def _begin(task: Task, gate: Gate) -> tuple[Verdict, Answerer]:
    try:
        verdict = task.run(gate)
    except InputError as error:
        raise InputError(task.failed(error).error) from None
    if "slots" in task.inputs:
        from askgate.memory.calls.slot_rounds import SlotRounds  # late, as it loads the languages' words

        return verdict, SlotRounds(task.inputs.get("irreversible", True), gate.settings).answer
    return verdict, lambda asked, answers: gate.answer(asked.id, answers)


def _show(task: Task, verdict: Verdict, json: bool) -> None:
    if json:
        show_record(task, verdict)
    if not json or verdict.action == "ask":
        show(labelled(_rows(verdict)), "", stderr=json)


def _rows(verdict: Verdict) -> Iterator[Row]:
    yield from (row for row in verdict_rows(verdict) if row[0] != "question")
    if verdict.action != "ask":
        yield "arguments", plain(as_json(verdict.masked().arguments))
