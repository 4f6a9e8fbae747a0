"""Answers from a form, where any value may come as text."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from askgate.errors import InputError
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling import fill
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.topic import read_act
from askgate.gate import ACTION_PATH, Slot, Verdict
from askgate.gate.wording import shorten, wording_for
from askgate.inputs.constraints import find_problem
from askgate.inputs.fields import Field, Keys, list_fields
from askgate.inputs.messages import Message
from askgate.inputs.plain import Copier
from askgate.inputs.tools import Tool
from askgate.memory.calls.replies import (
    confirmation,
    is_plain_no,
    is_plain_yes,
    places,
    read_reply,
    rejection,
    says_nothing,
)
from askgate.modules.thread_context import Answer
from askgate.modules.values import coerce
from askgate.policy import Pack
from askgate.text.doc import Doc
from askgate.text.replies import only_says
from askgate.text.terms import count_words

_LONGEST_BARE_VALUE = 3  # words
_LONGEST_LISTED_ITEM = 3  # words
_SWITCHES = {"y": True, "true": True, "n": False, "false": False}


@dataclass(frozen=True, slots=True)
class Words:
    """A reply in words that is not among the host's messages, as to a framework's pause. Blank: the user gave none."""

    text: str


class Form:
    """The questions of one verdict. Any of its slots may be answered, asked or not."""

    def __init__(self, tool: Tool | None, asked: Verdict, pack: Pack | None, today: date) -> None:
        self.tool = tool
        self.asked = asked
        self.facts = pack.facts if pack and asked.judgement else {}
        self.today = today
        self.slots = {slot.path: slot for slot in asked.slots}
        self.places: dict[str, Keys] = places(tool, asked)
        self.fields = {field.path: field for field in list_fields(tool, asked.arguments)} if tool else {}
        self.questions = {question.slot: question.text for question in asked.questions}

    def read(self, given: object) -> list[Answer]:
        if isinstance(given, Words):
            return self._hear(given.text.strip())
        if not isinstance(given, Mapping):
            raise InputError(
                f'answers is a {type(given).__name__}. Map each slot to its answer: {{"date": "2027-03-09"}}.'
            )
        values: dict[str, Any] = Copier("answers").copy(given)
        if strange := [
            path for path in values if not any(path in known for known in (self.slots, self.places, self.facts))
        ]:
            wanted = ", ".join(self.asked.unresolved or self.slots)
            raise InputError(f"answers: {strange[0]!r:.60} is no slot of this verdict. Answer any of: {wanted:.300}.")
        answers = [self._answer(path, value) for path, value in values.items() if value is not None]
        # A stop counts only as the last word.
        return sorted(filter(None, answers), key=lambda answer: answer.kind == "stop")

    def _hear(self, words: str) -> list[Answer]:
        """Code reads a plain yes, a stop or a lone figure. Anything else is evidence for the agent's next try."""
        if not words:
            return [Answer(path="", kind="reply")]
        Copier("reply").copy(words)
        reply = Doc(Message("user", words), 0, self.today)
        if heard := [each for each in read_reply(self.tool, self.asked, [], reply, has_rivals=False) if each.path]:
            return heard
        path = next(iter(self.questions), "")
        field = self.fields.get(path)
        is_closed = path in self.facts or (field and (field.type != "string" or field.options or field.format))
        if len(self.questions) == 1 and is_closed and count_words(reply.folded) <= _LONGEST_BARE_VALUE:
            answer = self._answer(path, words)
            if answer and answer.kind == "value" and not (field and find_problem(answer.value, field.schema)):
                return [answer]
        return [
            Answer(path="", kind="reply", value=words, quote=shorten(words), question=" ".join(self.questions.values()))
        ]

    def _answer(self, path: str, value: Any) -> Answer | None:
        slot = self.slots.get(path) or Slot(path=path)
        shown = value.strip() if isinstance(value, str) else wording_for(self.asked.card.language).show_whole(value)
        reply, quote = Doc(Message("user", shown), 0, self.today), shorten(shown)
        if path == ACTION_PATH:
            agrees = yes_or_no(reply) if isinstance(value, str) else value
            if agrees is False or only_says("stops", reply):
                return Answer(path=path, kind="stop", quote=quote)
            return confirmation(self.tool, self.asked, slot, quote) if agrees is True else None
        field = self.fields.get(path)
        if isinstance(value, str) and value not in slot.options:
            if only_says("stops", reply):
                return Answer(path=ACTION_PATH, kind="stop", quote=quote)
            if only_says("delegates", reply):
                return Answer(path=path, kind="delegated", quote=quote)
            if not shown or (says_nothing(reply) and not self._is_composed(field)):
                return None
            is_code = shown.isupper() and len(shown) <= 2 and field and field.type == "string"  # "NO" is Norway
            agrees = None if is_code else yes_or_no(reply)
            if agrees is not None and (slot.options == [True, False] or (field and field.type == "boolean")):
                value = agrees
            elif (
                agrees is not None
                and field
                and coerce(shown, field) not in field.options
                and (slot.value or not self._is_composed(field))
            ):
                return confirmation(self.tool, self.asked, slot, quote) if agrees else rejection(slot, quote)
            elif field:
                value = self._typed(field, value)
        if path in self.places or (path in self.facts and self._is_fact(path, value)):
            return Answer(path=path, value=value, quote=quote, keys=self.places.get(path, ()))
        # No code knows this slot, or can read this value as it stands, so both are put into the conversation.
        question = self.questions.get(path, slot.description or path)
        return Answer(
            path=path, kind="reply" if path in self.facts else "value", value=value, quote=quote, question=question
        )

    def _is_composed(self, field: Field | None) -> bool:
        """A message body may well be "OK", or end in a question mark."""
        if field is None or self.tool is None:
            return False
        act = read_act(self.tool.name, self.tool.description, self.tool.irreversible)
        return Target(field, act, None).shape == "prose"

    def _typed(self, field: Field, text: str) -> Any:
        """Text that cannot be made to fit stays as it is, and is asked about as invalid."""
        value = coerce(
            json.dumps(_items(text, field)) if field.type == "array" and text.lstrip()[:1] != "[" else text, field
        )
        if value is not None and not find_problem(value, field.schema):
            return value
        assert self.tool is not None
        schema = {"type": "object", "properties": {field.name: field.schema}, "required": [field.name]}
        exchange = [Message("assistant", self.questions.get(field.path, "")), Message("user", text)]
        try:
            read = fill(Conversation(exchange, now=self.today), replace(self.tool, schema=self.tool.schema | schema))
        except InputError:
            read = {}
        return read.get(field.name, text if value is None else value)

    def _is_fact(self, name: str, value: Any) -> bool:
        try:
            self.facts[name].read(value)
        except InputError:
            return False
        return True


def _items(text: str, field: Field) -> list[str]:
    """A list as people type it. Commas part only short items, so that "12 High Street, Leeds" stays whole."""
    lines = [line.strip() for line in re.split(r"[\n;；、]", text) if line.strip()]
    if len(lines) > 1 or text.strip() in field.options:
        return lines
    parts = [part.strip() for part in re.split(r"[,，](?!\d{3}\b)", text) if part.strip()]
    is_address = any(re.match(r"\d+\w? \D", part) for part in parts)
    return (
        lines
        if is_address or any(count_words(part) > _LONGEST_LISTED_ITEM and " " in part for part in parts)
        else parts
    )


def yes_or_no(reply: Doc) -> bool | None:
    """None unless that is all it says: "Good Hope" and "No. 5" are values."""
    rest = list(reply.folded)
    for cue in reply.cues:
        rest[cue.start : cue.end] = " " * (cue.end - cue.start)
    if reply.folded in _SWITCHES or any(map(str.isalnum, rest)):
        return _SWITCHES.get(reply.folded)
    return True if is_plain_yes(reply, "") else False if is_plain_no(reply) else None
