"""What the agent's model is told about a call. Values and users' words stand in it as JSON, so they stay data."""

import json
from collections.abc import Sequence
from typing import Any

from askgate.gate import Slot, Verdict
from askgate.inputs.messages import NOTE_MARK, Message
from askgate.modules.thread_context import Answer

_CORRECT = "Not run: the call does not match the conversation."


def correction(slots: Sequence[Slot]) -> str:
    wanted = {slot.path: slot.suggested for slot in slots}
    return f"{_CORRECT} The evidence supports {_json(wanted)}. Correct the call and make it again."


def was_corrected(messages: Sequence[Message], tool: str) -> bool:
    """Whether the agent has had its one chance with this tool since the user last spoke."""
    for message in reversed(messages):
        if message.role == "user":
            break
        if message.answers and message.answers.name == tool and NOTE_MARK + _CORRECT in message.text:
            return True
    return False


def held(verdict: Verdict, answers: Sequence[Answer]) -> str:
    """For a refusal, a handoff, or questions that the user's reply left open."""
    if verdict.action == "refuse":
        return _lines("Not run: refused. Do not try it again; tell the user why.", _json(verdict.card.plan))
    if verdict.handoff:
        handoff = verdict.handoff
        record = {"reason": handoff.reason, "open": [line.text for line in handoff.open], "checks": handoff.checks}
        return _lines(
            "Not run: a person must take over. Do not try it again; tell the user.", _json(record), said(answers)
        )
    if answers and answers[-1].quote:
        return _lines("Not run yet.", said(answers), "Reply to the user, or make the call again with what they said.")
    questions = [question.text for question in verdict.questions]
    return _lines("Not run: the user has not answered, and silence is not consent.", f"Still open: {_json(questions)}")


def beside_result(verdict: Verdict, answers: Sequence[Answer], assumptions: Sequence[str], proposed: Any) -> str:
    return _lines(
        said(answers),
        f"The call ran with {_json(verdict.arguments)}." if verdict.arguments != proposed else "",
        f"Tell the user, with the result, what was assumed: {_json(assumptions)}" if assumptions else "",
    )


def said(answers: Sequence[Answer]) -> str:
    replies = {
        answer.path or answer.question: answer.value if answer.kind in ("value", "reply") else answer.quote
        for answer in answers
        if answer.quote
    }
    return f"The user was asked, and answered: {_json(replies)}" if replies else ""


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
