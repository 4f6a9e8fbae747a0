"""Fits the heads for proposed calls on labelled tasks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from askgate.evidence.argument import Argument
from askgate.modules.local.calls.action import is_in_question, weigh_action
from askgate.modules.local.calls.annotating import CallReview
from askgate.modules.local.calls.doubts import weigh
from askgate.modules.local.calls.meaning import read_meanings
from askgate.modules.local.heads import Features, Head, fit_near
from askgate.modules.local.models import Models
from askgate.modules.state import CheckState

STARTING = {
    "meant": Head(
        weights={
            "similarity": 3.0,
            "peak": 3.0,
            "entails": 0.5,
            "denies": -0.1,
            "choice.lead": 3.0,
            "choice.second_entails": -0.1,
            "text.second_entails": 0.2,
            "text.is_proper_name": -1.0,
            "flag.second_entails": 0.1,
        },
        bias=-1.75,
    ),
    "ruled_out": Head(weights={"entails": -0.5, "unwanted": 2.0}, bias=-1.0),
    "swapped": Head(weights={"lead": 0.25}, bias=-1.0),
    "unasked": Head(weights={"entails": -0.5, "denies": 0.2, "similarity": -1.0, "only_asks": 4.0}, bias=-1.5),
}
# Each threshold is set so that a head says yes to this share of the examples where it should say no.
FALSE_YES = {"meant": 0.03, "ruled_out": 0.02, "swapped": 0.06, "unasked": 0.015}
_FEWEST_OF_A_CLASS = 5

Rows = Sequence[tuple[Features, bool]]


def fit_heads(examples: Sequence[tuple[CheckState, Mapping[str, Any]]], models: Models) -> dict[str, Head]:
    return {name: head for name, rows in collect(examples, models).items() if (head := fit_head(name, rows))}


def fit_head(name: str, rows: Rows) -> Head | None:
    """None where there are too few examples of either answer."""
    features, labels = [row for row, _ in rows], [label for _, label in rows]
    if min(labels.count(True), labels.count(False)) < _FEWEST_OF_A_CLASS:
        return None
    head = fit_near(STARTING[name], features, labels)
    yeses, noes = ([head.chance(row) for row, label in rows if label == answer] for answer in (True, False))
    if np.mean(yeses) <= np.mean(noes):  # the models mislead on these tasks, and no sign may turn
        return head.model_copy(update={"threshold": 1.0})
    threshold = max(0.5, round(float(np.quantile(noes, 1 - FALSE_YES[name])), 4))
    return head.model_copy(update={"threshold": threshold})


def collect(
    examples: Sequence[tuple[CheckState, Mapping[str, Any]]], models: Models
) -> dict[str, list[tuple[Features, bool]]]:
    """For each head, the features of its examples and whether it should say yes to each."""
    rows: defaultdict[str, list[tuple[Features, bool]]] = defaultdict(list)
    for state, label in examples:
        review, wrong = CallReview(state), set(label.get("unstated") or ())
        if label.get("ask") and label.get("unstated") is None:
            continue  # held back, but the label does not say for what
        arguments = [argument for argument in review.open_arguments() if _is_labelled(argument, wrong)]
        for argument, reading in zip(arguments, read_meanings(review.analysis, arguments, models), strict=False):
            rows["meant"].append((reading.features, argument.field.keys[0] not in wrong))
        # Mistakes that code caught too are kept: they are most of the examples, and look alike to a model.
        found = [
            suspicion
            for suspicion in review.suspicions(settled_only=False)
            if all(_is_labelled(argument, wrong) for argument in suspicion.arguments)
            if len({argument.field.keys[0] in wrong for argument in suspicion.arguments}) == 1
        ]
        for suspicion, features in zip(found, weigh(found, models), strict=True):
            rows[suspicion.sort].append((features, suspicion.arguments[0].field.keys[0] in wrong))
        if not wrong and is_in_question(review.analysis):
            rows["unasked"].append((weigh_action(review.analysis, models), bool(label.get("ask"))))
    return rows


def _is_labelled(argument: Argument, wrong: set[str]) -> bool:
    """A label names only top-level arguments, so it cannot say which leaf of a wrong one is at fault."""
    return len(argument.field.keys) == 1 or argument.field.keys[0] not in wrong
