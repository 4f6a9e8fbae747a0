"""Answers from a form, where any value may come as text."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from askgate.errors import InputError
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling import fill
from askgate.gate import ACTION_PATH, Slot, Verdict
from askgate.gate.prompt import shows_call
from askgate.gate.wording import shorten, wording_for
from askgate.inputs.constraints import find_problem, same
from askgate.inputs.fields import Field, Keys, list_fields
from askgate.inputs.masking import Secrets, unwrap
from askgate.inputs.messages import Message
from askgate.inputs.plain import Copier
from askgate.inputs.tools import Tool
from askgate.memory.calls.replies import (
    confirm_all,
    confirmation,
    is_plain_no,
    is_plain_yes,
    places,
    read_reply,
    rejection,
    rules_out,
    says_nothing,
)
from askgate.modules.reply_values import (
    TextType,
    counts_nothing,
    option_at,
    option_named,
    text_type,
    value_in,
    without_lead_in,
)
from askgate.modules.thread_context import Answer
from askgate.modules.values import coerce
from askgate.policy import Pack
from askgate.text.dialogue import only_says
from askgate.text.doc import Doc
from askgate.text.terms import count_words

_LONGEST_BARE_VALUE = 3  # words
_LONGEST_LISTED_ITEM = 3  # words
_MOMENTS = ("date", "date-time", "time")
_LAST = {
    "reply": 1,
    "rejected": 2,
    "stop": 3,
}  # a no outlasts the words around it, and a stop counts only as the last word
_SWITCHES = {"y": True, "true": True, "n": False, "false": False}


@dataclass(frozen=True, slots=True)
class Words:
    """A reply in words that is not among the host's messages, as to a framework's pause. Blank: the user gave none."""

    text: str
    is_shared: bool = False  # it replies to several calls at once


class Form:
    """The questions of one verdict. Any of its slots may be answered, asked or not."""

    def __init__(
        self,
        tool: Tool | None,
        asked: Verdict,
        pack: Pack | None,
        today: date,
        evidence: Callable[[], Iterable[Message]] = tuple,
    ) -> None:
        self.evidence = evidence
        self.wrapped = Secrets()  # the answers that came as a `SecretStr`, which are never read as words
        self.tool = tool
        self.asked = asked
        self.facts = pack.facts if pack and asked.judgement else {}
        self.today = today
        self.slots = {slot.path: slot for slot in asked.slots}
        self.places: dict[str, Keys] = places(tool, asked)
        self.fields = {field.path: field for field in list_fields(tool, asked.arguments)} if tool else {}
        self.questions = {question.slot: question.text for question in asked.questions}

    def read(self, given: object) -> list[Answer]:
        given, wrapped = unwrap(given)
        self.wrapped = Secrets(wrapped)
        return [
            each.model_copy(update={"secret": True}) if self._is_secret(each) else each for each in self._read(given)
        ]

    def _is_secret(self, answer: Answer) -> bool:
        is_declared = answer.path in self.slots and self.slots[answer.path].secret
        return answer.kind in ("value", "rejected") and (is_declared or self.wrapped.mask(answer.value) != answer.value)

    def _read(self, given: object) -> list[Answer]:
        if isinstance(given, Words):
            return self._hear(given)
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
        answers = [each for path, value in values.items() if value is not None for each in self._answers(path, value)]
        # A yes to the whole call confirms its values, unless the same form says more of any of them.
        is_alone = all(value in (None, "") for path, value in values.items() if path != ACTION_PATH)
        if shows_call(self.asked) and [each.kind for each in answers] == ["consent"] and is_alone:
            return confirm_all(self.tool, self.asked, answers[0].quote) or answers
        return sorted(answers, key=lambda answer: _LAST.get(answer.kind, 0))

    def _hear(self, given: Words) -> list[Answer]:
        """Code reads a yes, a no, a stop or a lone value. Anything else is evidence for the agent's next try."""
        if not (words := given.text.strip()):
            return [Answer(path="", kind="reply")]
        Copier("reply").copy(words)
        reply = self._doc(words)
        path = next(iter(self.questions), "")
        if len(self.questions) == 1 and (chosen := self._chosen(path, reply)) and not given.is_shared:
            return [self._value(path, chosen[0], shorten(words))]
        heard = read_reply(self.tool, self.asked, [], reply, has_rivals=False, saw_prompt=True)
        heard = [each for each in heard if each.path]
        if heard and (is_plain_no(reply) or all(each.kind != "rejected" for each in heard)):
            return heard
        field, rest = self.fields.get(path), without_lead_in(reply)
        is_closed = path in self.facts or (field and (field.type != "string" or field.options or field.format))
        # One word may as well be small talk as a name, or be meant for another of the turn's calls.
        is_open = not given.is_shared and self._type(field) == "identifier"
        if len(self.questions) == 1 and (is_closed or is_open) and count_words(rest.folded) <= _LONGEST_BARE_VALUE:
            answer = next(iter(self._answers(path, words)), None)
            if answer and answer.kind == "value" and not (field and find_problem(answer.value, field.schema)):
                return [answer]
        return [_for_the_agent(words, " ".join(self.questions.values())), *heard]

    def _answers(self, path: str, value: Any) -> list[Answer]:
        slot = self.slots.get(path) or Slot(path=path)
        shown = value.strip() if isinstance(value, str) else wording_for(self.asked.card.language).show_whole(value)
        reply, quote = self._doc(shown), shorten(shown)
        if path == ACTION_PATH:
            agrees = yes_or_no(reply) if isinstance(value, str) else value
            if agrees is False or only_says("stops", reply):
                return [Answer(path=path, kind="stop", quote=quote)]
            return _some(confirmation(self.tool, self.asked, slot, quote) if agrees is True else None)
        if not isinstance(value, str) or value in slot.options or value in self.wrapped.values:
            return [self._value(path, value, quote)]
        if chosen := self._chosen(path, reply):
            return [self._value(path, chosen[0], quote)]
        if only_says("stops", reply):
            return [Answer(path=ACTION_PATH, kind="stop", quote=quote)]
        if only_says("delegates", reply):
            return [Answer(path=path, kind="delegated", quote=quote)]
        field = self.fields.get(path)
        is_composed = self._type(field) == "composed"  # a message body may well be "OK", or end in a question mark
        question = self.questions.get(path, slot.description or path)
        if slot.secret and field and field.type == "string" and shown and " " not in shown and yes_or_no(reply) is None:
            return [self._value(path, shown, quote)]  # with any marks at its ends
        if not shown or (says_nothing(reply) and not is_composed):
            return [_for_the_agent(shown, question)] if field and reply.folded.endswith("?") else []
        is_code = shown.isupper() and len(shown) <= 2 and field and field.type == "string"  # "NO" is Norway
        agrees = None if is_code else yes_or_no(reply)
        if agrees is not None and (slot.options == [True, False] or (field and field.type == "boolean")):
            return [self._value(path, agrees, quote)]
        if field is None:
            return [self._value(path, value, quote)]
        if agrees is not None and coerce(shown, field) not in field.options and (slot.value or not is_composed):
            return _some(confirmation(self.tool, self.asked, slot, quote) if agrees else rejection(slot, quote))
        ruled_out = _some(rejection(slot, quote) if rules_out(reply, slot) else None)
        typed = None if is_composed and ruled_out else self._read_value(field, value if is_composed else shown)
        return [_for_the_agent(shown, question), *ruled_out] if typed is None else [self._value(path, typed, quote)]

    def _value(self, path: str, value: Any, quote: str) -> Answer:
        if path in self.places or (path in self.facts and self._is_fact(path, value)):
            return Answer(path=path, value=value, quote=quote, keys=self.places.get(path, ()))
        # No code knows this slot, or can read this value as it stands, so both are put into the conversation.
        question = self.questions.get(path) or (self.slots[path].description if path in self.slots else "") or path
        return Answer(
            path=path, kind="reply" if path in self.facts else "value", value=value, quote=quote, question=question
        )

    def _chosen(self, path: str, reply: Doc) -> list[Any]:
        """The one option whose label the reply names, if there is just one."""
        field, slot = self.fields.get(path), self.slots.get(path)
        if path == ACTION_PATH or (field and field.type == "array"):
            return []
        labelled = [*zip(field.options, field.labels, strict=False)] if field else []
        for question in self.asked.questions:
            labelled += zip(question.options, question.labels, strict=False) if question.slot == path else ()
        if slot and slot.label and slot.value is not None:
            labelled.append((slot.value, slot.label))
        named = option_named(reply, [(value, label) for value, label in labelled if not isinstance(value, bool)])
        offered = next((each.options for each in self.asked.questions if each.slot == path), [])
        named = named or option_at(reply, offered)
        return named[:1] if all(same(each, named[0]) for each in named) else []

    def _read_value(self, field: Field, text: str) -> Any:
        """The value that the text gives for the field, or None if it is only words."""
        wanted, reply = self._type(field), self._doc(text)
        if field.type == "array" and text[:1] != "[" and not field.options:
            typed = self._typed(field, without_lead_in(reply).text)
            if not isinstance(typed, list):
                return None
            items = [
                value_in(self._doc(each), wanted, self.evidence) if isinstance(each, str) else each for each in typed
            ]
            return None if None in items else items
        if field.type in ("string", None) and not field.options and field.format not in _MOMENTS:
            given = value_in(reply, wanted, self.evidence)
            return None if given is None else self._typed(field, given)
        rest = without_lead_in(reply)
        is_option = coerce(text, field) in field.options
        if not is_option and (rest.act in ("rejects", "defers", "stops") or counts_nothing(rest)):
            return None
        typed = self._typed(field, text if is_option else rest.text)
        # One word that does not fit is a wrong value, and is asked about again.
        return None if isinstance(typed, str) and " " in typed and find_problem(typed, field.schema) else typed

    def _type(self, field: Field | None) -> TextType:
        return "name" if field is None or self.tool is None else text_type(field, self.tool)

    def _doc(self, text: str) -> Doc:
        return Doc(Message("user", text), 0, self.today)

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


def _for_the_agent(words: str, question: str) -> Answer:
    return Answer(path="", kind="reply", value=words, quote=shorten(words), question=question)


def _some(answer: Answer | None) -> list[Answer]:
    return [answer] if answer else []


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
    if reply.folded in _SWITCHES or any(map(str.isalnum, reply.without_cues(0, len(reply.folded)))):
        return _SWITCHES.get(reply.folded)
    return True if is_plain_yes(reply, "") else False if is_plain_no(reply) else None
