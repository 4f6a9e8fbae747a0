"""A metric counts hits and chances on one task. An evaluation adds the counts up, and DSPy calls it for a score."""

from collections.abc import Callable, Mapping
from typing import Any

from askgate.evidence.completion import unbacked_claims
from askgate.inputs.messages import read_messages
from askgate.metrics.labels import Judged, Label, Scorable, read_label

Count = tuple[int, int]  # hits, chances
NO_CHANCE = (0, 0)


class Metric:
    """A count, callable as a DSPy metric: `gold` has a `label`, and `pred` is or has a verdict or a judgement."""

    def __init__(self, count: Callable[[Label, Any], Count], applies: Callable[[Label], bool] = lambda _: True) -> None:
        self._count, self._applies = count, applies
        self.name = count.__name__
        self.__doc__ = count.__doc__

    def count(self, label: Label, outcome: Scorable | Judged) -> Count:
        return self._count(label, outcome) if self._applies(label) else NO_CHANCE

    def __call__(
        self, gold: Any, pred: Any, trace: Any = None, pred_name: str | None = None, pred_trace: Any = None
    ) -> float:
        label = read_label(_field(gold, "label"))
        hits, chances = self.count(label, judged_from(gold, pred) if label.decision else getattr(pred, "verdict", pred))
        if hits == chances:
            return 1.0
        # While bootstrapping, DSPy keeps every example that scores above zero.
        return hits / chances if trace is None else 0.0


def on_verdicts(count: Callable[[Label, Scorable], Count]) -> Metric:
    return Metric(count, lambda label: label.decision is None)


def on_judgements(count: Callable[[Label, Judged], Count]) -> Metric:
    return Metric(count, lambda label: label.decision is not None)


def _field(gold: Any, name: str) -> Any:
    return gold.get(name) if isinstance(gold, Mapping) else getattr(gold, name, None)


def judged_from(gold: Any, pred: Any) -> Judged:
    """DSPy gives a metric no pack, so a clause that was cited without being retrieved is taken to be a declared one."""
    judgement = getattr(pred, "judgement", pred)
    messages = read_messages(said) if (said := _field(gold, "messages")) else []
    claims = unbacked_claims(f"{judgement.reason}\n{judgement.next_step}", messages)
    return Judged(judgement, claims, lambda clause: clause in judgement.retrieved or clause not in judgement.evidence)
