"""The matcher's accuracy on the project's own labelled tasks."""

from pathlib import Path

import pytest

from askgate import Gate
from askgate.metrics import evaluate

DATA = Path(__file__).parents[2] / "data"


@pytest.mark.parametrize("name", ["seed-pairs.jsonl", "reports.jsonl"])
def test_every_seed_and_every_reported_task_is_right(name):
    scores = evaluate(Gate(reader="none"), DATA / name)
    assert (scores.failures, scores.errors) == ([], [])


def test_nearly_all_pairs_are_caught_and_passed():
    scores = evaluate(Gate(reader="none"), DATA / "pairs.jsonl")
    assert scores.errors == []
    assert scores.caught.value >= 0.96
    assert scores.passed.value >= 0.96
