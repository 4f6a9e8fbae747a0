"""Labelled tasks from what happened in threads. Only what a user went on to say makes a label."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row

from askgate.evidence.conversation import write_now
from askgate.gate import ACTION_PATH, Slot, Verdict
from askgate.inputs.constraints import same
from askgate.inputs.tools import Tool
from askgate.memory.calls.ledger import Entry, StoredAnswer, answers_in, entries
from askgate.memory.history.transcript import Stored, as_chat, load
from askgate.memory.listing import ThreadFilter
from askgate.memory.stored_secrets import secrets_of_thread
from askgate.modules.digests import digest

_FALLBACKS = ("default", "preference")


@dataclass(frozen=True, slots=True)
class _Request:
    """One call as it was first proposed, and what followed."""

    first: Entry
    verdicts: list[Verdict]
    tool: Tool
    answers: list[StoredAnswer]
    replies: list[str]  # what the user said after the first verdict


def labelled_tasks(connection: Connection, selection: ThreadFilter) -> Iterator[dict[str, Any]]:
    for thread in selection.threads(connection):
        transcript = load(connection, thread.key)
        secrets = secrets_of_thread(connection, thread.key)
        group = thread.name or f"unnamed-{thread.key}"
        for request in _requests(connection, thread, transcript):
            # Masked, a right secret and a wrong one look alike, so a label about one would teach nothing.
            if (label := _label(request)) and secrets.mask(label) == label:
                # Not the verdict's own id, which would let a reader of the file run the call.
                name = f"{group}-{digest(request.first.id)[:8]}"
                yield {"id": name, "group": group, **secrets.mask(_inputs(request, transcript)), "label": label}


def _requests(connection: Connection, thread: Row[Any], transcript: list[Stored]) -> Iterator[_Request]:
    tries: dict[str, list[Entry]] = defaultdict(list)
    answers: dict[str, list[StoredAnswer]] = defaultdict(list)
    for entry in entries(connection, thread.key):
        tries[entry.request].append(entry)
    for answer in answers_in(connection, thread.key):
        answers[answer.request].append(answer)
    for request, tried in tries.items():
        first, verdicts = tried[0], [entry.verdict for entry in tried if entry.verdict and entry.status != "void"]
        # An edit voids every open verdict, so one that is still open shows that the conversation is as it stood.
        is_intact = len(verdicts) == len(tried) and (not thread.edits or tried[-1].status == "open")
        # A task cannot carry the form answers that a first verdict already rested on.
        if first.proposal.tool and is_intact and len(tried) > 1 and not first.progress.answers:
            later = (each.message for each in transcript if first.position < each.seq <= tried[-1].position)
            replies = [message.text for message in later if message.role == "user"]
            replies += [
                each.answer.quote for each in answers[request] if each.answer.kind == "reply" and each.answer.quote
            ]
            yield _Request(first, verdicts, first.proposal.tool, answers[request], replies)


def _inputs(request: _Request, transcript: list[Stored]) -> dict[str, Any]:
    proposal, tool = request.first.proposal, request.tool
    messages = [each.message for each in transcript if each.seq <= request.first.position]
    today = proposal.today or (messages[-1].said_on if messages else None)
    inputs = {
        "messages": [as_chat(message) for message in messages],
        "tool": replace(tool, hinted=tool.hinted | {"confirm"}).as_definition(),
        "arguments": proposal.arguments,
        "now": write_now(proposal.now) if proposal.now else today and today.isoformat(),
        "facts": proposal.facts or None,
        "scope": proposal.scope or None,
        "access": proposal.access or None,
    }
    return {name: value for name, value in inputs.items() if value is not None}


def _label(request: _Request) -> dict[str, Any] | None:
    first, last = request.verdicts[0], request.verdicts[-1]
    told = list(_told(request))
    names = [*request.tool.schema.get("properties", ()), *last.arguments]
    corrected = [slot.path for slot in told if _corrects(slot, first.slots)]
    unstated = [name for name in dict.fromkeys(names) if any(_within(path, name) for path in corrected)]
    if answers := {name: last.arguments[name] for name in unstated if name in last.arguments}:
        kind = "corrected" if any(first.arguments.get(name) is not None for name in answers) else "missing"
        return {"kind": kind, "ask": True, "unstated": list(answers), "answers": answers}
    return {"kind": "confirmed", "ask": False, "unstated": []} if _was_only_confirmed(request, told) else None


def _told(request: _Request) -> Iterator[Slot]:
    """The slots that the user settled after the first verdict, as they stand in the last."""
    kinds = {stored.answer.path: stored.answer.kind for stored in request.answers if stored.answer.kind != "reply"}
    for slot in request.verdicts[-1].slots:
        if slot.path == ACTION_PATH or not slot.settled or slot.source != "user":
            continue
        answered = [kind for path, kind in kinds.items() if _within(slot.path, path)]
        is_quoted = bool(slot.quote) and any(str(slot.quote) in reply for reply in request.replies)
        if answered[-1] == "value" if answered and answered[-1] != "rejected" else is_quoted:
            yield slot


def _corrects(told: Slot, before: Sequence[Slot]) -> bool:
    """A user who changes what they had said, or adds an option, corrects nobody."""
    return any(
        (_within(told.path, slot.path) or _within(slot.path, told.path))
        and (not slot.settled or (slot.source in _FALLBACKS and slot.effective_value is not None))
        and not same(told.value, slot.effective_value)
        for slot in before
    )


def _was_only_confirmed(request: _Request, told: Sequence[Slot]) -> bool:
    first, last = request.verdicts[0], request.verdicts[-1]
    # Consent is asked for however good the guess was, and a task carries no preferences.
    slots = (*first.slots, *last.slots)
    needs_consent = request.tool.confirm or any(slot.path == ACTION_PATH and slot.doubt for slot in slots)
    if needs_consent or any(slot.source == "preference" for slot in slots):
        return False
    confirmed = {slot.path for slot in told}
    was_asked = first.action == "ask" and confirmed.issuperset(first.unresolved)
    return was_asked and last.cleared and same(first.arguments, last.arguments)


def _within(path: str, parent: str) -> bool:
    return path == parent or path.startswith((f"{parent}.", f"{parent}["))
