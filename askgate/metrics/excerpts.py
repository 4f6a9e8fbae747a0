"""As much of a task as it takes to understand a failure, however long the task is."""

from collections.abc import Sequence

from pydantic import BaseModel

from askgate.gate import Slot
from askgate.gate.secret_slots import secrets_in_slots
from askgate.inputs.masking import Secrets
from askgate.inputs.messages import Message, Role, read_messages
from askgate.inputs.tools import read_call
from askgate.metrics.tasks import Task
from askgate.metrics.text import as_json, shortened
from askgate.modules.secrecy import secrets_in_call

_MESSAGES = 4


class ExcerptLine(BaseModel, frozen=True):
    role: Role
    text: str


class Excerpt(BaseModel, frozen=True):
    """The end of a task's conversation, and its call. Long texts lose their middle."""

    messages: list[ExcerptLine] = []
    earlier_messages: int = 0
    tool: str | None = None
    arguments: str | None = None  # as the agent proposed them
    irreversible: bool = False


def excerpt_of(task: Task, slots: Sequence[Slot] = ()) -> Excerpt:
    """For a task that has run, and so is known to be valid. Its verdict's `slots` tell of the host's secrets."""
    inputs = task.inputs
    if "slots" in inputs:
        return Excerpt(irreversible=inputs.get("irreversible", True))
    messages = read_messages(inputs["messages"])
    tool, arguments = read_call(inputs["tool"], inputs.get("arguments")) if task.has_call else (None, None)
    secrets = secrets_in_call(tool, arguments, inputs.get("facts"), messages) | secrets_in_slots(slots)
    return Excerpt(
        messages=[_turn(message, secrets) for message in messages[-_MESSAGES:]],
        earlier_messages=len(messages[:-_MESSAGES]),
        tool=None if tool is None else shortened(tool.name),
        arguments=None if arguments is None else shortened(as_json(secrets.mask(arguments))),
        irreversible=tool is not None and tool.irreversible,
    )


def _turn(message: Message, secrets: Secrets) -> ExcerptLine:
    calls = (f"{call.name}({as_json(call.arguments)})" for call in message.calls)
    return ExcerptLine(role=message.role, text=shortened(secrets.mask("\n".join(filter(None, (message.text, *calls))))))
