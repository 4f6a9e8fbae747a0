"""A pause as an MCP elicitation form, which is flat and has only primitive fields, and the way back."""

import json
import re
from collections.abc import Mapping
from typing import Any

from askgate.inputs.fields import Field
from askgate.integrations.pause import CallQuestion, Pause

_LIMITS = {
    "string": ("minLength", "maxLength"),
    "number": ("minimum", "maximum"),
    "integer": ("minimum", "maximum"),
    "boolean": (),
}
_FORMATS = ("date", "date-time", "email", "uri")


class ElicitationForm:
    """`fields` are the calls' arguments, by call id and path. It sets no default: one click would accept a guess."""

    def __init__(self, pause: Pause, fields: Mapping[tuple[str, str], Field]) -> None:
        self._asked: dict[str, tuple[CallQuestion, Field | None]] = {}
        for question in pause.questions:
            name = re.sub(r"[^A-Za-z0-9]+", "_", question.id).strip("_") or "answer"
            while name in self._asked:
                name += "_"
            self._asked[name] = question, fields.get((question.call_id, question.slot))

    @property
    def schema(self) -> dict[str, Any]:
        properties = {
            name: {"title": question.text, "description": question.why, **_kind(question, field)}
            for name, (question, field) in self._asked.items()
        }
        return {"type": "object", "properties": properties}

    def read(self, content: Mapping[str, Any]) -> dict[str, Any]:
        """The answers, by question id."""
        return {
            question.id: _chosen(value, _choices(question, field))
            for name, (question, field) in self._asked.items()
            if (value := content.get(name)) is not None
        }


def _kind(question: CallQuestion, field: Field | None) -> dict[str, Any]:
    choices = _choices(question, field)
    if choices and field and field.type == "array":
        return {"type": "array", "items": {"type": "string", "enum": list(choices)}}
    if choices.keys() == {"true", "false"} and choices["true"] is True:
        return {"type": "boolean"}
    if field and field.labels and len(field.labels) == len(choices):
        titled = [{"const": choice, "title": label} for choice, label in zip(choices, field.labels, strict=True)]
        return {"type": "string", "oneOf": titled}
    if choices:
        return {"type": "string", "enum": list(choices)}
    if field is None or field.type not in _LIMITS:
        return {"type": "string"}
    kind = {"type": field.type} | {key: field.schema[key] for key in _LIMITS[field.type] if key in field.schema}
    return kind | ({"format": field.format} if field.type == "string" and field.format in _FORMATS else {})


def _chosen(value: Any, choices: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return [_chosen(each, choices) for each in value]
    return choices.get(value, value) if isinstance(value, str) else value


def _choices(question: CallQuestion, field: Field | None) -> dict[str, Any]:
    """By their text, as a form's enum holds only strings. A question's own options for an argument are mere offers."""
    options = field.options if field else question.options
    return {
        each if isinstance(each, str) else json.dumps(each, ensure_ascii=False): each
        for each in options
        if each is not None
    }
