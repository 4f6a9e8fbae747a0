import json
import random
from functools import partial
from math import comb

import pytest
from typer.testing import CliRunner

from askgate import Gate, Settings, calibrate
from askgate.cli import app
from askgate.optimize.calibration.bounding import labels_needed, upper_bound

quickly = partial(calibrate, trials=24, holdout=0.5)


def overlapping(count):
    """Wrong calls have an uncertainty of 0.3 to 0.8, evenly spread, and good ones of 0 to 0.5."""
    chance = random.Random(0)
    return [
        {
            "slots": [{"path": "city", "value": "x", "clarity": 1 - 0.3 * ask - 0.5 * chance.random()}],
            "irreversible": False,
            "label": {"ask": ask},
        }
        for ask in (True, False) * count
    ]


@pytest.mark.parametrize(("missed", "total"), [(0, 1), (0, 59), (1, 93), (7, 40), (30, 400), (39, 40)])
def test_at_the_bound_so_few_misses_have_a_chance_of_one_in_twenty(missed, total):
    share = upper_bound(missed, total)
    chance = sum(comb(total, n) * share**n * (1 - share) ** (total - n) for n in range(missed + 1))
    assert chance == pytest.approx(0.05, abs=1e-4)


def test_one_in_twenty_takes_59_calls_without_a_miss():
    assert [labels_needed(0, total, 0.05) for total in (0, 20, 58)] == [59, 39, 1]
    assert labels_needed(1, 20, 0.05) is None


def test_a_looser_limit_is_quieter_and_each_is_truly_met():
    results = {limit: quickly(Gate(), overlapping(200), max_wrong=limit) for limit in (0.1, 0.3)}
    for limit, result in results.items():
        assert result.bound.met
        assert result.bound.at_most <= limit
        assert (result.settings.high - 0.3) / 0.5 <= limit
    assert results[0.3].after.passed.value > results[0.1].after.passed.value > 0.4


def test_with_too_few_labels_it_says_how_many_more(task_file, tmp_path):
    out = tmp_path / "settings.json"
    command = ["calibrate", task_file(*overlapping(40)), "--out", str(out), "--max-wrong", "0.05", "--trials", "12"]
    result = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert (result["bound"]["met"], result["bound"]["labels_needed"]) == (False, 49)
    assert "Label about 196 more" in " ".join(result["conclusion"])
    assert Settings.load(out) == Settings()


def test_a_limit_out_of_reach_asks_for_no_labels():
    settled = [{"slots": [{"path": f"s{n}", "value": n}], "label": {"ask": True}} for n in range(30)]
    result = quickly(Gate(), overlapping(30) + settled, max_wrong=0.05)
    assert (result.beaten, result.bound.labels_needed) == (False, None)
    assert "would not help" in str(result)
