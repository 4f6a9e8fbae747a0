"""Scoring a gate on labelled tasks. The metric functions also suit DSPy's evaluator and optimisers."""

from askgate.metrics.evaluation import evaluate
from askgate.metrics.report import Evaluation
from askgate.metrics.scores import caught, correct, details_covered, exact_action, passed, precision, stated_values

__all__ = [
    "Evaluation",
    "caught",
    "correct",
    "details_covered",
    "evaluate",
    "exact_action",
    "passed",
    "precision",
    "stated_values",
]
