"""`askgate demo`: a short tour. The tasks are shipped; every verdict is computed."""

from collections.abc import Iterator
from pathlib import Path

import typer
from rich.rule import Rule

from askgate.api import Gate
from askgate.cli.options import JsonOption, ReaderOption, SettingsOption
from askgate.cli.terminal import errors_as_messages, plain, show, show_json
from askgate.cli.verdicts import Row, as_json, labelled, verdict_record, verdict_rows
from askgate.errors import InputError
from askgate.evidence.messages import read_messages
from askgate.evidence.tools import read_tool
from askgate.metrics.task_files import read_task_file
from askgate.metrics.tasks import BadTask, Task

TOUR = Path(__file__).with_name("demo.jsonl")


@errors_as_messages()
def run(reader: ReaderOption = "none", settings: SettingsOption = None, json: JsonOption = False) -> None:
    """Take a short tour. It needs no key and no download."""
    gate = Gate(reader, settings=settings)
    for task in read_task_file(TOUR):
        if isinstance(task, BadTask):
            raise InputError(task.error)
        verdict = task.run(gate)
        if json:
            show_json(verdict_record(task.id, verdict))
        else:
            show(Rule(plain(task.id, "bold"), align="left", style="dim"))
            show(labelled([*_scene_rows(task), *verdict_rows(verdict)]), "")
    if not json:
        show("Copy these tasks, change them, and run `askgate check` on your copy:")
        typer.echo(TOUR)  # unwrapped, so that it can be copied


def _scene_rows(task: Task) -> Iterator[Row]:
    for message in read_messages(task.inputs["messages"]):
        if message.text:
            yield message.role, plain(message.text)
    arguments = ", ".join(f"{name}={as_json(value)}" for name, value in task.inputs["arguments"].items())
    yield "call", plain(f"{read_tool(task.inputs['tool']).name}({arguments})")
