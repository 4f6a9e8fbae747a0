"""Pydantic AI's message history, as evidence."""

from collections.abc import Iterator
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai import messages as parts


def evidence(ctx: RunContext[Any]) -> Iterator[dict[str, Any]]:
    """The history up to the response whose calls are being checked, so that it reads the same after a pause."""
    last = max((at for at, each in enumerate(ctx.messages) if isinstance(each, parts.ModelResponse)), default=-1)
    history = ctx.messages[: last + 1]
    requests = [each for each in history if isinstance(each, parts.ModelRequest)]
    if requests and requests[-1].instructions:
        yield {"role": "system", "content": requests[-1].instructions}
    for message in history:
        # What a tool adds by `ToolReturn.content` looks just like the user's prompt, and follows the results.
        is_after_tool = False
        for part in message.parts:
            if isinstance(part, parts.UserPromptPart):
                is_users = not is_after_tool or part.content == ctx.prompt
                yield {"role": "user" if is_users else "tool", "content": _words(part)}
            elif (said := _read(part)) is not None:
                yield said
            if isinstance(part, parts.ToolReturnPart) and part.outcome == "success":
                tool = ctx.tool_manager.get_tool_def(part.tool_name) if ctx.tool_manager else None
                is_after_tool |= tool is None or tool.kind != "output"


def _read(part: object) -> dict[str, Any] | None:
    match part:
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


def _words(part: parts.UserPromptPart) -> str:
    items = [part.content] if isinstance(part.content, str) else part.content
    texts = (item.content if isinstance(item, parts.TextContent) else item for item in items)
    return "\n".join(text for text in texts if isinstance(text, str))
