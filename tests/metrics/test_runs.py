"""Recorded runs, and the figures that come with them."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from askgate import Gate, evaluate
from askgate.cli import app
from askgate.metrics import caught
from askgate.metrics.labels import PlainOutcome
from askgate.metrics.task_files import read_tasks
from askgate.optimize.splitting import split

LIBRARY = str(Path(__file__).parents[2] / "data/runs/library.jsonl")
FIELDS = {"to": {"type": "string"}, "amount": {"type": "number"}}
PAY = {"name": "pay", "inputSchema": {"type": "object", "properties": FIELDS, "required": list(FIELDS)}}


def paying(*amounts):
    calls = [
        {"id": f"c{amount}", "function": {"name": "pay", "arguments": json.dumps({"to": "Mia", "amount": amount})}}
        for amount in amounts
    ]
    return {"role": "assistant", "tool_calls": calls}


def run(*outcomes, amounts=(60,), solved=True, **changes):
    calls = [each if isinstance(each, dict) else {"message": 1, "outcome": each} for each in outcomes]
    messages = [{"role": "user", "content": "Send Mia 60 dollars"}, paying(*amounts)]
    return {"tools": [PAY], "messages": messages, "label": {"solved": solved, "calls": calls}} | changes


def counts(rate):
    return rate.hits, rate.total


def amounts_in(record):
    return [task.inputs["arguments"]["amount"] for _, task in read_tasks(record)]


def test_one_held_good_call_disturbs_a_solved_run_and_unsolved_runs_do_not_count():
    runs = [run("good"), run("good", "good", amounts=(60, 75)), run("good", amounts=(75,), solved=False)]
    result = evaluate(Gate(), runs)
    assert (counts(result.runs_undisturbed), counts(result.passed)) == ((1, 2), (2, 4))
    assert counts(result.baselines["always-ask"].runs_undisturbed) == (0, 2)
    assert counts(result.baselines["never-ask"].runs_undisturbed) == (2, 2)


def test_a_solved_run_with_no_good_call_is_undisturbed():
    result = evaluate(Gate(), [run("good", amounts=(75,)), run("rejected"), run("unknown")])
    assert (result.tasks, counts(result.runs_undisturbed)) == (1, (2, 3))


def test_a_call_is_not_checked_on_what_was_said_after_it():
    record = run("good", amounts=(75,))
    record["messages"].append({"role": "user", "content": "Send Mia 75 dollars"})
    assert counts(evaluate(Gate(), record).passed) == (0, 1)


def test_wrong_calls_are_counted_apart(payment):
    wrong = [run("wrong", amounts=(75,), solved=False), run("wrong", solved=False, id="missed")]
    tasks = [payment(), payment(amount=80)]
    result, alone = evaluate(Gate(), [*tasks, *wrong]), evaluate(Gate(), tasks)
    assert counts(result.wrong_held) == (1, 2)
    assert (result.caught, result.curve, result.mistakes_by_rule) == (alone.caught, alone.curve, {})
    assert [(failure.task, failure.missed) for failure in result.failures] == [("missed:1", ["wrong_held"])]


def test_a_run_with_a_call_that_cannot_be_checked_is_not_called_undisturbed():
    broken = run("good")
    broken["messages"][1]["tool_calls"][0]["function"]["arguments"] = "{"
    result = evaluate(Gate(), [run("good"), broken])
    assert counts(result.runs_undisturbed) == (1, 1)
    assert result.errors[0].error.startswith('task 2, message 1: "arguments" is not valid JSON')


def test_calls_made_together_are_labelled_in_order_or_by_id():
    assert amounts_in(run("wrong", "good", amounts=(60, 75))) == [75]
    assert amounts_in(run({"message": 1, "call_id": "c75", "outcome": "good"}, amounts=(60, 75))) == [75]


def test_a_run_may_be_in_anthropics_format():
    call = {"type": "tool_use", "id": "t", "name": "pay", "input": {"to": "Mia", "amount": 60}}
    assert amounts_in(run("good", messages=["Send Mia 60 dollars", {"role": "assistant", "content": [call]}])) == [60]


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        (run("good", label=None), 'a run needs a "label"'),
        (run("good", label={"calls": []}), '"label.solved"'),
        (run("fine"), '"label.calls.0.outcome"'),
        (run({"message": 0, "outcome": "good"}), "messages[0] holds no such call"),
        (run({"message": 9, "outcome": "good"}), "messages[9] holds no such call"),
        (run({"message": 1, "tool": "refund", "outcome": "good"}), "holds no such call"),
        (run("good", amounts=(60, 75)), "fits 2 calls"),
        (run("good", "wrong"), "for the second time"),
        (run("good", tools=None), 'a run needs "tools"'),
        (run("good", tools=[]), 'calls "pay", which "tools" lacks'),
        (run("good", tools=[{"name": "pay"}]), "tools[0]: "),
        (run("good", messages="Hello"), "must be a list"),
        (run("good", messages=["Hello", {"role": "robot"}]), "messages[1] has the unknown role"),
        (run("good", fact={}), 'Write "facts"'),
    ],
)
def test_a_bad_run_is_listed_with_its_cause(record, problem):
    [bad] = evaluate(Gate(), [run("good"), record]).errors
    assert bad.error.startswith("task 2: ")
    assert problem in bad.error


def test_tuning_gets_the_good_calls_and_keeps_a_run_on_one_side():
    tasks = [task for _, task in read_tasks(LIBRARY)]
    assert [task.label for task in tasks] == [{"kind": "good", "ask": False}] * 5
    trained, held_out = split(tasks, 0.4, 0)
    assert {task.group for task in trained}.isdisjoint(task.group for task in held_out)


@pytest.mark.parametrize(
    ("outcome", "score"),
    [(PlainOutcome("refuse"), 1), (PlainOutcome("ask", ["$action"]), 1), (PlainOutcome("ask", ["to"]), 0)],
)
def test_an_unwanted_action_is_caught_by_a_refusal_or_a_question_about_it(outcome, score):
    assert caught({"label": {"ask": True, "unstated": ["$action"]}}, outcome) == score


def test_a_suggestion_on_a_good_call_is_counted(payment):
    corrected = payment(messages="Send Mia 80 dollars. Sorry, make it 60.", amount=80)
    result = evaluate(Gate(), [payment(), corrected, corrected | {"label": {"ask": False}}])
    assert counts(result.needless_suggestions) == (1, 2)


def ruled_tasks():
    doubted = {"path": "day", "value": "Friday", "doubt": "superseded", "required": True, "rule": "corrected"}
    items = [
        {"path": "items[0]", "value": "A1", "confidence": 0.99, "rule": "accepted"},
        {"path": "items[1]", "value": "B2", "confidence": 0.7, "rule": "recent"},
    ]
    return [
        {"slots": [doubted, *items], "label": {"ask": False}},
        {"slots": [doubted, *items], "label": {"ask": True, "unstated": ["day", "items"]}},
        {"slots": items, "label": {"ask": True, "unstated": ["items"]}},
        {"slots": [doubted], "label": {"ask": True, "unstated": ["day"]}},
        {"slots": items, "label": {"ask": True}},
    ]


def test_a_mistake_counts_under_the_rule_of_the_slot_at_fault(payment):
    stopped = payment(messages=["Send Mia 60 dollars", "Stop, don't send it."])
    by_rule = evaluate(Gate(), [*ruled_tasks(), stopped]).mistakes_by_rule
    assert [(rule, each.wrongly_held, each.wrongly_cleared) for rule, each in by_rule.items()] == [
        ("recent", 0, 2),
        ("(no rule)", 0, 1),
        ("corrected", 1, 0),
        ("stop", 1, 0),
    ]


def test_each_file_gets_its_own_figures_in_the_table_the_json_and_the_page(task_file, tmp_path):
    tasks, page = task_file(*ruled_tasks()), tmp_path / "report.html"
    table = CliRunner().invoke(app, ["eval", tasks, LIBRARY, "--report", str(page)]).stdout
    for shown in (table, page.read_text(encoding="utf-8")):
        assert all(words in shown for words in ("runs undisturbed", "wrong held", "needless suggestions", "recent"))
    files = json.loads(CliRunner().invoke(app, ["eval", tasks, LIBRARY, "--json"]).stdout)["files"]
    assert (files[tasks]["runs_undisturbed"], files[LIBRARY]["caught"]) == (None, None)
    assert [files[LIBRARY][name]["total"] for name in ("runs_undisturbed", "wrong_held", "passed")] == [3, 2, 5]
    assert files[tasks]["mistakes_by_rule"]["recent"] == {"wrongly_held": 0, "wrongly_cleared": 2}
