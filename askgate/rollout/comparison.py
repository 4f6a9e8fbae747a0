"""A replay beside a saved one of the same log: what a new version, pack, hint or setting changes."""

from collections import Counter
from dataclasses import dataclass, field
from sys import intern

from askgate.errors import InputError
from askgate.metrics.tasks import BadTask
from askgate.rollout.json_stream import read_values
from askgate.rollout.replay import ReplayedCall

NEWLY_HELD, NEWLY_CLEARED, OTHERWISE_CHANGED = KINDS = "newly held", "newly cleared", "otherwise changed"
_EXAMPLES = 3  # of each kind of change to each tool


@dataclass(frozen=True, slots=True)
class Ruling:
    """As much of a verdict as is compared."""

    action: str
    unresolved: tuple[str, ...]

    @property
    def cleared(self) -> bool:
        return self.action in ("execute", "assume")


@dataclass(slots=True)
class ToolChanges:
    calls: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # by kind
    examples: list[tuple[str, Ruling, ReplayedCall]] = field(default_factory=list)


class Comparison:
    """Pairs calls by their task's id and their tool. Those that share both are paired in order."""

    def __init__(self, saved: str) -> None:
        self.tools: dict[str, ToolChanges] = {}
        self.only_now = 0
        self._waiting: dict[tuple[str, str], list[Ruling]] = {}
        rulings: dict[Ruling, Ruling] = {}
        for value in read_values(saved):
            key, ruling = _read_saved(value)
            self._waiting.setdefault(key, []).append(rulings.setdefault(ruling, ruling))

    @property
    def only_before(self) -> int:
        return sum(map(len, self._waiting.values()))

    def add(self, call: ReplayedCall) -> Ruling | None:
        """Gives the call's saved ruling, if it has one."""
        if not (waiting := self._waiting.get((str(call.task), call.tool))):
            self.only_now += 1
            return None
        before, now = waiting.pop(0), Ruling(call.verdict.action, tuple(sorted(call.verdict.unresolved)))
        changes = self.tools.setdefault(call.tool, ToolChanges())
        changes.calls += 1
        if before != now:
            kind = OTHERWISE_CHANGED if before.cleared == now.cleared else NEWLY_CLEARED if now.cleared else NEWLY_HELD
            changes.counts[kind] += 1
            if changes.counts[kind] <= _EXAMPLES:
                changes.examples.append((kind, before, call))
        return before


def _read_saved(value: tuple[str, object] | BadTask) -> tuple[tuple[str, str], Ruling]:
    if isinstance(value, BadTask):
        raise InputError(value.error)
    match value[1]:
        case {"task": task, "tool": str(tool), "action": str(action), "unresolved": [*paths]}:
            return (str(task), intern(tool)), Ruling(action, tuple(sorted(map(str, paths))))
    raise InputError(f"{value[0]}: this is no replay's verdict. Give --against a file that --out or --json wrote.")
