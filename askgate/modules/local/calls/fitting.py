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
from askgate.modules.local.heads import Features, Head, fit_logistic
from askgate.modules.local.models import Models
from askgate.modules.state import CheckState

# Each threshold is set so that a head says yes to this share of the examples where it should say no.
FALSE_YES = {"meant": 0.09, "ruled_out": 0.02, "swapped": 0.06, "unasked": 0.015}
_FEWEST_OF_A_CLASS = 5
_PENALTY = 5.0


def fit_heads(examples: Sequence[tuple[CheckState, Mapping[str, Any]]], models: Models) -> dict[str, Head]:
    heads = {}
    for name, rows in collect(examples, models).items():
        features, labels = [row for row, _ in rows], [label for _, label in rows]
        if min(labels.count(True), labels.count(False)) >= _FEWEST_OF_A_CLASS:
            head = fit_logistic(features, labels, penalty=_PENALTY)[True]
            noes = [head.chance(row) for row, label in rows if not label]
            threshold = max(0.5, round(float(np.quantile(noes, 1 - FALSE_YES[name])), 4))
            heads[name] = head.model_copy(update={"threshold": threshold})
    return heads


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
