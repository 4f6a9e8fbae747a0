"""A task: the input of one check or judgement, and the label that only metrics read."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal

from askgate.api import Gate
from askgate.errors import InputError
from askgate.gate import Verdict, decide
from askgate.policy import Judgement

_JUDGE_FIELDS = ("messages", "now", "facts", "scope", "access", "user", "thread")
_CHECK_FIELDS = (*_JUDGE_FIELDS, "tool", "arguments", "call_id")
_SLOT_FIELDS = ("slots", "irreversible")
_FIELDS = ("id", "group", "label", *_CHECK_FIELDS, *_SLOT_FIELDS)
_COMMON_NOTES = ("score",)  # one letter from a field, but no slip


@dataclass(frozen=True, slots=True)
class BadTask:
    """A task that cannot be run. The error starts with the place."""

    task: str | int
    error: str


@dataclass(frozen=True, slots=True)
class Task:
    id: str | int
    place: str  # "tasks.jsonl, line 14"
    inputs: dict[str, Any]  # keywords of Gate.check, or of decide; never the label
    label: Any
    group: str | int | None = None  # tasks of one group are held out together

    @property
    def own_id(self) -> str | int | None:
        """The id, unless the task is only named after its place."""
        return None if self.id == self.place else self.id

    @property
    def has_call(self) -> bool:
        return "tool" in self.inputs or "slots" in self.inputs

    def run(self, gate: Gate) -> Verdict:
        if "slots" in self.inputs:
            return decide(**self.inputs, settings=gate.settings)
        return gate.check(**self.inputs)

    def judge(self, gate: Gate, clauses: Literal["retrieved", "all", "none"] = "retrieved") -> Judgement:
        if "slots" in self.inputs:
            raise InputError('"slots" cannot be judged. Give the conversation under "messages" instead.')
        return gate.judge(**{name: self.inputs[name] for name in _JUDGE_FIELDS if name in self.inputs}, clauses=clauses)

    def failed(self, error: InputError) -> BadTask:
        return BadTask(self.id, f"{self.place}: {error}")


def read_task(record: object, place: str) -> Task | BadTask:
    """The task in `record`. One without an id is named after its place."""
    if not isinstance(record, Mapping):
        return BadTask(place, f'{place}: a task must be an object, such as {{"messages": [...], "tool": {{...}}}}.')
    # Exports from tables write an absent field as null.
    fields = {name: value for name, value in record.items() if value is not None}
    task_id = fields.get("id", place)
    if not isinstance(task_id, str | int):
        return BadTask(place, f'{place}: "id" must be a string or a whole number.')
    if problem := misspelt_field(record, _FIELDS) or _wrong_form(fields):
        return BadTask(task_id, f"{place}: {problem}")
    wanted = _SLOT_FIELDS if "slots" in fields else _CHECK_FIELDS
    inputs = {name: fields[name] for name in wanted if name in fields}
    return Task(task_id, place, inputs, fields.get("label"), fields.get("group"))


def misspelt_field(record: Mapping[Any, Any], known: tuple[str, ...]) -> str | None:
    """Strange fields are the user's own notes, but a slip such as "argument" would silently change the task."""
    absent = [name for name in known if name not in record]
    for name in record:
        if name in known or name in _COMMON_NOTES:
            continue
        if meant := get_close_matches(str(name).lower(), absent, n=1, cutoff=0.8):
            return f'"{name}" is not a known field. Write "{meant[0]}".'
    return None


def _wrong_form(fields: Mapping[str, Any]) -> str | None:
    if not isinstance(fields.get("group", ""), str | int):
        return '"group" must be a string or a whole number.'
    if "slots" in fields:
        if "tool" in fields or "arguments" in fields:
            return '"slots" takes the place of "tool" and "arguments". Keep one or the other.'
    elif "messages" not in fields:
        return '"messages" is missing. Give the conversation there, or annotated slots under "slots".'
    elif "irreversible" in fields:
        return '"irreversible" goes with "slots". For a tool, put "x-askgate": {"irreversible": ...} in its schema.'
    return None
