"""Floors for code alone on the project's labelled tasks. A demand for 100% would invite a phrase for each task."""

from pathlib import Path

import pytest

from askgate import Gate
from askgate.metrics import evaluate

DATA = Path(__file__).parents[2] / "data"

# Percent caught and passed, each about three points under what was measured. Raise them as the gate improves.
FLOORS = {
    "pairs.jsonl": (94, 95),
    "pairs-hard.jsonl": (63, 90),
    "pairs-heldout.jsonl": (86, 89),
    "paraphrases.jsonl": (80, 25),  # meant for a reader
    "reports.jsonl": (97, 97),  # so few that one miss fails
    "seed-pairs.jsonl": (93, 93),
    "tuning-heldout.jsonl": (94, 95),
    "tuning-train.jsonl": (90, 94),
    "value-pairs.jsonl": (97, 96),
    "value-pairs-heldout.jsonl": (87, 76),
    "work-pairs.jsonl": (75, 69),
    "work-pairs-heldout.jsonl": (62, 64),
}


def totals(name):
    """Only numbers, so that a failing test shows no held-out task."""
    scores = evaluate(Gate(reader="none"), DATA / name)
    return len(scores.errors), 100 * scores.caught.value, 100 * scores.passed.value


@pytest.mark.parametrize("name", FLOORS)
def test_scores_stay_above_their_floors(name):
    errors, caught, passed = totals(name)
    least_caught, least_passed = FLOORS[name]
    assert errors == 0
    assert caught >= least_caught
    assert passed >= least_passed


def test_every_file_has_floors():
    assert {path.name for path in DATA.glob("*.jsonl")} == set(FLOORS)
