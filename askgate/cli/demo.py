"""`askgate demo`: a short tour. The tasks are shipped; every verdict and judgement is computed."""

from collections.abc import Iterator
from pathlib import Path

import typer
from rich.rule import Rule

from askgate.api import Gate
from askgate.cli.batch import show_record
from askgate.cli.judgements import decision_rows, explanation_rows
from askgate.cli.options import JsonOption, ReaderOption, SettingsOption
from askgate.cli.rows import Row, labelled
from askgate.cli.terminal import errors_as_messages, plain, show
from askgate.cli.verdicts import verdict_rows
from askgate.errors import InputError
from askgate.gate import Verdict
from askgate.inputs.messages import read_messages
from askgate.inputs.tools import read_tool
from askgate.metrics.task_files import read_task_file
from askgate.metrics.tasks import BadTask, Task
from askgate.metrics.text import as_json
from askgate.policy import Judgement

TOUR = Path(__file__).with_name("demo.jsonl")
POLICY_TOUR = Path(__file__).with_name("demo-returns.jsonl")
PACK = Path(__file__).with_name("returns.yaml")  # a copy of data/policies/returns.yaml


@errors_as_messages()
def run(reader: ReaderOption = "none", settings: SettingsOption = None, json: JsonOption = False) -> None:
    """Take a short tour. It needs no key and no download."""
    gate = Gate(reader, settings=settings, policy=PACK)
    for task in (*read_task_file(TOUR), *read_task_file(POLICY_TOUR)):
        if isinstance(task, BadTask):
            raise InputError(task.error)
        result = task.run(gate) if task.has_call else task.judge(gate)
        if json:
            show_record(task, result)
        else:
            show(Rule(plain(task.id, "bold"), align="left", style="dim"))
            show(labelled([*_scene_rows(task), *_result_rows(result)]), "")
    if not json:
        show("Copy these tasks, change them, and run `askgate check` on your copy:")
        typer.echo(TOUR)  # unwrapped, so that it can be copied
        show("For the returns, run `askgate judge TASKS --policy PACK` with these:")
        typer.echo(f"{POLICY_TOUR}\n{PACK}")


def _scene_rows(task: Task) -> Iterator[Row]:
    for message in read_messages(task.inputs["messages"]):
        if message.text:
            yield message.role, plain(message.text)
    if "facts" in task.inputs:
        yield "facts", plain(_listed(task.inputs["facts"]))
    if task.has_call:
        yield "call", plain(f"{read_tool(task.inputs['tool']).name}({_listed(task.inputs['arguments'])})")
    else:
        yield "today", plain(task.inputs["now"])


def _listed(values: dict[str, object]) -> str:
    return ", ".join(f"{name}={as_json(value)}" for name, value in values.items())


def _result_rows(result: Verdict | Judgement) -> list[Row]:
    if isinstance(result, Verdict):
        return list(verdict_rows(result))
    return [*decision_rows(result), *explanation_rows(result)]
