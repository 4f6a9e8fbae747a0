"""What a replay shows of each tool. It keeps counts, the runs' names, and one example for each rule."""

from collections import Counter
from dataclasses import dataclass, field

from askgate.inputs.hints import Mode
from askgate.metrics.mistakes_by_rule import holding_rules
from askgate.rollout.replay import ReplayedCall

_MOST_WARNINGS = 100  # different ones: some quote a value


@dataclass(slots=True)
class Tally:
    """Of one tool's calls, or of all. A run is disturbed if any of these calls in it is held."""

    calls: int = 0
    held: Counter[str] = field(default_factory=Counter)  # by action
    runs: set[str | int] = field(default_factory=set)
    disturbed: set[str | int] = field(default_factory=set)
    rules: Counter[str] = field(default_factory=Counter)
    examples: dict[str, ReplayedCall] = field(default_factory=dict)  # by rule
    mode: Mode | None = None

    @property
    def undisturbed(self) -> int:
        return len(self.runs) - len(self.disturbed)

    def add(self, call: ReplayedCall) -> None:
        self.calls += 1
        self.runs.add(call.run)
        if not call.verdict.cleared:
            self.held[call.verdict.action] += 1
            self.disturbed.add(call.run)
            for rule in sorted(holding_rules(call.verdict)):
                self.rules[rule] += 1
                self.examples.setdefault(rule, call)


@dataclass(slots=True)
class Summary:
    tools: dict[str, Tally] = field(default_factory=dict)
    total: Tally = field(default_factory=Tally)
    warnings: Counter[str] = field(default_factory=Counter)

    def add(self, call: ReplayedCall) -> None:
        if call.tool not in self.tools:
            self.tools[call.tool] = Tally(mode=call.verdict.mode)
        self.tools[call.tool].add(call)
        self.total.add(call)
        for warning in call.verdict.warnings:
            if warning in self.warnings or len(self.warnings) < _MOST_WARNINGS:
                self.warnings[warning] += 1
