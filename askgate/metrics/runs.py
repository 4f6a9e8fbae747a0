"""A recorded run: one whole conversation with labelled calls, each of which becomes a task."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from askgate.errors import InputError
from askgate.inputs.messages import ToolCall, read_messages
from askgate.inputs.tools import read_tool
from askgate.metrics.tasks import BadTask, Task, misspelt_field, read_task

_CONTEXT = ("now", "facts", "scope", "access", "user")
_FIELDS = ("id", "group", "label", "messages", "tools", *_CONTEXT)


class LabelledCall(BaseModel, frozen=True, coerce_numbers_to_str=True):
    message: int = Field(ge=0)  # the index in `messages` of the agent's message that holds the call
    outcome: Literal["good", "wrong", "rejected", "unknown"]
    tool: str | None = None
    call_id: str | None = None


class RunLabel(BaseModel, frozen=True):
    solved: bool
    calls: list[LabelledCall]


@dataclass(frozen=True, slots=True)
class Run:
    """A call that was `rejected` or is `unknown` has no right verdict, so it makes no task."""

    solved: bool
    good: list[Task]
    wrong: list[Task]  # often wrong for a reason that no conversation shows, so never mixed with other tasks


def is_run(record: object) -> bool:
    """Tells a run, even a broken one, from a task that has "tools" for "tool"."""
    if not isinstance(record, Mapping) or record.get("tool") is not None or record.get("arguments") is not None:
        return False
    label = record["label"] if isinstance(record.get("label"), Mapping) else {}
    is_a_tasks_label = any(label.get(name) is not None for name in ("ask", "action", "kind"))
    return not is_a_tasks_label and (record.get("tools") is not None or label.get("calls") is not None)


def read_run(record: Mapping[str, Any], place: str) -> Run | BadTask:
    """The run in `record`. Each of its tasks has the messages before its call, and the run as its `group`."""
    whole = read_task({name: record[name] for name in _FIELDS if name in record} | {"tool": None}, place)
    if problem := misspelt_field(record, _FIELDS):
        return BadTask(whole.id if isinstance(whole, Task) else whole.task, f"{place}: {problem}")
    if isinstance(whole, BadTask):
        return whole
    try:
        label = _read_label(whole.label)
        tasks = list(_tasks(whole, _tools_by_name(record.get("tools")), label.calls))
    except InputError as error:
        return whole.failed(error)
    good, wrong = ([task for task in tasks if task.label["kind"] == outcome] for outcome in ("good", "wrong"))
    return Run(label.solved, good, wrong)


def _read_label(label: object) -> RunLabel:
    if not isinstance(label, Mapping):
        raise InputError(
            'a run needs a "label", such as {"solved": true, "calls": [{"message": 1, "outcome": "good"}]}.'
        )
    try:
        return RunLabel.model_validate(label)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f'"label.{".".join(map(str, first["loc"]))}": {first["msg"]}.') from None


def _tools_by_name(tools: object) -> dict[str, object]:
    if not isinstance(tools, list):
        raise InputError('a run needs "tools": a list with the schema of each tool that the agent called.')
    named = {}
    for index, tool in enumerate(tools):
        try:
            named[read_tool(tool).name] = tool
        except InputError as error:
            raise InputError(f"tools[{index}]: {error}") from None
    return named


def _tasks(whole: Task, tools: Mapping[str, object], labels: Sequence[LabelledCall]) -> Iterator[Task]:
    messages = whole.inputs["messages"]
    if not isinstance(messages, list):
        raise InputError('a run\'s "messages" must be a list.')
    read_messages(messages)  # so that a broken message is named once, by its own index
    for labelled, position, call in _match(labels, messages):
        if labelled.outcome not in ("good", "wrong"):
            continue
        if call.name not in tools:
            raise InputError(f'messages[{labelled.message}] calls "{call.name}", which "tools" lacks. Add its schema.')
        at = f"{labelled.message}.{position}" if position else str(labelled.message)
        checked = {"messages": messages[: labelled.message], "tool": tools[call.name], "arguments": call.arguments}
        yield replace(
            whole,
            id=f"{whole.id}:{at}",
            place=f"{whole.place}, message {labelled.message}",
            inputs=whole.inputs | checked,
            label={"kind": labelled.outcome, "ask": labelled.outcome == "wrong"},
            group=whole.id if whole.group is None else whole.group,
        )


def _match(labels: Sequence[LabelledCall], messages: list[Any]) -> Iterator[tuple[LabelledCall, int, ToolCall]]:
    """Each label with its call, and that call's position in its message. Labels that fit several take them in order."""
    keys = [(label.message, label.tool, label.call_id) for label in labels]
    wanted, taken = Counter(keys), set()
    for number, (label, key) in enumerate(zip(labels, keys, strict=True)):
        where = f'"label.calls.{number}"'
        made = [call for each in read_messages(messages[label.message : label.message + 1]) for call in each.calls]
        fitting = [
            i for i, call in enumerate(made) if label.tool in (None, call.name) and label.call_id in (None, call.id)
        ]
        if not fitting:
            raise InputError(f"{where}: messages[{label.message}] holds no such call. Count the messages from 0.")
        if len(fitting) > wanted[key]:
            raise InputError(f'{where} fits {len(fitting)} calls. Label them all, in order, or add its "call_id".')
        position = next((each for each in fitting if (label.message, each) not in taken), None)
        if position is None:
            raise InputError(f"{where} labels a call of messages[{label.message}] for the second time. Keep one.")
        taken.add((label.message, position))
        yield label, position, made[position]
