"""Scoring a gate on labelled tasks. The metric functions also suit DSPy's evaluator and optimisers."""

from askgate.metrics.evaluation import Evaluation, evaluate
from askgate.metrics.judgement_scores import (
    citation_support,
    cited_evidence,
    decision_accuracy,
    missing_fields,
    no_false_claim,
    recall_at_1,
    recall_at_5,
)
from askgate.metrics.scores import caught, correct, details_covered, exact_action, passed, precision, stated_values

__all__ = [
    "Evaluation",
    "caught",
    "citation_support",
    "cited_evidence",
    "correct",
    "decision_accuracy",
    "details_covered",
    "evaluate",
    "exact_action",
    "missing_fields",
    "no_false_claim",
    "passed",
    "precision",
    "recall_at_1",
    "recall_at_5",
    "stated_values",
]
