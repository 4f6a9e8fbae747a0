import json
from collections import Counter
from pathlib import Path

import pytest

from askgate import Gate, evaluate

DATA = Path(__file__).parents[1] / "data"
TRAIN, HELD_OUT = DATA / "tuning-train.jsonl", DATA / "tuning-heldout.jsonl"

each_file = pytest.mark.parametrize("path", [TRAIN, HELD_OUT], ids=["train", "held-out"])


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_every_task_can_be_scored():
    result = evaluate(Gate(), [TRAIN, HELD_OUT])
    assert not result.errors
    assert result.tasks >= 300


def test_no_group_is_in_both_files():
    assert {task["group"] for task in records(TRAIN)}.isdisjoint(task["group"] for task in records(HELD_OUT))


def test_no_task_is_repeated():
    tasks = records(TRAIN) + records(HELD_OUT)
    assert len({task["id"] for task in tasks}) == len(tasks)
    assert len({task.get("note") or task["messages"][-1]["content"] for task in tasks}) == len(tasks)


@each_file
@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_language_has_a_fair_share_of_every_action(path, language):
    tasks = records(path)
    actions = Counter(task["label"]["action"] for task in tasks if task["language"] == language)
    assert actions.total() >= 0.4 * len(tasks)
    assert min(actions[action] for action in ("execute", "assume", "ask")) >= actions.total() / 5


@each_file
def test_the_classes_appear_alone_and_together(path):
    kinds = {task["label"]["kind"] for task in records(path)}
    assert kinds >= {"intent", "epistemic", "aleatoric", "intent+epistemic+aleatoric"}


@each_file
def test_slots_and_conversations_are_both_reversible_and_not(path):
    tasks = records(path)
    assert {task["irreversible"] for task in tasks if "slots" in task} == {True, False}
    assert {"annotations" in task["tool"] for task in tasks if "tool" in task} == {True, False}


@each_file
def test_each_question_is_about_a_real_slot_and_has_an_answer(path):
    for task in records(path):
        label = task["label"]
        names = (
            [slot["path"] for slot in task["slots"]] if "slots" in task else task["tool"]["inputSchema"]["properties"]
        )
        assert label["ask"] == (label["action"] == "ask") == bool(label["unstated"]), task["id"]
        assert set(label.get("answers", ())) == set(label["unstated"]) <= set(names), task["id"]
