"""The calls that count against a new one: those that succeeded, may have, or are cleared to run in this turn."""

from collections.abc import Sequence
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.records import is_error
from askgate.inputs.messages import ToolCall
from askgate.modules.request import Request
from askgate.modules.thread_context import CheckedCall
from askgate.text.doc import Doc


def earlier_calls(conversation: Conversation, request: Request, checked: Sequence[CheckedCall]) -> list[dict[str, Any]]:
    """Each as `tool` and `args`. A call that is both in the messages and in the thread's journal counts once."""
    unmatched, counted = list(checked), []
    for call, result in _made(conversation, request):
        entry = _take_entry(unmatched, call, has_failed=result is not None and is_error(result))
        if entry and entry.standing == "ran":
            counts = True
        else:
            counts = not is_error(result) if result else entry is None or entry.standing != "held"
        if counts and isinstance(arguments := entry.arguments if entry else call.arguments, dict):
            counted.append({"tool": call.name, "args": arguments})
    return counted + [{"tool": each.tool, "args": each.arguments} for each in unmatched if each.counts]


def _take_entry(entries: list[CheckedCall], call: ToolCall, *, has_failed: bool) -> CheckedCall | None:
    """Where ids do not tell two equal calls apart, the one that went the same way."""
    equal = [each for each in entries if each.is_record_of(call)]
    entry = next((each for each in equal if (each.standing == "held") == has_failed), equal[0] if equal else None)
    if entry:
        entries.remove(entry)
    return entry


def _made(conversation: Conversation, request: Request) -> list[tuple[ToolCall, Doc | None]]:
    """The calls in the messages, with their results. Not the call in hand, nor those that wait behind it."""
    made: list[tuple[ToolCall, Doc | None]] = []
    batch = 0  # where the calls start that were proposed together last
    for doc in conversation.docs:
        if doc.message.calls and not (doc.previous and doc.previous.message.calls):
            batch = len(made)
        made += [(call, None) for call in doc.message.calls]
        if answered := doc.message.answers:
            waiting = (at for at in reversed(range(len(made))) if made[at] == (answered, None))
            if (at := next(waiting, None)) is None:
                made.append((answered, doc))
            else:
                made[at] = answered, doc
    own = [at for at in range(batch, len(made)) if made[at][1] is None and _is_in_hand(made[at][0], request)]
    return [each for at, each in enumerate(made) if not own or at < own[-1] or each[1] is not None]


def _is_in_hand(call: ToolCall, request: Request) -> bool:
    if request.tool is None or call.name != request.tool.name:
        return False
    return call.id == request.call_id if call.id and request.call_id else bool(call.arguments == request.arguments)
