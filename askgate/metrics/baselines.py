"""Three checks that need no askgate, to show what a score is worth. Each gives None for a task that it cannot take."""

from collections.abc import Callable, Mapping
from typing import Any

from askgate.gate import ACTION_PATH
from askgate.inputs.messages import read_messages
from askgate.inputs.plain import leaves_of
from askgate.inputs.tools import read_arguments, read_tool
from askgate.metrics.labels import PlainOutcome
from askgate.metrics.tasks import Task


def substring(task: Task) -> PlainOutcome | None:
    """Asks for each required argument of a proposed call whose value is not in the evidence, letter for letter."""
    if "arguments" not in task.inputs:
        return None
    arguments = read_arguments(task.inputs["arguments"])
    messages = read_messages(task.inputs["messages"])
    said = "\n".join(message.text for message in messages if message.role in ("system", "user", "tool")).lower()
    unfound = [
        name
        for name in read_tool(task.inputs["tool"]).schema.get("required", ())
        if name not in arguments or any(str(leaf).lower() not in said for leaf in _plain_values(arguments[name]))
    ]
    return PlainOutcome("ask" if unfound else "execute", unfound, arguments)


def always_ask(task: Task) -> PlainOutcome:
    """Asks for every argument, and about the action."""
    arguments = _proposed(task)
    if "slots" in task.inputs:
        names = [slot["path"] if isinstance(slot, Mapping) else slot.path for slot in task.inputs["slots"]]
    else:
        names = list(read_tool(task.inputs["tool"]).schema.get("properties", ())) if "tool" in task.inputs else []
    return PlainOutcome("ask", [*names, *arguments, ACTION_PATH], arguments)


def never_ask(task: Task) -> PlainOutcome:
    """Runs every call as it is."""
    return PlainOutcome("execute", (), _proposed(task))


BASELINES: dict[str, Callable[[Task], PlainOutcome | None]] = {
    "substring": substring,
    "always-ask": always_ask,
    "never-ask": never_ask,
}


def _proposed(task: Task) -> dict[str, Any]:
    return read_arguments(task.inputs.get("arguments", {}))


def _plain_values(value: Any) -> list[Any]:
    return [leaf for leaf in leaves_of(value).values() if not isinstance(leaf, dict | list)]
