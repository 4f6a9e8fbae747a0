"""What a tool gives its graph: a message, a command, or a list of them."""

from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage, convert_to_messages
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Command

from askgate.integrations.turn import Outcome

_PACKED = "askgate.langgraph"
_serializer = JsonPlusSerializer(allowed_msgpack_modules=None)


def held(call: ToolCall, note: str) -> ToolMessage:
    return ToolMessage(
        Outcome(False, note=note).marked_note, name=call["name"], tool_call_id=call["id"], status="error"
    )


def packed(response: object) -> object:
    """JSON data for the journal, from which a replay gets back artifacts and commands too."""
    try:
        kind, data = _serializer.dumps_typed(response)
    except TypeError:  # no checkpointer could keep it either
        return getattr(response, "content", response)
    return {_PACKED: [kind, b64encode(data).decode()]}


def unpacked(call: ToolCall, stored: object) -> Any:
    if isinstance(stored, dict) and _PACKED in stored:
        kind, data = stored[_PACKED]
        return _serializer.loads_typed((kind, b64decode(data)))
    return ToolMessage(str(Outcome(True, stored)), name=call["name"], tool_call_id=call["id"])


def with_note(response: Any, call: ToolCall, note: str, messages_key: str) -> Any:
    """Adds the note to the message that answers the call, wherever it is."""

    def noted(part: Any) -> Any:
        match part:
            case list():
                return [noted(each) for each in part]
            case Command(update=dict(update)) if isinstance(update.get(messages_key), list):
                return replace(part, update=update | {messages_key: noted(convert_to_messages(update[messages_key]))})
            case Command(update=list(messages)):
                return replace(part, update=noted(messages))
            case ToolMessage(content=content) if part.tool_call_id == call["id"]:
                added = (
                    f"{content}\n\n{note}" if isinstance(content, str) else [*content, {"type": "text", "text": note}]
                )
                return part.model_copy(update={"content": added})
        return part

    return noted(response) if note else response
