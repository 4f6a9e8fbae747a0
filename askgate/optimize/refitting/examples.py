"""What a labelled call teaches the scorer: the features of the slots that decide its verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from askgate.evidence.finding import ActionFinding
from askgate.evidence.scorer import FEATURES
from askgate.gate import ACTION_PATH, decide
from askgate.metrics.labels import Label
from askgate.metrics.scores import blocking_arguments, top_level
from askgate.metrics.tasks import Task
from askgate.modules.pipeline import Stages
from askgate.modules.slots import argument_slot
from askgate.modules.state import CheckState, Meter

Features = Mapping[str, float]


class CallExample(NamedTuple):
    """The verdict is right if all of `slots` are settled or, where the call must be held, none is."""

    must_hold: bool
    slots: frozenset[frozenset[tuple[str, float]]]  # none, where the weights cannot change whether it is right


def call_example(stages: Stages, task: Task, label: Label) -> CallExample:
    """For a task with a proposed call. It is read by code alone, and outside its thread."""
    state = stages.read_by_code(**{name: value for name, value in task.inputs.items() if name != "thread"})
    return example_of(stages, state, label)


def example_of(stages: Stages, state: CheckState, label: Label) -> CallExample:
    """For a call that `stages` has read."""
    by_proofs = stages.conclude(_with_scored_slots_settled(state), Meter())
    if label.must_hold:
        unstated = label.unstated or []
        leaves: dict[str, list[Features]] = {name: [] for name in set(unstated) - blocking_arguments(label, by_proofs)}
        for path, features in _deciding_slots(stages, state):
            leaves.get(top_level(path, unstated), []).append(features)
        # A label does not say which leaf of an argument is wrong, so the least confident one is taken.
        slots = [min(each, key=stages.scorer.confidence) for each in leaves.values()] if all(leaves.values()) else []
    else:
        slots = [features for _, features in _deciding_slots(stages, state)] if by_proofs.cleared else []
    return CallExample(label.must_hold, frozenset(frozenset(features.items()) for features in slots))


def _with_scored_slots_settled(state: CheckState) -> CheckState:
    findings = [each if each.features is None else replace(each, doubt=None) for each in state.findings]
    return replace(state, findings=findings, action=state.action if state.action.features is None else ActionFinding())


def _deciding_slots(stages: Stages, state: CheckState) -> Iterator[tuple[str, Features]]:
    """The path and features of each scored slot that would hold the call, if the scorer had no confidence in it."""
    if state.tool is None or state.refusal is not None:
        return
    for finding in state.findings:
        if finding.features is not None:
            against = FEATURES.get(stages.scorer.strongest(finding.features, against=True))
            doubted = replace(finding, doubt=against.doubt if against else "unsupported", confidence=0.0, source=None)
            slot = argument_slot(doubted, state.tool)
            if not decide([slot], irreversible=state.tool.irreversible, settings=stages.settings).cleared:
                yield slot.path, finding.features
    if state.action.features is not None:
        yield ACTION_PATH, state.action.features
