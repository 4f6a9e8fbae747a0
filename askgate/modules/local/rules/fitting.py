"""Fits the heads that decide once the user has answered the agent's questions about a rule."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, get_args

import numpy as np

from askgate.gate.verdict import Decision
from askgate.modules.local.heads import Head
from askgate.modules.local.models import Models
from askgate.modules.local.rules.features import features
from askgate.modules.local.rules.judging import has_answered_about
from askgate.modules.local.rules.reading import ClauseReading, most_to_the_point
from askgate.modules.local.rules.standing import weigh
from askgate.modules.local.rules.structure import read_provisions
from askgate.modules.state import CheckState
from askgate.policy.retrieval import read_inquiry

_PENALTY = 10.0
_TASKS_PER_CLAUSE = 10  # a clause with more weighs as this many
_FEWEST = 3  # tasks of each decision


def fit_heads(examples: Sequence[tuple[CheckState, Mapping[str, Any]]], models: Models) -> dict[str, Head]:
    """A label has the decision as `kind` and the clauses that it needs as `clauses`. The heads fit all or none."""
    rows, decisions, clauses = [], [], []
    for state, label in examples:
        inquiry, clause = read_inquiry(state.conversation), label["clauses"][0]
        provisions = read_provisions(clause.text)
        if provisions and has_answered_about(clause.text, inquiry):
            provision = most_to_the_point(provisions, inquiry)
            standings = weigh(provision, inquiry, state.conversation.today, models)
            rows.append(features(ClauseReading(clause.id, provision, standings), inquiry))
            decisions.append(label["kind"])
            clauses.append(clause.id)
    if any(decisions.count(decision) < _FEWEST for decision in get_args(Decision)):
        return {}
    tasks = Counter(clauses)
    return _fit(rows, decisions, [min(1.0, _TASKS_PER_CLAUSE / tasks[clause]) for clause in clauses])


def _fit(rows: Sequence[Mapping[str, float]], decisions: Sequence[str], weights: Sequence[float]) -> dict[str, Head]:
    """One multinomial regression, kept as a head for each decision: the highest wins."""
    from sklearn.linear_model import LogisticRegression

    names = sorted(rows[0])
    table = np.array([[row[name] for name in names] for row in rows])
    mean, spread = table.mean(0), np.where(table.std(0) > 0, table.std(0), 1)
    model = LogisticRegression(C=1 / _PENALTY, max_iter=2000).fit((table - mean) / spread, decisions, weights)
    return {
        str(decision): Head(
            weights={name: float(f"{weight:.5g}") for name, weight in zip(names, scaled, strict=True)},
            bias=round(float(bias - scaled @ mean), 5),
        )
        for decision, scaled, bias in zip(model.classes_, model.coef_ / spread, model.intercept_, strict=True)
    }
