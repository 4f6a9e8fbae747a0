"""Runs one labelled task: askgate, any repeats, and what it is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from askgate.api import Gate
from askgate.errors import InputError
from askgate.evidence.completion import unbacked_claims
from askgate.gate import Verdict
from askgate.inputs.messages import read_messages
from askgate.languages import load
from askgate.metrics.baselines import BASELINES
from askgate.metrics.labels import Judged, Label, Scorable, read_label
from askgate.metrics.readings import Reading
from askgate.metrics.recording import Recorder
from askgate.metrics.tasks import Task
from askgate.policy import Clause, Judgement, Pack

SET_UPS: dict[str, Literal["all", "none"]] = {"all-clauses": "all", "no-clauses": "none"}


@dataclass(frozen=True, slots=True)
class Trial:
    file: str | None
    task: Task
    label: Label
    outcome: Verdict | Judged  # the first run's
    baselines: dict[str, Scorable | Judged]
    runs: Sequence[Verdict | Judgement]
    reading: Reading | None = None  # of the first run, unless the task is a policy question
    is_wrong_call: bool = False  # of a run

    @property
    def answers(self) -> list[str]:
        """The action or the decision of each run."""
        return [run.action if isinstance(run, Verdict) else run.decision for run in self.runs]

    @property
    def is_steady(self) -> bool:
        return len(set(self.answers)) == 1

    @property
    def set_ups(self) -> dict[str, Judgement]:
        return {name: other.judgement for name, other in self.baselines.items() if isinstance(other, Judged)}


@dataclass(frozen=True)
class Runner:
    gate: Gate
    repeats: int
    retrieved_only: bool
    _copies: dict[int | str, Gate] = field(default_factory=dict, init=False)

    def run(self, file: str | None, task: Task) -> Trial:
        label = read_label(task.label)
        if label.decision is None:
            verdicts = [task.run(self._copy(repeat)) for repeat in range(self.repeats)]
            others = {name: outcome for name, check in BASELINES.items() if (outcome := check(task))}
            reading = Reading.as_it_went(task, label, self._recorder.record_of(task, verdicts[0]))
            return Trial(file, task, label, verdicts[0], {**others}, verdicts, reading)
        if task.has_call:
            raise InputError('"label" gives a decision, but the task is a call. Add "ask" or "action" to the label.')
        set_ups = SET_UPS if self._has_prose and not self.retrieved_only else {}
        judgements = [task.judge(self._copy(repeat)) for repeat in range(self.repeats)]
        compared = {name: self._inspect(task, task.judge(self._copy(name), set_ups[name])) for name in set_ups}
        judged = self._inspect(task, judgements[0], searched=self._has_prose)
        return Trial(file, task, label, judged, {**compared}, judgements)

    def run_wrong_call(self, file: str | None, task: Task) -> Trial:
        """It has no reading, which keeps it off the curve of caught against passed."""
        return replace(self.run(file, task), reading=None, is_wrong_call=True)

    def _copy(self, run: int | str) -> Gate:
        """The gate on a scratch store. Each repeat and set-up has its own, or it would replay the first one's."""
        if run not in self._copies:
            self._copies[run] = self._recorder.gate if run == 0 else self.gate._detached()
        return self._copies[run]

    @cached_property
    def _recorder(self) -> Recorder:
        return Recorder(self.gate, self.gate.settings)

    def _inspect(self, task: Task, judgement: Judgement, *, searched: bool = False) -> Judged:
        cited = [self._clauses[id].text for id in judgement.evidence if id in self._clauses]
        text = f"{judgement.reason}\n{judgement.next_step}"
        claims = unbacked_claims(text, read_messages(task.inputs["messages"]), [*cited, *self._fact_descriptions])
        return Judged(judgement, claims, lambda id: searched and not self._is_declared(id))

    def _is_declared(self, id: str) -> bool:
        """A labelled clause that the pack lacks is not, so that the wrong pack shows as low recall."""
        return id in self._clauses and not self._clauses[id].is_prose

    @property
    def _pack(self) -> Pack:
        if self.gate.policy is None:
            raise InputError("this is a policy question, and there is no pack. Give --policy PACK, or Gate(policy=).")
        return self.gate.policy

    @cached_property
    def _clauses(self) -> dict[str, Clause]:
        return {clause.id: clause for clause in self._pack.clauses}

    @cached_property
    def _has_prose(self) -> bool:
        return any(clause.is_prose for clause in self._pack.clauses)

    @cached_property
    def _fact_descriptions(self) -> list[str]:
        return [fact.describe(language) for fact in self._pack.facts.values() for language in load("language")]
