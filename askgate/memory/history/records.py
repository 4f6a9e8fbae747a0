"""A message as a row of the store, and as a chat API takes it."""

import json
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, func, select, type_coerce

from askgate.errors import StoreError
from askgate.inputs.limits import size_of
from askgate.inputs.messages import SUMMARY_MARK, Message, ToolCall
from askgate.memory.store.tables import messages
from askgate.modules.digests import digest

ROWS = select(messages.c.seq, messages.c.role, messages.c.body, messages.c.said_on)
BODY_LENGTH = func.length(type_coerce(messages.c.body, Text))


@dataclass(slots=True)
class Stored:
    seq: int
    message: Message
    slipped_in: float | None = None  # its place between two numbers, if the host put it ahead of older messages

    @property
    def rank(self) -> float:
        """Its place in the host's history."""
        return self.seq if self.slipped_in is None else self.slipped_in


def rows_of(thread_key: int, *conditions: ColumnElement[bool]) -> Select[Any]:
    return ROWS.where(messages.c.thread == thread_key, *conditions)


def read_rows(connection: Connection, query: Any, parameters: dict[str, Any] | None = None) -> list[Stored]:
    rows = connection.execute(query, parameters).all()
    try:
        return [Stored(seq, _message(role, body, day), body.get("slipped_in")) for seq, role, body, day in rows]
    except (KeyError, TypeError, AttributeError):
        raise StoreError("The store is damaged: a message cannot be read. Restore it from a backup.") from None


def id_of(thread_key: int, stored: Stored) -> str:
    """The host's id for the message, else one of ours."""
    return stored.message.id or f"askgate-{thread_key}-{stored.seq}"


def as_row(thread_key: int, stored: Stored) -> dict[str, Any]:
    message = stored.message
    parts = {
        "calls": [[call.id, call.name, call.arguments] for call in message.calls],
        "answers": (call := message.answers) and [call.id, call.name, call.arguments],
        "call_id": message.call_id,
        "failed": message.failed,
    }
    body = {"text": message.text} | {name: part for name, part in parts.items() if part}
    labels = {"id": message.id, "slipped_in": stored.slipped_in, "asks_user": message.asks_user}
    labels["unread"] = message.unread
    labels["remote"] = (call and call.is_remote) or None
    return {
        "role": message.role,
        "id_digest": digest(id_of(thread_key, stored)),
        "digest": digest(message.role, body),
        "body": body | {name: label for name, label in labels.items() if label is not None},
        "said_on": message.said_on,
    }


def bytes_in(message: Message) -> int:
    return size_of(message.text) + sum(size_of(_arguments(call)) for call in message.calls)


def as_chat(message: Message) -> dict[str, Any]:
    """In OpenAI's chat format, which `read_messages` reads back."""
    chat: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "summary":
        chat = {"role": "user", "content": SUMMARY_MARK + message.text}
    if message.id:
        chat["id"] = message.id
    if message.calls:
        chat["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": _arguments(call)}}
            for call in message.calls
        ]
    if call_id := message.call_id or (message.answers and message.answers.id):
        chat["tool_call_id"] = call_id
    if message.answers:
        chat["name"] = message.answers.name
    if message.failed:
        chat["status"] = "error"
    return chat


def _arguments(call: ToolCall) -> str:
    return call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments, ensure_ascii=False)


def _message(role: Any, body: dict[str, Any], said_on: Any) -> Message:
    calls = tuple(ToolCall(*call) for call in body.get("calls", ()))
    answers = replace(ToolCall(*body["answers"]), is_remote="remote" in body) if "answers" in body else None
    return Message(
        role,
        body["text"],
        body.get("id"),
        calls,
        answers,
        "failed" in body,
        said_on,
        body.get("call_id"),
        body.get("asks_user"),
        body.get("unread"),
    )
