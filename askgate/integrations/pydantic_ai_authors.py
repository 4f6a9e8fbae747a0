"""Who wrote what Pydantic AI files as a user's prompt. The mark is in the history, so it outlasts a run."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

from pydantic_ai import RunContext
from pydantic_ai import messages as parts
from pydantic_ai._run_context import get_current_run_context

Author = Literal["user", "tool", "model", "unknown"]

_KEY = "askgate.author"  # in histories, which hosts store


def by(author: Author, text: str) -> parts.TextContent:
    """The model sees the text alone."""
    return parts.TextContent(text, metadata={_KEY: author})


def author_of(item: object) -> Author | None:
    metadata = getattr(item, "metadata", None)
    return metadata.get(_KEY) if isinstance(metadata, dict) else None


@contextmanager
def marking_enqueued(ctx: RunContext[Any]) -> Iterator[None]:
    """Marks each message as it is enqueued: once delivered, nothing tells it from the user's."""
    queue: Any = ctx.pending_messages
    seen: set[str] = set()

    def mark() -> None:
        for pending in [each for each in list(queue) if each.enqueue_id not in seen]:
            seen.add(pending.enqueue_id)
            author = _enqueuer(pending, ctx.run_id)
            pending.messages = [
                replace(each, parts=[_marked(part, author) for part in each.parts])
                if isinstance(each, parts.ModelRequest)
                else each
                for each in pending.messages
            ]

    with queue.watch_append(mark):
        yield


def mark_delegated(ctx: RunContext[Any], parent: RunContext[Any]) -> None:
    """Marks the prompts of a sub-agent's run as a model's, except those that it shares with its parent's history."""
    shared = [part for message in parent.messages for part in message.parts if isinstance(part, parts.UserPromptPart)]
    for part in (part for message in ctx.messages for part in message.parts):
        if isinstance(part, parts.UserPromptPart) and part not in shared:
            part.content = _content(part, "model")


def _enqueuer(pending: object, run_id: str | None) -> Author:
    """The host's own code runs on the event loop, outside any tool. A plain thread may be the host's or a tool's."""
    current = get_current_run_context()
    if (current and current.tool_call_id) or getattr(pending, "_tool_call", None):
        return "tool"
    if current and current.run_id != run_id:
        return "unknown"
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return "unknown"
    return "user"


def _marked(part: parts.ModelRequestPart, author: Author) -> parts.ModelRequestPart:
    match part:
        case parts.UserPromptPart():
            return replace(part, content=_content(part, author))
        case parts.SpeechPart(transcript=str(said)) if author == "tool":
            return parts.UserPromptPart([by(author, said)])
        case parts.SystemPromptPart() if author == "tool":
            return replace(part, metadata={**(part.metadata or {}), _KEY: author})
    return part


def _content(part: parts.UserPromptPart, author: Author) -> list[parts.UserContent]:
    def marked(item: parts.UserContent) -> parts.UserContent:
        if isinstance(item, str):
            return by(author, item)
        if not isinstance(item, parts.TextContent) or author_of(item):
            return item
        own = item.metadata if isinstance(item.metadata, dict | None) else {"metadata": item.metadata}
        return replace(item, metadata={**(own or {}), _KEY: author})

    return [marked(item) for item in ([part.content] if isinstance(part.content, str) else part.content)]
