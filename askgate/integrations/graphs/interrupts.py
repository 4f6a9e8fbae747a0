"""A pause as an interrupt. A node starts again on each resume and is handed its old replies, with no word of what
they answered. So the thread keeps which pause was last shown, and how many replies each run of a node has used."""

from collections.abc import Callable, Mapping, MutableMapping
from contextlib import suppress
from functools import partial
from typing import Any

from langgraph._internal._constants import (
    CONFIG_KEY_CHECKPOINTER,
    CONFIG_KEY_RESUME_MAP,
    CONFIG_KEY_TASK_ID,
    NULL_TASK_ID,
    RESUME,
)
from langgraph.config import get_config
from langgraph.errors import GraphInterrupt
from langgraph.types import interrupt

from askgate.errors import InputError, UnknownVerdict
from askgate.integrations.guard import Guard
from askgate.integrations.pause import Pause
from askgate.integrations.turn import Review
from askgate.modules.jobs import Job, Steps, blocking

_ANSWERED = "askgate.verdicts"


def reply_to(pause: Pause | Mapping[str, Any], reply: object = None) -> dict[str, Any]:
    """A value for `Command(resume=...)` that can answer only this pause. Without `reply`, the user gave none."""
    return {_ANSWERED: Pause.model_validate(pause).verdicts, "reply": reply}


def until_settled(
    guard: Guard, reviewing: Callable[[], Steps[Review]], state: MutableMapping[str, Any], key: str
) -> Steps[Review]:
    """Interrupts for each pause of one turn, whose record is in the thread's `state` under `key`."""
    running = get_config()["configurable"]
    task = running[CONFIG_KEY_TASK_ID]
    record = yield from blocking(partial(state.get, key))
    # Even with nothing left to ask, or a tool's own interrupt would be given one of these.
    used = _skip(record["used"].get(task, 0) if record else 0)
    while (review := (yield from reviewing())).pause:
        try:
            value = _interrupt(review.pause, running)
        except GraphInterrupt as raised:
            shown = {"verdicts": review.pause.verdicts, "interrupt": raised.args[0][0].id}
            yield from blocking(partial(state.__setitem__, key, (record or {"used": {}}) | shown))
            raise
        if record is None:
            raise UnknownVerdict("The reply is to a pause that this store does not know.")
        answered, reply = _opened(value, record, running)
        record["used"][task] = used = used + 1
        save = partial(state.__setitem__, key, record)
        try:
            if answered == review.pause.verdicts:
                yield from guard.answering(review.pause, reply, {})  # the review has checked the owner
        except InputError:
            yield from _spending(save, running)  # or it would fail again at every resume
            raise
        yield from _spending(save, running)
    return review


def _interrupt(pause: Pause, running: Mapping[str, Any]) -> object:
    if not running.get(CONFIG_KEY_CHECKPOINTER):
        raise InputError(
            "The gate has a question, but a graph without a checkpointer cannot pause, so nothing was run. "
            "Give it checkpointer= and a thread_id, or give the adapter ask=."
        )
    return interrupt(pause.model_dump(mode="json"))


def _skip(replies: int) -> int:
    skipped = 0
    with suppress(GraphInterrupt):  # a worker died before its checkpointer had kept them all
        while skipped < replies:
            interrupt(None)
            skipped += 1
    return skipped


def _opened(value: object, record: Mapping[str, Any], running: Mapping[str, Any]) -> tuple[object, object]:
    """The verdicts that a resume value answers, and the reply in it."""
    if isinstance(value, dict) and _ANSWERED in value:
        return value[_ANSWERED], value.get("reply")
    # LangGraph hands a reply that names a node's first interrupt to its later ones too.
    by_id = running.get(CONFIG_KEY_RESUME_MAP)
    return record["verdicts"] if by_id is None or record["interrupt"] in by_id else None, value


def _spending(save: Callable[[], None], running: Mapping[str, Any]) -> Steps[None]:
    yield from blocking(save)
    # The checkpoint keeps the last resume value, and `invoke(None)` would give it to the next round.
    saver = running[CONFIG_KEY_CHECKPOINTER]
    root = {"thread_id": running["thread_id"], "checkpoint_ns": "", "checkpoint_id": running["checkpoint_map"][""]}
    write = ({"configurable": root}, [(RESUME, None)], NULL_TASK_ID)
    yield Job(partial(saver.put_writes, *write), partial(saver.aput_writes, *write))
