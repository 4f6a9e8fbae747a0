"""A task that lost a point, with its label beside what askgate gave."""

from collections.abc import Iterator

from askgate.cli.judgements import decision_rows, explanation_rows
from askgate.cli.rows import Row
from askgate.cli.terminal import plain
from askgate.cli.verdicts import action_row, doubt_rows
from askgate.gate import Verdict
from askgate.metrics.labels import ESSENTIAL
from askgate.metrics.report import Failure, metric_title
from askgate.metrics.text import as_json
from askgate.policy import Judgement


def failure_rows(failure: Failure) -> Iterator[Row]:
    yield "missed", plain(", ".join(map(metric_title, failure.missed)))
    if failure.verdict:
        yield from _call_rows(failure, failure.verdict)
    if failure.judgement:
        yield from _policy_rows(failure, failure.judgement)
    if "agreement" in failure.missed:
        yield "runs", plain(", ".join(failure.answers))


def _call_rows(failure: Failure, verdict: Verdict) -> Iterator[Row]:
    label = failure.label
    wanted = label.action or ("hold back" if label.must_hold else "pass")
    yield "label", plain(f"{wanted}, for {', '.join(label.unstated)}" if label.unstated else wanted)
    if "stated_values" in failure.missed:
        yield "label", plain(as_json(label.values))
    if "details_covered" in failure.missed:
        wanted_details = [detail.description for detail in label.details or () if detail.importance == ESSENTIAL]
        yield "label", plain("; ".join(wanted_details))
    if verdict.arguments:
        yield "arguments", plain(as_json(verdict.arguments))
    yield action_row(verdict)
    yield from doubt_rows(verdict)


def _policy_rows(failure: Failure, judgement: Judgement) -> Iterator[Row]:
    label = failure.label
    cited = f", by {', '.join(label.evidence)}" if label.evidence else ""
    missing = f", missing {', '.join(label.missing_fields)}" if label.missing_fields else ""
    yield "label", plain(f"{label.decision}{cited}{missing}")
    yield from decision_rows(judgement)
    if judgement.retrieved:
        yield "retrieved", plain(", ".join(judgement.retrieved))
    yield from explanation_rows(judgement)
    for claim in failure.false_claims:
        yield "claimed", plain(claim, "red")
