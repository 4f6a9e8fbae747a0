"""The calls of a run, each as a task that stands alone and holds no secret, with the gate's verdict on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from askgate.api import Gate
from askgate.errors import InputError
from askgate.evidence.records import parse_result
from askgate.gate import ACTION_PATH, Verdict
from askgate.gate.secret_slots import secrets_in_slots
from askgate.inputs.masking import Secrets
from askgate.inputs.messages import Message, read_messages
from askgate.inputs.tools import Tool, read_arguments, read_tool
from askgate.memory.history.records import as_chat
from askgate.metrics.scores import top_level
from askgate.metrics.tasks import BadTask, Task
from askgate.modules.digests import digest
from askgate.modules.secrecy import secrets_in_call
from askgate.rollout.calls import LoggedCall

_CONTEXT = ("now", "facts", "scope", "access", "user")


@dataclass(frozen=True, slots=True)
class Candidate:
    """A call that can be labelled. `inputs` are the keywords of `Gate.check`, as JSON data."""

    id: str
    run: str
    inputs: dict[str, Any]
    verdict: Verdict

    @property
    def tool(self) -> str:
        return str(self.inputs["tool"]["name"])

    @property
    def argument_names(self) -> list[str]:
        """What a label may name: the top-level arguments, with those that the call left out."""
        given = list(self.inputs["arguments"])
        declared = list(self.inputs["tool"]["inputSchema"].get("properties") or ())
        found = (top_level(slot.path, given + declared) for slot in self.verdict.slots if slot.path != ACTION_PATH)
        return list(dict.fromkeys([*given, *found, *declared]))


@dataclass(frozen=True, slots=True)
class _Call:
    task: Task
    messages: list[Message]
    tool: Tool
    arguments: dict[str, Any]
    secrets: Secrets

    @property
    def inputs(self) -> dict[str, Any]:
        chat = [as_chat(message) for message in self.messages]
        context = {name: self.task.inputs[name] for name in _CONTEXT if name in self.task.inputs}
        return {"messages": chat, "tool": self.tool.as_definition(), "arguments": self.arguments, **context}


def gather(
    logged: Iterable[LoggedCall | BadTask], gate: Gate, progress: Callable[[Sequence[LoggedCall]], Iterable[LoggedCall]]
) -> tuple[list[Candidate], list[BadTask]]:
    """The calls that can be labelled, and what was left out."""
    found: list[Candidate | BadTask] = []
    runs: dict[str, list[LoggedCall]] = {}
    for each in logged:
        if isinstance(each, BadTask):
            found.append(each)
        else:
            runs.setdefault(str(each.task.group), []).append(each)
    pending = progress([call for calls in runs.values() for call in calls])
    for run, calls in groupby(pending, key=lambda call: str(call.task.group)):
        found += _candidates_in(run, list(calls), gate)
    return [each for each in found if isinstance(each, Candidate)], [bad for bad in found if isinstance(bad, BadTask)]


def _candidates_in(run: str, logged: Sequence[LoggedCall], gate: Gate) -> Iterator[Candidate | BadTask]:
    """Takes a whole run, since a password is typed before the call that shows it to be one."""
    checked: list[tuple[_Call, Verdict]] = []
    calls: list[_Call] = []
    for task in (each.task for each in logged):
        try:
            calls.append(call := _read(task, gate))
            if call.tool.mode != "skip":
                checked.append((call, gate.check(**call.inputs)))
        except InputError as error:
            yield task.failed(error)
    secrets = _secrets_in(calls) | secrets_in_slots([slot for _, verdict in checked for slot in verdict.slots])
    secrets |= Secrets([each.secrets.values for each in logged])
    for call, verdict in checked:
        try:
            yield _masked(secrets.mask(run), call, verdict, secrets, gate)
        except InputError as error:
            yield call.task.failed(error)


def _read(task: Task, gate: Gate) -> _Call:
    inputs = task.inputs
    tool = gate._hinted(read_tool(inputs["tool"]))
    messages, arguments = read_messages(inputs["messages"]), read_arguments(inputs.get("arguments", {}))
    return _Call(task, messages, tool, arguments, secrets_in_call(tool, arguments, inputs.get("facts"), messages))


def _secrets_in(calls: Sequence[_Call]) -> Secrets:
    """What the schemas mark as secret, and what is named like a credential in any call or result."""
    said = [message for call in calls for message in call.messages]
    results = [parse_result(text) for text in {message.text for message in said if message.role == "tool"}]
    earlier = {id(made.arguments): made.arguments for message in said for made in message.calls}
    data = [*results, *earlier.values(), *(call.arguments for call in calls)]
    found = [call.secrets for call in calls]
    found += [secrets_in_call(None, None, {"data": each}) for each in data]
    return Secrets([each.values for each in found])


def _masked(run: str, call: _Call, verdict: Verdict, secrets: Secrets, gate: Gate) -> Candidate:
    whole = call.inputs
    inputs = secrets.mask(whole)
    if inputs != whole:
        before, verdict = verdict, gate.check(**inputs)
        # Masked, a right secret and a wrong one look alike, and a label would then teach something false.
        if (before.cleared, set(before.unresolved)) != (verdict.cleared, set(verdict.unresolved)):
            raise InputError("the verdict depends on a secret, so this call cannot be labelled with it masked.")
    name = digest(inputs["messages"], call.tool.name, inputs["arguments"])[:10]
    return Candidate(f"{run}:{name}", run, inputs, verdict)
