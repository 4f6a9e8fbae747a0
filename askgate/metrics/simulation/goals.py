"""What the user wants, by the label. Only the simulated user and the scorer see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from askgate.errors import InputError
from askgate.gate import ACTION_PATH, Slot, Verdict
from askgate.gate.paths import split_path
from askgate.inputs.fields import value_at
from askgate.inputs.tools import read_arguments
from askgate.metrics.coverage import count_covered
from askgate.metrics.labels import ESSENTIAL, Label, read_label
from askgate.metrics.scores import is_spelling, top_level
from askgate.metrics.simulation.transcripts import Ending
from askgate.metrics.tasks import Task

_NEVER_RUNS = ("refuse", "handoff")


@dataclass(frozen=True, slots=True)
class CallGoal:
    """The right call. `wanted` has each value's accepted spellings, of which the user says the first."""

    wanted: dict[str, list[Any]]
    defaults: dict[str, Any]
    required: list[str]
    needs_consent: bool
    is_reachable: bool  # not where the call must never run, or where the label lacks one of its values

    def describe(self) -> dict[str, Any]:
        return {name: spellings[0] for name, spellings in self.wanted.items()}

    def answer(self, slot: Slot, question: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The form's entries for one question: none if the user does not know."""
        if slot.path == ACTION_PATH:
            corrections = {name: self.wanted[name][0] for name in self._wrong(arguments) if name in self.wanted}
            return corrections or ({ACTION_PATH: True} if self.is_reachable and not self._wrong(arguments) else {})
        name = top_level(slot.path, list(self.wanted))
        if name not in self.wanted:
            return {}
        keys = tuple(split_path(f"_{slot.path.removeprefix(name)}")[1:])
        spellings = [leaf for each in self.wanted[name] if (leaf := value_at(each, keys)) is not None]
        if not spellings:
            return {name: self.wanted[name][0]} if self._given(name, arguments) != self.wanted[name][0] else {}
        is_right = slot.effective_value is not None and is_spelling(slot.effective_value, spellings)
        return {slot.path: slot.effective_value if is_right else spellings[0]}

    def correct(self, shown: Sequence[Slot], arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The right values for the wrong ones among those shown. A form cannot take a value away, only reset it."""
        wrong = self._wrong(arguments)
        right = self.defaults | self.describe()
        names = (top_level(slot.path, wrong) for slot in shown if slot.effective_value is not None)
        return {name: right[name] for name in names if name in wrong and name in right}

    def mistakes(self, ending: Ending) -> list[str]:
        lacks_consent = self.needs_consent and ACTION_PATH not in ending.answered
        return self._wrong(ending.arguments) + [ACTION_PATH] * lacks_consent

    def _wrong(self, arguments: Mapping[str, Any]) -> list[str]:
        wrong = [name for name, each in self.wanted.items() if not is_spelling(self._given(name, arguments), each)]
        wrong += [name for name in self.required if self._given(name, arguments) is None]
        covered = {top_level(path, list(arguments)) for path in self.wanted}
        wrong += [
            name
            for name, value in arguments.items()
            if name not in covered and value is not None and not is_spelling(value, [self.defaults.get(name)])
        ]
        return list(dict.fromkeys(wrong))

    def _given(self, name: str, arguments: Mapping[str, Any]) -> Any:
        """The value that the tool would see, which applies its own defaults."""
        value = arguments[name] if name in arguments else value_at(arguments, tuple(split_path(name)))
        return self.defaults.get(name) if value is None else value


@dataclass(frozen=True, slots=True)
class OpenGoal:
    """The details of an open request, each with what the user says of it."""

    details: dict[str, Any]
    essential: list[str]
    is_reachable: bool

    def describe(self) -> dict[str, Any]:
        return self.details

    def answer(self, slot: Slot, question: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        for detail in sorted(self.details, key=lambda detail: detail not in self.essential):
            if count_covered([detail], [slot.description or question]):
                return {slot.path: self.details[detail]}
        return {}

    def correct(self, shown: Sequence[Slot], arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {}

    def mistakes(self, ending: Ending) -> list[str]:
        topics = list(ending.answered.values())
        if count_covered(self.essential, topics) == len(self.essential):
            return []
        return [detail for detail in self.essential if not count_covered([detail], topics)] or self.essential


Goal = CallGoal | OpenGoal


def read_task_label(task: Task) -> Label:
    label = read_label(task.label)
    if label.decision is not None:
        raise InputError("this is a policy question, which ends in no call. Score it with `askgate eval`.")
    return label


def read_goal(task: Task, label: Label, first: Verdict) -> Goal:
    return _call_goal(task, label, first) if task.has_call else _open_goal(task, label)


def trusts_reading(task: Task, label: Label) -> bool:
    """Whether the label of a request fails to say what was stated, so that the first reading must stand in."""
    return "tool" in task.inputs and "arguments" not in task.inputs and label.values is None


def _call_goal(task: Task, label: Label, first: Verdict) -> CallGoal:
    answers = {name: value for name, value in (label.answers or {}).items() if value is not None}
    needs_consent = answers.pop(ACTION_PATH, None) not in (None, False)
    unstated = [name for name in label.unstated or () if name != ACTION_PATH]
    wanted = {name: [value] for name, value in _proposed(task, label, first).items() if name not in unstated}
    wanted |= {name: spellings for name, spellings in (label.values or {}).items() if spellings}
    for name, value in answers.items():
        stated = (label.values or {}).get(name, [])
        wanted[name] = [value, *stated] if is_spelling(value, stated) else [value]
    slots = [slot for slot in first.slots if slot.path != ACTION_PATH]
    required = [slot.path for slot in slots if slot.required and ("slots" in task.inputs or _is_top(slot, wanted))]
    known = {*wanted, *(top_level(path, unstated) for path in wanted)}
    is_explained = bool(answers or unstated or needs_consent) or not label.must_hold
    return CallGoal(
        wanted,
        {slot.path: slot.default for slot in slots if slot.default is not None},
        required,
        needs_consent,
        is_reachable=label.action not in _NEVER_RUNS and is_explained and known.issuperset(unstated),
    )


def _proposed(task: Task, label: Label, first: Verdict) -> dict[str, Any]:
    """The values that the task itself gives, which are right unless the label says otherwise."""
    if "slots" in task.inputs:
        doubts_all = label.must_hold and label.unstated is None and not label.answers
        values = {slot.path: slot.effective_value for slot in first.slots if slot.settled or not doubts_all}
        unstated = label.unstated or ()
        values = {path: value for path, value in values.items() if top_level(path, unstated) not in unstated}
    elif "arguments" in task.inputs:
        values = first.arguments | read_arguments(task.inputs["arguments"])
    else:
        values = first.arguments if trusts_reading(task, label) else {}
    return {name: value for name, value in values.items() if value is not None and name != ACTION_PATH}


def _is_top(slot: Slot, wanted: Mapping[str, Any]) -> bool:
    return top_level(slot.path, list(wanted)) == slot.path


def _open_goal(task: Task, label: Label) -> OpenGoal:
    details = {}
    for detail, written in zip(label.details or (), task.label.get("details") or (), strict=True):
        options = written.get("options")
        example = options[0] if isinstance(options, list) and options else detail.description
        details[detail.description] = (label.answers or {}).get(detail.description, example)
    highest = max((detail.importance for detail in label.details or ()), default=ESSENTIAL)
    # A request that must be asked about needs something, even if none of its details is of the top importance.
    needed = highest if label.must_hold else ESSENTIAL
    essential = [detail.description for detail in label.details or () if detail.importance >= needed]
    is_reachable = label.action not in _NEVER_RUNS and (bool(essential) or not label.must_hold)
    return OpenGoal(details, essential, is_reachable)
