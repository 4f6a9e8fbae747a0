"""Calibration on proposed calls, where the scorer and its thresholds decide."""

from functools import partial
from pathlib import Path

import pytest
from typer.testing import CliRunner

from askgate import Gate, Settings, Slot, calibrate, decide, evaluate
from askgate.cli import app
from askgate.metrics.labels import Label
from askgate.metrics.readings import Reading
from askgate.metrics.recording import RecordedCheck
from askgate.metrics.task_files import read_tasks
from askgate.metrics.tasks import Task
from askgate.modules.decision_input import DecisionInput
from askgate.modules.threshold_shift import STEPS
from askgate.optimize.calibration.objective import mistake
from askgate.optimize.calibration.options import Options
from askgate.optimize.calibration.reading import read_all
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.calibration.storage import opened
from askgate.optimize.calibration.study import Study
from askgate.optimize.calibration.tuning import tune
from askgate.optimize.splitting import split

quickly = partial(calibrate, trials=36)
PAIRS = Path(__file__).parents[2] / "data" / "seed-pairs.jsonl"
RUN, HOLD = {"ask": False}, {"ask": True, "unstated": ["amount"]}


@pytest.fixture
def calls(payment):
    """Makes payments of 60 after some words, each in a conversation of its own."""

    def make(words, label, count):
        said = (f"{words} {'!' * n}{'.' * label['ask']}" for n in range(count))
        return [payment(None, messages=[{"role": "user", "content": text}], label=label) for text in said]

    return make


def test_the_cost_ratio_moves_the_scorers_threshold(calls):
    tasks = calls("Send Mia 60 dollars", RUN, 24) + calls("Send Mia 60 dollars", HOLD, 8)
    cheap, dear = (quickly(Gate(), tasks, cost_ratio=ratio) for ratio in (0.2, 30))
    assert cheap.settings == Settings()
    assert "Try another cost ratio" in str(cheap)
    assert (dear.after.caught.value, dear.after.passed.value) == (1, 0)
    assert dear.settings.accept_irreversible > 0.5
    assert "They pass only" in str(dear)
    assert [(point.caught, point.passed) for point in cheap.curve] == [(1, 0), (0, 1)]


def test_a_scorer_that_does_harm_is_refitted_into_the_same_file(calls, tmp_path):
    deaf = Settings(scorer={"said": 0, "bias": -30})
    tasks = calls("Send Mia 60 dollars", RUN, 16) + calls("Send Mia 60 dollars. Sorry, make it 80", HOLD, 16)
    result = quickly(Gate(settings=deaf), tasks)
    result.save(tmp_path / "settings.json")
    assert result.refitted
    _, held_out = split([task for _, task in read_tasks(tasks)], 0.25, 0)
    scores = evaluate(Gate(settings=tmp_path / "settings.json"), [t.inputs | {"label": t.label} for t in held_out])
    assert (scores.caught, scores.passed) == (result.after.caught, result.after.passed)
    assert (result.before.passed.value, scores.caught.value, scores.passed.value) == (0, 1, 1)


def test_mistakes_that_a_proof_makes_are_said_to_be_out_of_reach(calls, task_file, tmp_path):
    tasks = calls("Send Mia some money", RUN, 12) + calls("Send Mia some money", HOLD, 12)
    command = ["calibrate", task_file(*tasks), "--out", str(tmp_path / "out.json"), "--trials", "12"]
    shown = " ".join(CliRunner().invoke(app, command).stdout.split())
    assert "No threshold puts 9 of those right" in shown
    assert "Use the result" not in shown


@pytest.mark.parametrize("threshold", [0.3, 0.5, 0.8, 0.97])
def test_tasks_read_once_foretell_real_checks_at_other_thresholds(threshold):
    lines = [task.inputs | {"label": task.label} for _, task in read_tasks(PAIRS)][:60]
    moved = Settings(accept_irreversible=threshold, accept_reversible=threshold, low=0.01, high=0.1)
    foretold = RescoredTasks(read_all(Gate(), lines, iter).readings, Settings(), Settings(), None).mistakes(moved)
    real = [mistake(each.label, each.outcome(moved)) for each in read_all(Gate(settings=moved), lines, iter).readings]
    assert sum(one != other for one, other in zip(foretold, real, strict=True)) <= (0 if threshold == 0.5 else 3)


def test_the_readers_threshold_is_tuned_where_readings_turn_on_it():
    believed, doubted = DecisionInput([], True), DecisionInput([Slot(path="s0", required=True)], True)
    records = [RecordedCheck(each, decide([])) for each in (believed, doubted)]
    read = [
        Reading(Task("id", "here", {}, label), label, {step: records[step >= turn] for step in STEPS})
        for label, turn in [(Label(ask=True), 0.7), (Label(ask=False), 0.85)]
    ]
    with opened(None) as storage:
        tuned = tune(RescoredTasks(read, Settings(), Settings(), None), Options(trials=60), Study(storage, "a", "b"))
    assert tuned == Settings(reader_threshold=tuned.reader_threshold)
    assert 0.7 <= tuned.reader_threshold < 0.85
