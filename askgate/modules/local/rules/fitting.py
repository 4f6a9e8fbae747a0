"""Fits the heads that decide once the user has answered the agent's questions about a rule."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from askgate.gate.verdict import Decision
from askgate.modules.local.heads import Head, fit_logistic
from askgate.modules.local.models import Models
from askgate.modules.local.rules.conditions import ClauseReading, most_to_the_point, weigh
from askgate.modules.local.rules.features import features
from askgate.modules.local.rules.judging import has_answered_about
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
            statuses = weigh(provision, inquiry, state.conversation.today, models)
            rows.append(features(ClauseReading(clause.id, provision, statuses), inquiry))
            decisions.append(label["kind"])
            clauses.append(clause.id)
    if any(decisions.count(decision) < _FEWEST for decision in get_args(Decision)):
        return {}
    tasks = Counter(clauses)
    weights = [min(1.0, _TASKS_PER_CLAUSE / tasks[clause]) for clause in clauses]
    return fit_logistic(rows, decisions, penalty=_PENALTY, balanced=False, weights=weights)
