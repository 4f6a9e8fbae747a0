"""One round of questions for all the calls of a turn, and the way from its reply back to each call."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from askgate.errors import InputError
from askgate.gate import ACTION_PATH, Question, Verdict
from askgate.gate.prompt import list_questions, shows_call
from askgate.gate.wording import humanise, shorten, wording_for
from askgate.memory.calls.forms import Words


class CallQuestion(Question):
    """`id` is the key of its answer: the slot, or "CALL_ID:SLOT" where two calls ask about the same one."""

    id: str
    call_id: str
    tool: str


class Pause(BaseModel, frozen=True):
    """What to ask the user. It is JSON data, and `str(pause)` is fit to show."""

    questions: list[CallQuestion]
    verdicts: dict[str, str]  # their ids, by call id
    prompt: str = ""  # the whole round as one message; empty in a pause that an earlier release stored

    def __str__(self) -> str:
        return self.prompt or list_questions(self.questions)


def pause_for(waiting: Sequence[tuple[str, str, Verdict]]) -> Pause:
    """From each waiting call's id, tool and verdict."""
    uses = Counter(question.slot for _, _, verdict in waiting for question in verdict.questions)
    questions: list[CallQuestion] = []
    prompts = []
    for call_id, tool, verdict in waiting:
        for question in verdict.questions:
            id = question.slot if uses[question.slot] == 1 else f"{call_id}:{question.slot}"
            text = _placed(question, tool, verdict) if len(waiting) > 1 else question.text
            placed = {"text": text, "id": id, "call_id": call_id, "tool": tool}
            questions.append(CallQuestion.model_validate(dict(question) | placed))
        own = [question for question in questions if question.call_id == call_id]
        prompts.append(verdict.prompt if shows_call(verdict) else list_questions(own))
    verdicts = {call_id: verdict.id for call_id, _, verdict in waiting}
    return Pause(questions=questions, verdicts=verdicts, prompt="\n".join(prompts))


def deal(pause: Pause, reply: object) -> dict[str, Mapping[str, Any] | Words]:
    """Each verdict's share of the reply, by the verdict's id."""
    if reply is None or isinstance(reply, str):
        return dict.fromkeys(pause.verdicts.values(), Words(reply or "", is_shared=len(pause.verdicts) > 1))
    if not isinstance(reply, Mapping):
        if len(pause.questions) > 1:
            raise InputError(f"The reply is a {type(reply).__name__}. {_how_to_reply(pause)}")
        reply = {pause.questions[0].id: reply}
    # A prompt that shows a call asks whether to go ahead, though no question may.
    places = {f"{call_id}:{ACTION_PATH}": (call_id, ACTION_PATH) for call_id in pause.verdicts}
    if len(pause.verdicts) == 1:
        places[ACTION_PATH] = next(iter(pause.verdicts)), ACTION_PATH
    for each in pause.questions:
        places[each.id] = places[f"{each.call_id}:{each.slot}"] = each.call_id, each.slot
    forms: dict[str, dict[str, Any]] = {verdict: {} for verdict in pause.verdicts.values()}
    for key, value in reply.items():
        if key not in places:
            raise InputError(f"The reply answers {key!r:.60}, which was not asked. {_how_to_reply(pause)}")
        call_id, slot = places[key]
        forms[pause.verdicts[call_id]][slot] = value
    return {**forms}


def _how_to_reply(pause: Pause) -> str:
    return f"Give the user's words, or map these ids to answers: {', '.join(each.id for each in pause.questions):.300}."


def _placed(question: Question, tool: str, verdict: Verdict) -> str:
    """Says which call is meant, since two calls of a tool ask in the same words."""
    if question.slot == ACTION_PATH:
        return question.text  # it shows the whole call
    wording = wording_for(verdict.card.language)
    known = {line.slot: line.value for line in verdict.card.read if line.slot != ACTION_PATH}
    call = humanise(tool) + (wording.words["aside"].format(shorten(wording.show_whole(known))) if known else "")
    return wording.words["entry"].format(name=call[:1].upper() + call[1:], value=question.text)
