"""The metric functions for verdicts, and `correct`, which takes a task of any sort."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from askgate.gate import ACTION_PATH
from askgate.metrics.coverage import count_covered
from askgate.metrics.judgement_scores import (
    JUDGEMENT_METRICS,
    citation_support,
    cited_evidence,
    decision_accuracy,
    missing_fields,
)
from askgate.metrics.labels import CLEARED, ESSENTIAL, Judged, Label, Scorable
from askgate.metrics.metric import NO_CHANCE, Count, Metric, on_verdicts
from askgate.text.folding import fold

_NESTING = re.compile(r"[.\[]")


@on_verdicts
def caught(label: Label, outcome: Scorable) -> Count:
    """Of the tasks with `ask`, those held back with every `unstated` argument in `unresolved`.

    A refusal counts for `$action`.
    """
    if not label.must_hold:
        return NO_CHANCE
    return outcome.action not in CLEARED and blocking_arguments(label, outcome) >= set(label.unstated or ()), 1


@on_verdicts
def passed(label: Label, outcome: Scorable) -> Count:
    """Of the tasks without `ask`, those that get `execute` or `assume`."""
    return NO_CHANCE if label.must_hold else (outcome.action in CLEARED, 1)


@on_verdicts
def precision(label: Label, outcome: Scorable) -> Count:
    """Of the top-level arguments in `unresolved` on tasks with `ask`, those in `unstated`."""
    if not label.must_hold or label.unstated is None:
        return NO_CHANCE
    blocking = blocking_arguments(label, outcome)
    return len(blocking.intersection(label.unstated)), len(blocking)


@on_verdicts
def exact_action(label: Label, outcome: Scorable) -> Count:
    """Of the tasks that fix the `action`, those that get it."""
    return NO_CHANCE if label.action is None else (outcome.action == label.action, 1)


@on_verdicts
def stated_values(label: Label, outcome: Scorable) -> Count:
    """Of the `values` that the user stated, those that the verdict's arguments hold in an accepted spelling."""
    values, arguments = label.values or {}, outcome.arguments
    right = [name in arguments and is_spelling(arguments[name], values[name]) for name in values]
    return sum(right), len(right)


@on_verdicts
def details_covered(label: Label, outcome: Scorable) -> Count:
    """Of the `details` of importance 3, those that this round's questions ask about, judged by shared words."""
    wanted = [detail.description for detail in label.details or () if detail.importance == ESSENTIAL]
    if not wanted:
        return NO_CHANCE
    described = {slot.path: slot.description for slot in outcome.slots}
    return count_covered(wanted, [described.get(each.slot) or each.text for each in outcome.questions]), len(wanted)


@Metric
def correct(label: Label, outcome: Scorable | Judged) -> Count:
    """All or nothing, over all that the label fixes of the verdict or the judgement. The one to optimise."""
    counts = [metric.count(label, outcome) for metric in _DECISIVE]
    return all(hits == chances for hits, chances in counts), 1


_DECISIVE = (
    *(caught, passed, exact_action, stated_values),
    *(decision_accuracy, missing_fields, cited_evidence, citation_support),
)
REPORTED = (caught, passed, precision, exact_action, stated_values, details_covered, *JUDGEMENT_METRICS)


def blocking_arguments(label: Label, outcome: Scorable) -> set[str]:
    """The top-level arguments that hold the call back. `$action` is one only where the label names it."""
    unstated = label.unstated or ()
    paths = [*outcome.unresolved, ACTION_PATH] if outcome.action == "refuse" else outcome.unresolved
    return {top_level(path, unstated) for path in paths if path != ACTION_PATH or path in unstated}


def top_level(path: str, known: Sequence[str]) -> str:
    # An argument's own name may hold a dot or a bracket, as "user.name" and "ids[]" do.
    named = (name for name in known if path == name or path.startswith((f"{name}.", f"{name}[")))
    return max(named, key=len, default=_NESTING.split(path)[0])


def is_spelling(value: Any, accepted: Sequence[Any]) -> bool:
    return _plain(value) in map(_plain, accepted)


def _plain(value: Any) -> Any:
    """One form for spellings that differ in case, spacing or type: "True" and true, "2" and 2.0."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    text = " ".join(fold(str(value)).split())
    # With a leading zero, a plus or an exponent, it is a code: 02134 is not 2134.
    return Decimal(text) if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", text) else text
