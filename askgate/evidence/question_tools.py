"""A call of a tool that asks the user, and its result, as the agent's question and the user's answer."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from askgate.evidence.records import parse_result
from askgate.inputs.messages import Message, without_note
from askgate.languages import DEFAULT_LANGUAGE, load, pattern
from askgate.text.doc import Doc

# The keys that question tools use.
_QUESTION_KEYS = ("question", "prompt", "message", "query", "text", "__arg1", "input")
_CONTEXT_KEYS = ("context", "details", "description", "summary")
_OPTION_KEYS = ("options", "choices", "suggestions", "follow_up")
_LABEL_KEYS = ("label", "text", "title", "name", "value", "answer")
_ANSWER_KEYS = (
    *("answer", "answers", "response", "user_response", "user_answer", "reply", "user_input", "input", "choice"),
    *("selected", "selection", "selected_option", "selected_options", "value", "label", "confirmed", "approved"),
    *("content", "text", "result", "output"),
)
_PAIRED = re.compile(r'"="(.*?)"(?=, "|\.?\s|\.?$)', re.DOTALL)  # Claude Code: "Which one?"="The first"
_TAGS = re.compile(r"</?(?:answer|response|user_message)>")
_MOST_QUESTIONS = 20


@dataclass(frozen=True, slots=True)
class _Question:
    text: str
    options: dict[str, str]  # each label, with its description
    names: tuple[str, ...]  # what an answer may be filed under
    context: str = ""


def as_exchanges(result: Message) -> list[Message]:
    """What the agent asked and the user said, a question at a time. Nothing for a call that failed."""
    if result.failed or result.answers is None:
        return []
    questions = _questions(result.answers.arguments)
    answers = _answers(without_note(result).text, questions)
    exchanges = [_exchange(question, answer) for question, answer in zip(questions, answers, strict=True) if answer]
    # They were answered at once, so a yes to one does not come after a no to another.
    exchanges.sort(key=lambda exchange: _act(exchange[1]) in ("rejects", "stops"))
    return [
        said
        for asked, answer in exchanges
        for said in (
            Message("assistant", asked, said_on=result.said_on),
            Message("user", answer, said_on=result.said_on),
        )
    ] or [replace(result, text="")]


def _questions(arguments: Any) -> list[_Question]:
    several = arguments.get("questions") if isinstance(arguments, Mapping) else None
    return list(map(_question, several[:_MOST_QUESTIONS] if isinstance(several, list) and several else [arguments]))


def _question(given: Any) -> _Question:
    if not isinstance(given, Mapping):
        return _Question(str(given), {}, (str(given),))
    text = _first_text(given, _QUESTION_KEYS) or _first_text(given, tuple(given))
    options: list[Any] = next((given[key] for key in _OPTION_KEYS if isinstance(given.get(key), list)), [])
    described = (each if isinstance(each, Mapping) else {"label": str(each)} for each in options)
    return _Question(
        text,
        {_first_text(each, _LABEL_KEYS): _first_text(each, ("description",)) for each in described},
        (text, *(given[key] for key in ("id", "header") if isinstance(given.get(key), str))),
        context if (context := _first_text(given, _CONTEXT_KEYS)) != text else "",
    )


def _first_text(given: Mapping[str, Any], keys: tuple[str, ...]) -> str:
    return next((given[key] for key in keys if isinstance(given.get(key), str)), "")


def _answers(text: str, questions: list[_Question]) -> list[str]:
    """One for each question, and empty where the user gave none."""
    if '"="' in text and not text.lstrip().startswith(("{", "[")):
        starts = [text.find(f'"{each.text}"="') for each in questions]
        pairs = (
            _PAIRED.match(text, at + len(each.text) + 1) if at >= 0 else None
            for at, each in zip(starts, questions, strict=True)
        )
        return [pair[1] if pair else "" for pair in pairs]
    data = _as_data(text)
    for _ in range(2):  # the answers may stand under a key of their own
        if isinstance(data, Mapping) and any(name in data for each in questions for name in each.names):
            return [_words(next((data[name] for name in each.names if name in data), None)) for each in questions]
        if isinstance(data, list) and len(data) == len(questions):
            return list(map(_words, data))
        data = data.get("answers", data) if isinstance(data, Mapping) else data
    if isinstance(data, str):
        data = _unwrapped(data, questions)
    if len(questions) > 1:  # which of them the words answer is unknown, so they follow the last alone
        return [*[""] * (len(questions) - 1), _words(data)]
    return [_words(data)]


def _as_data(text: str) -> Any:
    if text.lstrip().startswith(("{", "[")):
        return parse_result(text)
    return json.loads(text.lower()) if text.strip().lower() in ("true", "false") else text.strip()


def _unwrapped(text: str, questions: list[_Question]) -> str:
    """The user's words in a result that may repeat the question, or only report what they did."""
    for question in questions:
        if question.text and question.text in text:
            text = text.partition(question.text)[2]
    text = _TAGS.sub("", text).strip()
    if lead := pattern("parties", "answers", "lead", flags=re.IGNORECASE).match(text):
        return text[lead.end() :].strip().strip('"')
    for name, meaning in (("silence", None), ("refusal", False), ("consent", True)):
        if pattern("parties", "answers", name, flags=re.IGNORECASE).search(text):
            return _words(meaning)
    return text.strip('"')


def _words(answer: Any, depth: int = 0) -> str:
    if answer is None or depth > 4:
        return ""
    if isinstance(answer, bool):
        return str(load("parties")[DEFAULT_LANGUAGE]["answers"]["yes" if answer else "no"])
    if isinstance(answer, list):
        return ", ".join(filter(None, (_words(each, depth + 1) for each in answer)))
    if isinstance(answer, Mapping):
        if answer.get("action") == "decline" or not all(
            answer.get(key) is not False for key in ("confirmed", "approved")
        ):
            return _words(False)
        return next(filter(None, (_words(answer.get(key), depth + 1) for key in _ANSWER_KEYS)), "")
    return str(answer).strip()


def _exchange(question: _Question, answer: str) -> tuple[str, str]:
    """A pick says all that its option said. Options that only say yes or no are no menu."""
    labels = list(question.options)
    if (
        answer.isdecimal()
        and len(answer) < 3
        and 0 < int(answer) <= len(labels)
        and not any(answer in each for each in labels)
    ):
        answer = labels[int(answer) - 1]
    described = question.options.get(answer, "")
    if _act(answer) in ("rejects", "stops") or (_act(answer) == "agrees" and _doc(answer).is_bare):
        lines = [question.context, described if _act(answer) == "agrees" else "", question.text]
    else:
        menu = (
            f"{n}. {label}" + (f": {more}" if more else "")
            for n, (label, more) in enumerate(question.options.items(), 1)
        )
        lines = [question.context, question.text, *menu]
        answer = f"{answer}: {described}" if described else answer
    return "\n".join(filter(None, lines)), answer


def _doc(answer: str) -> Doc:
    return Doc(Message("user", answer), 0, date.today())


def _act(answer: str) -> str:
    return _doc(answer).act
