"""A recorded call, and the calls of one conversation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from askgate.errors import InputError
from askgate.inputs.masking import NO_SECRETS, Secrets
from askgate.inputs.messages import Message
from askgate.inputs.tools import NoSchema, read_tool
from askgate.metrics.tasks import BadTask, Task

Tools = Mapping[str, object]  # definitions, by name


@dataclass(frozen=True, slots=True)
class LoggedCall:
    """One call of a run. Its task's messages are already read, and shared with the run's other calls."""

    run: str | int
    call_id: str | None
    tool: str
    task: Task
    secrets: Secrets = NO_SECRETS  # what a store knows to be secret, which the task may not show
    offered: Tools = field(default_factory=dict)  # all the tools that the agent had, where a log tells

    @property
    def messages(self) -> list[Message]:
        """The conversation before the call."""
        return list(self.task.inputs["messages"])

    def as_record(self) -> dict[str, Any]:
        """The task as JSON data for a task file, with no label. Its secrets are not masked."""
        from askgate.memory.history.records import as_chat  # late, as it loads SQLAlchemy

        chat = [as_chat(message) for message in self.messages]
        return {"id": self.task.id, "group": self.task.group, **self.task.inputs, "messages": chat}


@dataclass(frozen=True, slots=True)
class UndefinedCall(BadTask):
    """A call of a tool whose schema the log lacks."""

    tool: str


def calls_in(
    run: Task, messages: list[Message], tools: Tools, *, start: int = 0, name: str | None = None
) -> Iterator[LoggedCall | BadTask]:
    """The calls from `messages[start]` on. `run` has what they share, and their tasks are numbered under `name`."""
    made = ((index, call) for index in range(start, len(messages)) for call in messages[index].calls)
    group = run.id if run.group is None else run.group
    for number, (index, call) in enumerate(made, 1):
        task_id, place = f"{name or run.id}:{number}", f"{run.place}, call {number}"
        if call.name not in tools:
            problem = f'"{call.name}" has no schema. Add it to the log\'s tools, or give it with --tools.'
            yield UndefinedCall(task_id, f"{place}: {problem}", call.name)
            continue
        inputs = run.inputs | {"messages": messages[:index], "tool": tools[call.name], "arguments": call.arguments}
        task = replace(run, id=task_id, place=place, inputs=inputs, label=None, group=group)
        yield LoggedCall(run.id, call.id, call.name, task, offered=tools)


def read_tools(given: object) -> dict[str, object]:
    """The definitions in a request's tools. Those without a schema, which a provider runs itself, are left out."""
    if isinstance(given, Mapping) and isinstance(given.get("tools"), list):  # Bedrock's and MCP's wrapping
        given = given["tools"]
    if isinstance(given, Mapping) and all(isinstance(each, Mapping) for each in given.values()):
        given = [{"name": name, **each} for name, each in given.items()]
    if not isinstance(given, list | None):
        raise InputError('"tools" must be a list, with the schema of each tool that the agent called.')
    named: dict[str, object] = {}
    for index, entry in enumerate(given or ()):
        if not isinstance(entry, Mapping):
            raise InputError(f'tools[{index}] must be an object, such as {{"name": ..., "inputSchema": ...}}.')
        for definition in _declarations(entry):
            try:
                named[read_tool(definition).name] = definition
            except NoSchema:
                continue
            except InputError as error:
                raise InputError(f"tools[{index}]: {error}") from None
    return named


def _declarations(entry: Mapping[str, Any]) -> list[object]:
    """One of Gemini's tools declares many functions."""
    declared = entry.get("functionDeclarations") or entry.get("function_declarations")
    return [{"functionDeclarations": [each]} for each in declared] if isinstance(declared, list) else [entry]
