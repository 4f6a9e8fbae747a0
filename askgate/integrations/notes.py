"""What an adapter adds to a verdict's note, and whether the agent has been given that note before."""

import json
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from askgate.gate import Verdict
from askgate.gate.notes import IN_DOUBT, MOST_DOUBTS, as_json, doubt_line, write_note
from askgate.gate.secret_slots import secrets_in_slots
from askgate.inputs.fields import list_fields
from askgate.inputs.masking import MASK, Secrets
from askgate.inputs.messages import NOTE_MARK, Message
from askgate.inputs.tools import Tool
from askgate.modules.thread_context import Answer

MALFORMED = "Not run: the arguments are not a JSON object. Make the call again with valid JSON."
_RELEASED_NOTE = "Not run: the call does not match the conversation."  # still in hosts' histories
_NOT_SHOWN = "Your reply was not shown to the user."
_REPLY = "Reply to the user, or work out from their words what they mean and make the call again."


def agent_goes_first(messages: Sequence[Message], tool: Tool, arguments: dict[str, Any], verdict: Verdict) -> bool:
    """Whether there is a doubt that the agent could lift, and has not been told of since the user last spoke."""
    slots = {slot.path: slot for slot in verdict.slots}
    doubted = [slots[path] for path in verdict.unresolved[:MOST_DOUBTS]]
    findable = {slot.path for slot in doubted if slot.kind == "epistemic"}
    if findable:  # and not a policy's fact, or what the host itself calls epistemic
        findable &= {field.path for field in list_fields(tool, arguments) if field.hints.kind is None}
    untold = {doubt_line(slot.path) for slot in doubted if slot.suggested is not None or slot.path in findable}
    for message in reversed(messages):
        if _is_users(message) or not untold:
            break
        if not (message.answers and message.answers.name == tool.name):
            continue
        if NOTE_MARK + _RELEASED_NOTE in message.text:
            return False
        if note := message.text.partition(NOTE_MARK + IN_DOUBT)[2]:
            if message.answers.arguments == arguments:
                return False
            # Some frameworks keep a result as JSON.
            untold = {line for line in untold if line not in note and json.dumps(line)[1:-1] not in note}
    return bool(untold)


def sent_back(claims: Sequence[str]) -> str:
    """For a reply that says something was done which was not."""
    return _lines(
        f"{NOTE_MARK}{_NOT_SHOWN} No successful call bears out these words of it: {as_json(list(claims))}",
        "Make the call if the user asked for it and it has not run, or else tell them truly what has not been done.",
    )


def times_sent_back(messages: Sequence[Message]) -> int:
    """Since the user last spoke."""
    turn = takewhile(lambda message: not _is_users(message), reversed(messages))
    return sum(message.role != "assistant" and message.text.startswith(NOTE_MARK + _NOT_SHOWN) for message in turn)


def _is_users(message: Message) -> bool:
    return message.role == "user" and not message.text.startswith(NOTE_MARK)


def told(verdict: Verdict, answers: Sequence[Answer]) -> str:
    """The verdict's own note, less its mark, with the user's answers."""
    slots = {slot.path: slot for slot in verdict.slots}
    # A verdict that an earlier release stored has none.
    note = verdict.note or write_note(
        verdict.action, [slots[path] for path in verdict.unresolved], {}, verdict.card.plan, verdict.handoff
    )
    return _lines(note.removeprefix(NOTE_MARK), said(verdict, answers))


def unanswered(verdict: Verdict, answers: Sequence[Answer]) -> str:
    """For questions that the user's reply left open."""
    if answers and answers[-1].quote:
        return _lines("Not run yet.", said(verdict, answers), _REPLY)
    questions = [question.text for question in verdict.questions]
    return _lines(
        "Not run: the user has not answered, and silence is not consent.", f"Still open: {as_json(questions)}"
    )


def beside_result(verdict: Verdict, answers: Sequence[Answer], assumptions: Sequence[str], proposed: Any) -> str:
    return _lines(
        said(verdict, answers),
        f"The call ran with {as_json(verdict.masked().arguments)}." if verdict.arguments != proposed else "",
        f"Tell the user, with the result, what was assumed: {as_json(assumptions)}" if assumptions else "",
    )


def said(verdict: Verdict, answers: Sequence[Answer]) -> str:
    replies = {
        answer.path or answer.question: answer.value if answer.kind in ("value", "reply") else answer.quote
        for answer in answers
        if answer.quote
    }
    secrets = Secrets([answer.value for answer in answers if answer.secret]) | secrets_in_slots(verdict.slots)
    replies = secrets.mask(replies) | {
        answer.path: MASK for answer in answers if answer.secret and answer.path in replies
    }
    return f"The user was asked, and answered: {as_json(replies)}" if replies else ""


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
