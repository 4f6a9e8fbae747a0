import json
from functools import partial

import pytest
from slot_tasks import HIDDEN, KINDS, slot_tasks
from typer.testing import CliRunner

from askgate import Gate, InputError, Settings, Slot, calibrate, decide, evaluate
from askgate.cli import app
from askgate.metrics.task_files import read_tasks
from askgate.optimize.splitting import split
from askgate.testing import ScriptedModel

quickly = partial(calibrate, trials=180)
ACCEPTS = ["accept_irreversible", "accept_reversible"]


def test_hidden_settings_are_recovered():
    result = calibrate(Gate(), slot_tasks(800))
    assert result.beaten
    assert result.settings.weights == pytest.approx(HIDDEN.weights, abs=0.15)
    assert sum(result.settings.weights.values()) == pytest.approx(1)
    unseen = slot_tasks(500, seed=1)
    assert (
        sum(decide(task["slots"], False, result.settings).action == task["label"]["action"] for task in unseen) >= 490
    )


def test_the_scores_are_those_of_the_held_out_tasks_alone():
    tasks = slot_tasks(200, noise=0.1)
    result = quickly(Gate(), tasks, trials=24)
    _, held_out = split([task for _, task in read_tasks(tasks)], 0.25, 0)
    for side in result.before, result.after:
        scores = evaluate(Gate(settings=side.settings), [task.inputs | {"label": task.label} for task in held_out])
        assert (side.caught, side.passed, side.exact_action) == (scores.caught, scores.passed, scores.exact_action)


def test_settings_that_fit_already_are_kept():
    result = quickly(Gate(), slot_tasks(200, Settings()))
    assert (result.beaten, result.settings) == (False, Settings())
    assert "are kept" in str(result)
    assert "Add tasks that the gate gets wrong" in str(result)


def test_settings_that_win_only_on_the_training_tasks_are_not_taken():
    tasks = [task | {"group": "train"} for task in slot_tasks(150)]
    tasks += [task | {"group": "held out"} for task in slot_tasks(50, Settings(), seed=1)]
    result = quickly(Gate(), tasks)
    assert result.after.settings != Settings()
    assert "did not carry over" in str(result)
    assert (result.beaten, result.settings) == (False, Settings())


def test_with_intent_alone_the_weights_stay_exactly_as_written():
    start = Settings(weights={"intent": 7, "epistemic": 2, "aleatoric": 2})
    result = quickly(Gate(settings=start), slot_tasks(200, kinds=["intent"]))
    assert result.beaten
    assert result.settings.weights == start.weights
    assert result.unidentified == [*(f"weights.{kind}" for kind in KINDS), "reader_threshold", *ACCEPTS]


def test_a_class_that_never_occurs_keeps_its_weight():
    result = quickly(Gate(), slot_tasks(400, kinds=["intent", "aleatoric"]))
    assert result.settings.weights["epistemic"] == 0.3
    assert result.settings.weights["aleatoric"] > result.settings.weights["intent"]
    assert result.unidentified == ["weights.epistemic", "reader_threshold", *ACCEPTS]


def test_ask_alone_places_high_but_not_low():
    result = quickly(Gate(), slot_tasks(300, kinds=["intent"], ask_alone=True))
    assert (result.settings.low, result.settings.high) == (0.2, pytest.approx(0.4, abs=0.02))
    assert "low" in result.unidentified
    assert result.after.exact_action is None


def test_low_gives_way_to_a_high_below_it():
    result = quickly(Gate(), slot_tasks(300, Settings(low=0.05, high=0.15), kinds=["intent"], ask_alone=True))
    assert result.settings.low < result.settings.high == pytest.approx(0.15, abs=0.02)
    assert "made room" in str(result)


def test_a_dearer_wrong_action_catches_more():
    tasks = slot_tasks(300, ask_alone=True, noise=0.2)
    cheap, dear = (quickly(Gate(), tasks, cost_ratio=ratio, trials=36).after for ratio in (0.5, 20))
    assert dear.caught.value > cheap.caught.value
    assert dear.passed.value < cheap.passed.value


