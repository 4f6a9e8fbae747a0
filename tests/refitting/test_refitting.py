import json
import random

import numpy as np
import pytest
from typer.testing import CliRunner

from askgate import Gate, InputError, Settings, evaluate
from askgate.cli import app
from askgate.evidence.scorer import BIAS, FEATURES, SHIPPED, scorer_with, shipped_scorer
from askgate.metrics.labels import read_label
from askgate.metrics.tasks import read_task
from askgate.modules.pipeline import Stages
from askgate.optimize.refitting.examples import CallExample, call_example
from askgate.optimize.refitting.regression import SourceMatrix, fit_weights, solve

STARTING = {name: feature.weight for name, feature in FEATURES.items()}
FOR = max(STARTING, key=STARTING.get)
AGAINST = min(STARTING, key=STARTING.get)
PROPERTIES = {"to": {"type": "string"}, "amount": {"type": "number"}}
PAY = {"name": "send_money", "inputSchema": {"type": "object", "properties": PROPERTIES, "required": ["to", "amount"]}}
CHANGED = ["Send Mia 80 dollars", "Sorry, make it 60"]


def payment(amount, *unstated, messages=CHANGED):
    label = {"ask": bool(unstated), "unstated": unstated}
    return {"messages": messages, "tool": PAY, "arguments": {"to": "Mia", "amount": amount}, "label": label}


def example(task):
    return call_example(Stages(None, Settings(scorer=STARTING)), read_task(task, "task"), read_label(task["label"]))


def confidences(task):
    return [scorer_with(STARTING).confidence(dict(slot)) for slot in example(task).slots]


def call(must_hold, *slots):
    return CallExample(must_hold, frozenset(frozenset(slot.items()) for slot in slots))


def askgate(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"COLUMNS": "100"}, catch_exceptions=False)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {
        "a-1.jsonl": [payment(60), payment(80, "amount")],
        "a-2.jsonl": [payment(60)],
        "b.jsonl": [payment(60), payment(80, "amount"), payment(75, "amount")],
    }
    for name, tasks in contents.items():
        (tmp_path / name).write_text("\n".join(map(json.dumps, tasks)))
    return list(contents)


def test_a_gate_scores_with_the_weights_in_its_settings():
    inputs = CHANGED, PAY, {"to": "Mia", "amount": 60}
    doubting = Gate(settings={"scorer": {BIAS: -30}})
    assert Gate().check(*inputs).cleared
    assert not doubting.check(*inputs).cleared
    assert evaluate(doubting, [payment(60)]).passed.value == 0


def test_a_feature_that_the_settings_leave_out_keeps_its_shipped_weight():
    assert scorer_with({FOR: 0}).weights == shipped_scorer().weights | {FOR: 0}


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"luck": 1}, "no feature 'luck'"),
        ({FOR: -1}, "Give 0 or more"),
        ({AGAINST: 1}, "Give 0 or less"),
        ({FOR: float("nan")}, "finite"),
        ({FOR: "high"}, "valid number"),
    ],
)
def test_a_weight_that_cannot_be_is_an_error(weights, message):
    with pytest.raises(InputError, match=message):
        Gate(settings={"scorer": weights})


@pytest.mark.parametrize("notes", [{"scores": [1]}, {"scorer": "f1"}, {"version": 1, "scorer": "f1"}])
def test_an_older_files_notes_are_not_taken_for_weights(notes, tmp_path):
    (tmp_path / "settings.json").write_text(json.dumps(notes))
    assert Settings.load(tmp_path / "settings.json") == Settings()


def test_the_shipped_weights_are_a_valid_settings_file():
    assert scorer_with(Settings.load(SHIPPED).scorer).weights == shipped_scorer().weights


def test_a_good_call_teaches_its_slots_and_a_bad_one_only_the_wrong_argument():
    assert min(confidences(payment(60))) > 0.5
    (replaced,) = confidences(payment(80, "amount"))
    assert replaced < 0.5


@pytest.mark.parametrize(
    "task",
    [
        payment("sixty", "amount"),
        payment("sixty"),
        payment(60, messages=[*CHANGED, "Stop"]),
        payment(80, "amount", "absent"),
    ],
    ids=["held by a proof", "lost to a proof", "refused", "cannot be caught"],
)
def test_a_call_that_no_weight_changes_teaches_nothing(task):
    assert not example(task).slots


def test_good_and_bad_calls_weigh_the_same_however_many_there_are():
    source = SourceMatrix([call(False, {FOR: 1})] * 9000 + [call(True, {FOR: 1})] * 1000)
    assert scorer_with(fit_weights([source]).weights).confidence({FOR: 1}) == pytest.approx(0.5, abs=0.01)


def test_sources_that_contradict_each_other_leave_the_weights_where_they_started():
    lenient, strict = (SourceMatrix([call(must_hold, {FOR: 1})] * 200) for must_hold in (False, True))
    assert fit_weights([lenient, strict]).weights == pytest.approx(STARTING, abs=0.05)


def test_what_holds_in_every_source_is_learnt():
    sources = [SourceMatrix([call(True, {FOR: 1})] * 200 + [call(False, {FOR: 3})] * 200) for _ in range(3)]
    scorer = scorer_with(fit_weights(sources).weights)
    assert scorer.confidence({FOR: 1}) < 0.5 < scorer.confidence({FOR: 3})


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_keeps_each_sign_and_no_allowed_move_improves_it(seed):
    rng, start = random.Random(seed), np.array(list(STARTING.values()))
    calls = [call(bool(n % 2), {name: rng.random() for name in rng.sample(list(STARTING), 3)}) for n in range(2000)]
    source = SourceMatrix(calls)
    weights = solve([source], 1.0)
    gradient = weights - start - (1 / (1 + np.exp(source.rows @ weights))) @ source.rows
    assert (weights * start >= 0).all()
    assert (weights == 0).any()
    assert np.abs(gradient[weights != 0]).max() < 1e-3
    assert (gradient * start)[weights == 0].min() > -1e-3


def test_the_command_writes_settings_whose_verdicts_it_reported(files):
    Settings(high=0.6).save("mine.json")
    result = askgate("refit", *files, "--source", "a=a-*", "--settings", "mine.json", "--out", "new.json", "--json")
    report, written = json.loads(result.stdout), Settings.load("new.json")
    assert (written.high, written.scorer.keys()) == (0.6, FEATURES.keys())
    assert [scores["source"] for scores in report["files"].values()] == ["a", "a", "b.jsonl"]
    caught = evaluate(Gate(settings=written), "b.jsonl").caught.model_dump()
    assert report["files"]["b.jsonl"]["fitted"]["caught"] == report["files"]["b.jsonl"]["left_out"]["caught"] == caught


def test_a_single_source_has_no_left_out_scores(files):
    (row,) = [line for line in askgate("refit", files[0], "--out", "new.json").stdout.splitlines() if files[0] in line]
    assert row.split() == [files[0], *["100.0", "/", "100.0"] * 2, "-"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a-2.jsonl"], "too little to fit"),
        (["-"], "standard input"),
        (["absent.jsonl"], "absent.jsonl"),
        (["b.jsonl", "--source", "a"], "NAME=GLOB"),
        (["b.jsonl", "--source", "a=a-*"], "fits none"),
        (["b.jsonl", "--out", "absent/new.json"], "cannot write"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(arguments, message, files, tmp_path):
    result = askgate("refit", "--out", "new.json", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not (tmp_path / "new.json").exists()
