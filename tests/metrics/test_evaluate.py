from pathlib import Path

import pytest

from askgate import Gate, Settings, evaluate
from askgate.errors import InputError
from askgate.testing import ScriptedModel


def counts(rate):
    return rate.hits, rate.total


def test_scores_are_split_by_file_and_by_kind(payment, task_file):
    first = task_file(payment(), payment(amount=80), name="first.jsonl")
    second = task_file(payment(amount=90), name="second.jsonl")
    result = evaluate(Gate(), [first, Path(second)])
    assert (counts(result.caught), counts(result.passed)) == ((2, 2), (1, 1))
    assert (result.files[first].tasks, result.files[second].passed) == (2, None)
    assert (result.kinds["altered"].tasks, result.files[first].kinds["altered"].tasks) == (2, 1)


def test_tasks_may_be_a_path_a_dict_or_many(payment, task_file):
    path = task_file(payment())
    forms = [path, Path(path), payment(), iter([payment()]), [path, path]]
    assert [evaluate(Gate(), tasks).tasks for tasks in forms] == [1] * 5


def test_the_baselines_show_what_is_trivial(payment):
    baselines = evaluate(Gate(), [payment(), payment(amount=80), payment(amount=6)]).baselines
    assert {name: (counts(scores.caught), counts(scores.passed)) for name, scores in baselines.items()} == {
        "substring": ((1, 2), (1, 1)),  # 6 is in "60"
        "always-ask": ((2, 2), (0, 1)),
        "never-ask": ((0, 2), (1, 1)),
    }
    assert counts(baselines["always-ask"].precision) == (2, 4)


def test_a_failure_names_its_task_and_what_it_missed(payment):
    [failure] = evaluate(Gate(), [payment(), payment("mislabelled", label={"ask": True})]).failures
    assert (failure.task, failure.missed, failure.verdict.action) == ("mislabelled", ["caught"], "execute")


def test_open_requests_get_balanced_accuracy():
    tasks = [{"messages": "Plan a trip.", "label": {"ask": ask}} for ask in (True, True, True, False)]
    result = evaluate(Gate(), tasks)
    assert result.baselines["always-ask"].balanced_accuracy.value == 0.5
    assert "substring" not in result.baselines
    assert list(result.warnings.values()) == [4]


def test_requests_are_scored_on_their_values(payment):
    result = evaluate(Gate(), payment(arguments=None, label={"ask": False, "values": {"amount": ["60"], "x": ["1"]}}))
    assert counts(result.stated_values) == (1, 2)


def test_annotated_slots_are_decided_under_the_gates_settings():
    slots = [{"path": "tone", "value": "formal", "clarity": 0.6}]
    task = {"slots": slots, "irreversible": False, "label": {"action": "assume"}}
    assert evaluate(Gate(), task).exact_action.value == 1
    assert evaluate(Gate(settings=Settings(high=0.3)), task).exact_action.value == 0


def test_the_label_never_reaches_the_reader(payment):
    model = ScriptedModel({"annotations": []})
    result = evaluate(Gate(model), payment(arguments={"to": "Zed", "amount": 60}, label={"ask": True, "kind": "XYZZY"}))
    assert result.model_calls == len(model.prompts) == 1
    assert "XYZZY" not in model.prompts[0]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"label": None}, '"label" must give'),
        ({"label": {"kind": "stated"}}, 'neither "ask" nor "action"'),
        ({"label": {"ask": True, "unstated": "amount"}}, '"label.unstated"'),
        ({"label": {"ask": True, "unstate": ["amount"]}}, 'Write "unstated"'),
        ({"now": "soon"}, "now"),
    ],
)
def test_a_bad_task_is_listed_and_left_out(payment, changes, problem):
    result = evaluate(Gate(), [payment(), payment("bad", **changes)])
    [bad] = result.errors
    assert (result.tasks, bad.task) == (1, "bad")
    assert bad.error.startswith("task 2: ")
    assert problem in bad.error


@pytest.mark.parametrize("tasks", [[], None, [{"messages": "hi"}]])
def test_nothing_to_score_is_an_error(tasks):
    with pytest.raises(InputError, match="No task could be scored"):
        evaluate(Gate(), tasks)
