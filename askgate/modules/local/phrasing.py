"""A slot as the sentences that a model can weigh, in the language of its description."""

import re
from typing import Any

from askgate.gate.labels import gist_of
from askgate.inputs.fields import Field
from askgate.inputs.tools import Tool
from askgate.languages import DEFAULT_LANGUAGE, detect_language, load
from askgate.text.terms import unpack_name

_LONGEST_VALUE = 100  # characters


def spoken(value: Any) -> str:
    text = str(value)[:_LONGEST_VALUE]
    return text if " " in text else text.replace("_", " ")


def subject_of(field: Field) -> str:
    return _lower_first(gist_of(field.description)) or unpack_name(field.name)


def has_value(field: Field, value: Any) -> str:
    subject = subject_of(field)
    return _fill("has_value", subject, subject=subject, value=spoken(value))


def wants(value: Any, beside: str) -> str:
    """In the language of the text `beside` which it will stand."""
    return _fill("wants", beside, value=spoken(value))


def switch_of(field: Field) -> str:
    """What a yes-or-no argument switches on, without its "whether to"."""
    subject = subject_of(field)
    return re.sub(_words(subject)["switch_lead_in"], "", subject, count=1) or subject


def wants_switch(field: Field) -> str:
    return _fill("wants_to", field.description, action=switch_of(field))


def wants_action(tool: Tool) -> str:
    action = _lower_first(gist_of(tool.description)) or unpack_name(tool.name)
    return _fill("wants_to", action, action=action)


def question_for(field: Field) -> str:
    """In English, the one language of the model that answers."""
    words, subject = load("reading")[DEFAULT_LANGUAGE], subject_of(field)
    subject = subject if subject.isascii() else unpack_name(field.name)
    is_a_question = subject.partition(" ")[0] in words["question_words"]
    return f"{subject}?" if is_a_question else str(words["asks_for"].format(subject=subject))


def _lower_first(text: str) -> str:
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


def _words(sample: str) -> dict[str, Any]:
    return load("reading")[detect_language(sample[:200])]


def _fill(template: str, sample: str, **parts: str) -> str:
    return str(_words(sample)[template].format(**parts))