def test_a_lower_required_level_asks_less():
    tasks = slot_tasks(400, ask_alone=True, noise=0.1)
    lax, strict = (quickly(Gate(), tasks, min_caught=level, trials=36).after for level in (0.6, 0.9))
    assert lax.passed.value > strict.passed.value
    assert strict.caught.high > 0.9


def test_a_level_out_of_reach_is_said_to_be():
    settled = [{"slots": [{"path": f"s{n}", "value": n}], "label": {"ask": True}} for n in range(40)]
    result = quickly(Gate(), slot_tasks(80) + settled, min_caught=0.99, trials=12)
    assert "cannot be reached" in str(result)
    assert "is not met" in str(result)


def test_the_same_seed_gives_the_same_file_with_any_workers_or_storage(tmp_path):
    tasks = slot_tasks(120, noise=0.1)
    quickly(Gate(), tasks, seed=3, trials=110).save(tmp_path / "one.json")
    result = quickly(Gate(), tasks, seed=3, trials=110, workers=3, storage=f"sqlite:///{tmp_path}/study.db")
    result.save(tmp_path / "two.json")
    assert (tmp_path / "one.json").read_bytes() == (tmp_path / "two.json").read_bytes()
    assert Settings.load(tmp_path / "two.json") == result.settings


def test_a_reader_that_fails_is_reported(payment):
    guess = payment(arguments={"to": "my sister", "amount": 60})
    result = quickly(Gate(ScriptedModel()), [*slot_tasks(40), guess], trials=1)
    assert [count for warning, count in result.warnings.items() if "reader" in warning] == [1]


@pytest.mark.parametrize(
    ("tasks", "options", "message"),
    [
        (slot_tasks(5), {}, "Too few tasks"),
        ([task | {"label": {"ask": True}} for task in slot_tasks(20)], {}, "always asking"),
        ([task | {"label": {"ask": False}} for task in slot_tasks(20)], {}, "never asking"),
        ([], {"cost_ratio": float("nan")}, "cost_ratio is nan"),
        ([], {"min_caught": 95}, "such as 0.95"),
        ([], {"max_wrong": 5}, "such as 0.05"),
        ([], {"max_wrong": 0.1, "min_caught": 0.9}, "one of them"),
        ([], {"holdout": 0}, "holdout is 0"),
        ([], {"trials": 1.5}, "whole number"),
        ([], {"study": "mine"}, "needs a storage"),
    ],
)
def test_what_cannot_be_calibrated_says_why(tasks, options, message):
    with pytest.raises(InputError, match=message):
        calibrate(Gate(), tasks, **options)


def test_the_command_goes_on_past_a_bad_task(task_file, tmp_path):
    tasks = [task | {"id": f"<b>{n}"} for n, task in enumerate(slot_tasks(80, noise=0.2))]
    out, report = tmp_path / "settings.json", tmp_path / "report.html"
    command = ["calibrate", task_file(*tasks, "{broken"), "--out", str(out), "--trials", "3", "--report", str(report)]
    shown, as_json = CliRunner().invoke(app, command), CliRunner().invoke(app, [*command, "--json"])
    assert (shown.exit_code, as_json.exit_code) == (2, 2)
    assert "held-out tasks" in shown.stdout
    assert "line 81" in shown.stderr
    assert Settings(**json.loads(as_json.stdout)["settings"]) == Settings.load(out)
    assert "&lt;b&gt;" in report.read_text(encoding="utf-8")


def test_the_command_never_writes_over_its_tasks(task_file):
    tasks = task_file(*slot_tasks(20))
    assert "would overwrite" in CliRunner().invoke(app, ["calibrate", tasks, "--out", tasks]).stderr


@pytest.mark.parametrize(
    ("high", "asked"), [*((high, [2, 3, 4, 5, 6]) for high in (0.3, 0.35, 0.4, 0.45, 0.5)), (0.55, [3, 4, 5, 6])]
)
def test_two_equal_readings_are_asked_about_up_to_a_high_of_a_half(high, asked):
    slots = {n: [Slot(path="meaning", value="first", clarity=1 / n)] for n in range(1, 7)}
    assert [n for n in slots if decide(slots[n], False, Settings(high=high)).action == "ask"] == asked
