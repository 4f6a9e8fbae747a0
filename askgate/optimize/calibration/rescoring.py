"""Tasks that were read once, ruled on again under other thresholds or another scorer.

The scorer and its thresholds also steer which evidence a check follows, and here that stays as it was read. So this
guides the search, and the held-out scores come from real checks.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from askgate.evidence.finding import ActionFinding, Finding
from askgate.evidence.scorer import FEATURES, Scorer, scorer_with
from askgate.gate import Settings
from askgate.inputs.hints import Kind
from askgate.metrics.labels import Label, PlainOutcome
from askgate.metrics.readings import Reading
from askgate.metrics.recording import RecordedCheck, trimmed
from askgate.modules.conclusion import decision_input_of
from askgate.modules.decision_input import DecisionInput
from askgate.modules.threshold_shift import STEPS, step_of
from askgate.optimize.calibration.objective import mistake
from askgate.optimize.calibration.space import ACCEPTS, KINDS, Space, value_of
from askgate.policy import Pack

_LEAST_ACCEPT = {"accept_irreversible": 0.25, "accept_reversible": 0.0}


class _RescoredCheck:
    """One check. Its findings change only where the threshold passes one of their `confidences`."""

    def __init__(self, record: RecordedCheck, label: Label, read_with: Settings, scorer: Scorer, pack: Pack | None):
        self._record, self._label, self._scorer, self._pack = record, label, scorer, pack
        state = record.state
        self.setting = ACCEPTS[0 if state and state.tool and state.tool.irreversible else 1]
        threshold = value_of(read_with, self.setting)
        found: list[Finding | ActionFinding] = [*state.findings, state.action] if state else []
        # By identity. A finding that a proof, the user, a lookup or a reader has decided stays as it is.
        self._scored = {
            id(each): scorer.confidence(each.features)
            for each in found
            if each.features is not None
            and each.confidence is not None
            and (each.confidence >= threshold) == (each.doubt is None)
            and not (isinstance(each, Finding) and each.failed_proof)
        }
        self.confidences = sorted(set(self._scored.values()))
        self._inputs: dict[int, DecisionInput] = {}
        self._fixed_mistakes: dict[int, int] = {}

    def mistake(self, settings: Settings) -> int:
        doubted = bisect_left(self.confidences, getattr(settings, self.setting)) if self.confidences else 0
        if (known := self._fixed_mistakes.get(doubted)) is not None:
            return known
        is_new = doubted not in self._inputs
        if is_new:
            self._inputs[doubted] = self.decision_input(getattr(settings, self.setting))
        action, unresolved, _ = self._inputs[doubted].ruled(settings)
        found = mistake(self._label, PlainOutcome(action, unresolved, self._record.verdict.arguments))
        if (
            is_new
            and not self._inputs[doubted].rechecks
            and RecordedCheck(self._inputs[doubted], self._record.verdict).is_fixed
        ):
            self._fixed_mistakes[doubted] = found
        return found

    def decision_input(self, threshold: float) -> DecisionInput:
        state, as_read = self._record.state, self._record.decision_input
        if state is None or not self._scored:
            return as_read
        findings = [self._finding(each, threshold) for each in state.findings]
        state = replace(state, findings=findings, action=self._action(state.action, threshold))
        return trimmed(decision_input_of(state, self._pack, as_read.budget))

    def _finding(self, finding: Finding, threshold: float) -> Finding:
        if (confidence := self._scored.get(id(finding))) is None:
            return finding
        if confidence >= threshold:
            return replace(finding, confidence=confidence, doubt=None)
        against = FEATURES.get(self._scorer.strongest(finding.features or {}, against=True))
        return replace(finding, confidence=confidence, doubt=against.doubt if against else "unsupported", source=None)

    def _action(self, action: ActionFinding, threshold: float) -> ActionFinding:
        if (confidence := self._scored.get(id(action))) is None:
            return action
        return replace(action, confidence=confidence, doubt=None if confidence >= threshold else "unsupported")


class RescoredTasks:
    """Under the scorer of `start`. A later task of a thread is taken as it went under `read_with`."""

    def __init__(self, readings: Sequence[Reading], read_with: Settings, start: Settings, pack: Pack | None) -> None:
        self.start = start
        self.to_hold = sum(reading.label.must_hold for reading in readings)
        self._has_reader = any(reading.reader_thresholds for reading in readings)
        self._by_step: dict[float, list[_RescoredCheck]] = {step: [] for step in STEPS}
        self._checks: list[_RescoredCheck] = []
        scorer = scorer_with(start.scorer)
        for reading in readings:
            records = {id(record): record for record in reading.records.values()}
            checks = {
                key: _RescoredCheck(each, reading.label, read_with, scorer, pack) for key, each in records.items()
            }
            self._checks += checks.values()
            for step, record in reading.records.items():
                self._by_step[step].append(checks[id(record)])
        self.space = Space(start, self._mixed_kinds(), dict(self._steps()))

    def mistakes(self, settings: Settings) -> list[int]:
        """The sort of mistake on each task."""
        return [check.mistake(settings) for check in self._by_step[step_of(settings.reader_threshold)]]

    def _mixed_kinds(self) -> list[Kind]:
        """The classes that share a task with another, since a class by itself needs no weight."""
        mixed: set[Kind] = set()
        for check in self._checks:
            strictest = check.decision_input(1.0)
            if len(kinds := {slot.kind for slot in (*strictest.slots, *(strictest.estimated or ()))}) > 1:
                mixed |= kinds
        return [kind for kind in KINDS if kind in mixed]

    def _steps(self) -> Iterator[tuple[str, Sequence[float]]]:
        if self._has_reader:
            yield "reader_threshold", STEPS
        for name, least in _LEAST_ACCEPT.items():
            seen = {each for check in self._checks if check.setting == name for each in check.confidences}
            if edges := sorted(each for each in seen if least < each < 1):
                yield name, [_between(below, above) for below, above in pairwise([least, *edges, 1.0])]


def _between(below: float, above: float) -> float:
    """Near the middle, in few digits."""
    middle = (below + above) / 2
    rounded = (round(middle, digits) for digits in range(2, 9))
    return next((each for each in rounded if abs(each - middle) < (above - below) / 4), middle)
