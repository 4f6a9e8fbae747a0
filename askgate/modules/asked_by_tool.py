"""Puts what was asked and answered through question tools into a check's conversation."""

from collections.abc import Sequence
from dataclasses import replace

from askgate.evidence.question_tools import as_exchanges
from askgate.inputs.host_hints import HostHints
from askgate.inputs.messages import Message
from askgate.modules.request import Request
from askgate.modules.thread_context import ThreadContext


def with_answers_from_tools(
    request: Request, recalled: ThreadContext, hints: HostHints
) -> tuple[Request, ThreadContext]:
    """The request with those results as talk, and the thread's places among its messages moved to match."""
    if not any(hints.is_users_answer(each) for each in request.messages if each.answers):
        return request, recalled
    messages, moved = _as_talk(request.messages, hints)
    said, moved_in_said = _as_talk(recalled.said, hints)
    return replace(request, messages=messages), replace(
        recalled,
        answers=[replace(each, after=moved[min(each.after, len(moved) - 1)]) for each in recalled.answers],
        elsewhere=[replace(each, after=moved[min(each.after, len(moved) - 1)]) for each in recalled.elsewhere],
        runs=[replace(each, after=moved_in_said[min(each.after, len(moved_in_said) - 1)]) for each in recalled.runs],
        said=said,
    )


def _as_talk(messages: Sequence[Message], hints: HostHints) -> tuple[list[Message], list[int]]:
    """The new messages, and the new index of each old one and of the end."""
    talk: list[Message] = []
    moved = [0]
    for message in messages:
        talk += (hints.is_users_answer(message) and as_exchanges(message)) or [message]
        moved.append(len(talk))
    return talk, moved
