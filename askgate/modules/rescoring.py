"""A reader that gives features in place of a verdict: the scorer weighs them with code's own, and decides."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar

from askgate.evidence.finding import ActionFinding, Finding
from askgate.evidence.scorer import Thresholds, shipped_scorer
from askgate.modules.state import CheckState
from askgate.signatures import Annotation

Judged = TypeVar("Judged", Finding, ActionFinding)


class Score(NamedTuple):
    features: Mapping[str, float]
    confidence: float
    rule: str
    is_settled: bool


class ScoredAnnotation(Annotation):
    """Its `support` follows from its score. Code checks its quote as it does any other."""

    score: Score


def score_of(state: CheckState, features: Mapping[str, float]) -> Score:
    assert state.tool is not None
    scorer, irreversible, reversible = state.conversation.thresholds or Thresholds(shipped_scorer())
    confidence = scorer.confidence(features)
    is_settled = confidence >= (irreversible if state.tool.irreversible else reversible)
    return Score(features, confidence, scorer.strongest(features, against=not is_settled), is_settled)


def with_score(judged: Judged, note: Annotation) -> Judged:
    """What code made of a note, with the confidence and rule behind it, unless code has overruled it."""
    if not isinstance(note, ScoredAnnotation) or note.score.is_settled != (judged.doubt is None):
        return judged
    return replace(judged, features=note.score.features, confidence=note.score.confidence, rule=note.score.rule)
