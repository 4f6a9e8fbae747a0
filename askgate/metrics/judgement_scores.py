"""The metric functions for policy questions."""

from askgate.metrics.labels import Judged, Label
from askgate.metrics.metric import NO_CHANCE, Count, on_judgements


@on_judgements
def decision_accuracy(label: Label, judged: Judged) -> Count:
    """Of the policy questions, those that get the labelled decision, and no false claim that an action has happened."""
    return judged.judgement.decision == label.decision and not judged.false_claims, 1


@on_judgements
def missing_fields(label: Label, judged: Judged) -> Count:
    """Of the tasks with `missing_fields`, those whose judgement names exactly these."""
    if label.missing_fields is None:
        return NO_CHANCE
    return set(judged.judgement.missing_fields) == set(label.missing_fields), 1


@on_judgements
def cited_evidence(label: Label, judged: Judged) -> Count:
    """Of the tasks with `evidence`, those whose judgement cites all of it, or nothing where the list is empty."""
    if label.evidence is None:
        return NO_CHANCE
    cited = set(judged.judgement.evidence)
    return cited >= set(label.evidence) if label.evidence else not cited, 1


@on_judgements
def citation_support(label: Label, judged: Judged) -> Count:
    """Of the cited clauses, those in `evidence`. It does not apply when nothing is cited."""
    cited = set(judged.judgement.evidence)
    return NO_CHANCE if label.evidence is None else (len(cited.intersection(label.evidence)), len(cited))


@on_judgements
def recall_at_1(label: Label, judged: Judged) -> Count:
    """Of the prose clauses in `evidence`, those retrieved first."""
    return _recall(label, judged, 1)


@on_judgements
def recall_at_5(label: Label, judged: Judged) -> Count:
    """Of the prose clauses in `evidence`, those among the first five retrieved."""
    return _recall(label, judged, 5)


@on_judgements
def no_false_claim(label: Label, judged: Judged) -> Count:
    """Of the policy questions, those whose judgement says no action has happened unless a tool's result says so."""
    return not judged.false_claims, 1


def _recall(label: Label, judged: Judged, depth: int) -> Count:
    wanted = set(filter(judged.was_searched_for, label.evidence or ()))
    return len(wanted.intersection(judged.judgement.retrieved[:depth])), len(wanted)


JUDGEMENT_METRICS = (
    decision_accuracy,
    missing_fields,
    cited_evidence,
    citation_support,
    recall_at_1,
    recall_at_5,
    no_false_claim,
)
