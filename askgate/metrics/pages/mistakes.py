"""Failures, sorted by the harm that they do and put into words."""

from collections.abc import Iterator, Sequence
from enum import Enum

from askgate.gate import ACTION_PATH, Slot, Verdict
from askgate.metrics.labels import CLEARED, ESSENTIAL
from askgate.metrics.report import Failure
from askgate.metrics.text import as_json

_SLOTS = 6


class Mistake(Enum):
    """The worst first."""

    IRREVERSIBLE = "Wrong irreversible actions"
    LET_THROUGH = "Other missed holds"
    DECISION = "Wrong policy decisions"
    WRONG_REASON = "Held back, but not for every unstated argument"
    NEEDLESS = "Needless questions"
    OTHER = "Lesser misses"


def mistake_in(failure: Failure) -> Mistake:
    missed = failure.missed
    if failure.judgement:
        return Mistake.DECISION if "decision_accuracy" in missed else Mistake.OTHER
    is_irreversible = failure.excerpt is not None and failure.excerpt.irreversible
    if failure.answers[0] not in CLEARED:
        if not failure.label.must_hold:
            return Mistake.NEEDLESS
        return Mistake.WRONG_REASON if "caught" in missed else Mistake.OTHER
    if is_irreversible and (failure.label.must_hold or "stated_values" in missed):
        return Mistake.IRREVERSIBLE
    return Mistake.LET_THROUGH if failure.label.must_hold else Mistake.OTHER


def by_gravity(failures: Sequence[Failure]) -> dict[Mistake, list[Failure]]:
    """Within a group, the surest mistake comes first, since it is the furthest from any threshold."""
    groups: dict[Mistake, list[Failure]] = {mistake: [] for mistake in Mistake}
    for failure in sorted(failures, key=_sureness, reverse=True):
        groups[mistake_in(failure)].append(failure)
    return {mistake: group for mistake, group in groups.items() if group}


def label_lines(failure: Failure) -> Iterator[str]:
    label = failure.label
    wanted = label.decision or label.action or ("hold back" if label.must_hold else "pass")
    yield f"{wanted}, for {', '.join(label.unstated)}" if label.unstated else wanted
    if label.evidence:
        yield f"by {', '.join(label.evidence)}"
    if label.missing_fields:
        yield f"missing {', '.join(label.missing_fields)}"
    if "stated_values" in failure.missed:
        yield f"with the values {as_json(label.values)}"
    if "details_covered" in failure.missed:
        yield "about: " + "; ".join(each.description for each in label.details or () if each.importance == ESSENTIAL)


def outcome_lines(failure: Failure) -> Iterator[str]:
    answer, verdict = failure.answers[0], failure.verdict
    yield f"{answer}, for {', '.join(verdict.unresolved)}" if verdict and verdict.unresolved else answer
    if verdict:
        if "stated_values" in failure.missed:
            yield f"with the values {as_json(verdict.arguments)}"
        yield from (question.text for question in verdict.questions)
    if judgement := failure.judgement:
        if judgement.evidence:
            yield f"by {', '.join(judgement.evidence)}"
        if judgement.missing_fields:
            yield f"missing {', '.join(judgement.missing_fields)}"
        if failure.false_claims:
            yield f"falsely claimed: {' '.join(failure.false_claims)}"
    if "agreement" in failure.missed:
        yield f"in each run: {', '.join(failure.answers)}"


def reasons(failure: Failure) -> Iterator[str]:
    verdict = failure.verdict
    if judgement := failure.judgement or (verdict and verdict.judgement):
        yield judgement.reason
        if judgement.retrieved:
            yield f"retrieved: {', '.join(judgement.retrieved)}"
    if verdict:
        yield from _verdict_reasons(verdict, failure.label.unstated or ())


def _verdict_reasons(verdict: Verdict, unstated: Sequence[str]) -> Iterator[str]:
    red_line = " The red line fired, which no setting moves." if verdict.red_line else ""
    is_sure = all(slot.settled for slot in verdict.slots)
    yield "No slot was in doubt." if is_sure else f"Uncertainty {verdict.uncertainty:.2f}.{red_line}"
    if verdict.action in ("refuse", "handoff"):
        yield verdict.card.plan
    # What the label wanted asked explains a miss, and what is in doubt explains a question.
    slots = [slot for slot in verdict.slots if slot.path != ACTION_PATH or not slot.settled]
    slots.sort(key=lambda slot: (not slot.path.startswith(tuple(unstated)), slot.settled))
    yield from map(_slot_reason, slots[:_SLOTS])
    if rest := slots[_SLOTS:]:
        yield f"and {len(rest):,} more slots"
    if verdict.warnings:
        yield " ".join(verdict.warnings)


def _slot_reason(slot: Slot) -> str:
    name = slot.path if slot.value is None else f"{slot.path} = {as_json(slot.value)}"
    if slot.settled:
        state = ["unset" if slot.value is None else "settled"]
    else:
        state = [slot.doubt or "unclear", slot.kind, f"severity {slot.severity:.2f}", f"clarity {slot.clarity:.2f}"]
        if slot.default_stands_in:
            state.append(f"default {as_json(slot.default)} with trust {slot.trust:.2f}")
    if slot.rule:
        state.append(f"rule {slot.rule}")
    if slot.suggested is not None:
        state.append(f"the evidence says {as_json(slot.suggested)}")
    if slot.source:
        state.append(f"source {slot.source}" + (f" “{slot.quote}”" if slot.quote else ""))
    return f"{name}: {', '.join(state)}"


def _sureness(failure: Failure) -> float:
    if failure.verdict is None:
        return 0.0
    return 1 - failure.verdict.uncertainty if failure.verdict.cleared else failure.verdict.uncertainty
