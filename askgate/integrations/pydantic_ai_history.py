"""Pydantic AI's message history, as evidence."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai import messages as parts

from askgate.inputs.messages import Message
from askgate.integrations.pydantic_ai_authors import Author, author_of


def evidence(ctx: RunContext[Any], messages: Sequence[parts.ModelMessage] | None = None) -> Iterator[object]:
    """The history up to the response whose calls are being checked, so that it reads the same after a pause."""
    messages = ctx.messages if messages is None else messages
    last = max((at for at, each in enumerate(messages) if isinstance(each, parts.ModelResponse)), default=-1)
    history = messages[: last + 1]
    requests = [each for each in history if isinstance(each, parts.ModelRequest)]
    if requests and requests[-1].instructions:
        yield {"role": "system", "content": requests[-1].instructions}
    for message in history:
        # What a tool adds by `ToolReturn.content` looks just like the user's prompt, and follows the results.
        is_after_tool = False
        for part in message.parts:
            if isinstance(part, parts.UserPromptPart):
                is_users = not is_after_tool or part.content == ctx.prompt
                yield from _prompt(part, is_users)
            elif (said := _read(part)) is not None:
                yield said
            if isinstance(part, parts.ToolReturnPart) and part.outcome == "success":
                tool = ctx.tool_manager.get_tool_def(part.tool_name) if ctx.tool_manager else None
                is_after_tool |= tool is None or tool.kind != "output"


def _read(part: object) -> dict[str, Any] | None:
    match part:
        case parts.SystemPromptPart() if author_of(part):
            return _passed_on(part.content)
        case parts.SpeechPart():
            return {"role": part.speaker, "content": [{"type": "audio", "transcript": part.transcript}]}
        case parts.SystemPromptPart():
            return {"role": "system", "content": part.content}
        case parts.TextPart():
            return {"role": "assistant", "content": part.content}
        case parts.CompactionPart(content=str()):
            return {"role": "summary", "content": part.content}
        case parts.BaseToolCallPart():
            call = {"id": part.tool_call_id, "name": part.tool_name, "arguments": part.args}
            return {"role": "assistant", "tool_calls": [call]}
        case parts.BaseToolReturnPart():
            return _result(part.tool_call_id, part.model_response_str(), failed=part.outcome != "success")
        case parts.RetryPromptPart(tool_name=str()):
            return _result(part.tool_call_id, part.model_response(), failed=True)
    return None


def _result(call_id: str, text: str, *, failed: bool) -> dict[str, Any]:
    return {"role": "tool", "tool_call_id": call_id, "content": text, "is_error": failed}


def _prompt(part: parts.UserPromptPart, is_users: bool) -> Iterator[object]:
    """A message for each author's share of the prompt. `is_users` decides for text that names no author."""
    items = [part.content] if isinstance(part.content, str) else part.content
    texts = [item for item in items if isinstance(item, str | parts.TextContent)]
    if not texts and is_users:
        is_spoken = any(isinstance(item, parts.AudioUrl) or getattr(item, "is_audio", False) for item in items)
        yield {"role": "user", "content": [{"type": "audio"}] if is_spoken else ""}
    for author, share in groupby(texts, author_of):
        text = "\n".join(item if isinstance(item, str) else item.content for item in share)
        if author is None:
            yield {"role": "user" if is_users else "tool", "content": text}
        else:
            yield from _by(author, text)


def _by(author: Author, text: str) -> list[object]:
    match author:
        case "user":
            return [{"role": "user", "content": text}]
        case "model":
            return [{"role": "summary", "content": text}]
        case "unknown":
            return [_passed_on(text), Message("user", "", unread="enqueued text of unknown origin")]
    return [_passed_on(text)]


def _passed_on(text: str) -> dict[str, Any]:
    return _result("askgate-enqueued", text, failed=False)  # no call has this id, so it is no call's answer
