"""The label file: what each key writes, and what other commands make of it."""

import json
import os
import random

import pytest
from pydantic import SecretStr
from reviewing import LOG_IN, PAY, payments, review_of, run, tasks_in, tool
from typer.testing import CliRunner

from askgate import Gate, InputError, compile_program, evaluate
from askgate.cli import app
from askgate.metrics.task_files import read_task_file
from askgate.optimize.splitting import split
from askgate.rollout.review.candidates import gather
from askgate.rollout.review.label_file import LabelFile
from askgate.rollout.sources import read_calls
from askgate.testing import ScriptedModel

SECRET = "tulip-harbour-5521"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "labels.jsonl"


def label_all(review):
    """As a careful person would label `payments`. Gives everything that the page was sent."""
    states = [review.state()]
    while call := states[-1]["call"]:
        wrong = [each["name"] for each in call["arguments"] if each["value"] == "7"]
        states.append(review.label(call["id"], is_right=not wrong, wrong=wrong))
    return states


def test_a_label_is_a_task_in_its_runs_group(task_file, out):
    label_all(review_of(task_file(*payments(1)), out))
    mia, leo = sorted(tasks_in(out), key=lambda task: len(task["messages"]))
    assert (mia["arguments"], mia["label"]) == ({"to": "Mia", "amount": 100}, {"kind": "informative", "ask": False})
    assert leo["label"] == {"kind": "informative", "ask": True, "unstated": ["amount"]}
    assert mia["group"] == leo["group"] == "run 0"
    assert mia["messages"] == [{"role": "user", "content": "Pay Mia 100 dollars, and pay Leo too."}]


def test_an_argument_that_the_call_left_out_can_be_named(task_file, out):
    review = review_of(task_file(run("a", "Pay Mia 60 dollars.", ("pay", {"to": "Mia"}))), out)
    review.label(review.state()["call"]["id"], is_right=False, wrong=["$action", "amount"])
    assert tasks_in(out)[0]["label"]["unstated"] == ["amount", "$action"]


def test_labels_and_undoing_survive_a_restart(task_file, out):
    log = task_file(*payments(2))
    review = review_of(log, out)
    first = review.state()["call"]["id"]
    before = review.label(first, is_right=False, wrong=["to"])
    review = review_of(log, out)
    assert review.state() == before
    undone = review.undo(before["last"]["id"])
    assert (undone["call"]["id"], undone["marked"], tasks_in(out)) == (first, ["to"], [])


def test_a_skipped_call_comes_back_last(task_file, out):
    review = review_of(task_file(*payments(2)), out)
    skipped = review.state()["call"]["id"]
    review.skip(skipped)
    label_all(review)
    assert [task["id"] == skipped for task in tasks_in(out)] == [False, False, False, True]


def test_after_any_keys_the_file_holds_the_labels_that_were_not_undone(task_file, out, payment):
    log, chance, expected = task_file(*payments(6)), random.Random(3), []
    own = json.dumps(payment(), separators=(" , ", " : "))
    out.write_text(own)
    reviews = [review_of(log, out), review_of(log, out)]  # two commands on one file
    for _ in range(80):
        review, key = chance.choice(reviews), chance.choice("rwsu")
        state = review.state()
        if key == "u" and state["last"]:
            review.undo(state["last"]["id"])
            expected.pop()
        elif key == "s" and state["call"]:
            review.skip(state["call"]["id"])
        elif key in "rw" and state["call"]:
            review.label(state["call"]["id"], is_right=key == "r")
            expected.append((state["call"]["id"], key == "w"))
        assert [(task["id"], task["label"]["ask"]) for task in tasks_in(out)[1:]] == expected
    assert expected
    assert out.read_text().splitlines()[0] == own


def test_a_write_that_fails_changes_nothing(task_file, out, monkeypatch):
    review = review_of(task_file(*payments(1)), out)
    state = review.label(review.state()["call"]["id"], is_right=True)
    before = out.read_bytes(), sorted(out.parent.iterdir())

    def fill_up(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(InputError, match="No space left"):
        review.label(state["call"]["id"], is_right=True)
    assert (out.read_bytes(), sorted(out.parent.iterdir())) == before
    assert review.state() == state


@pytest.mark.parametrize("line", ["{broken", "[]", '{"messages": []}', json.dumps(payments(1)[0])])
def test_a_file_of_something_else_is_not_written_to(line, out):
    out.write_text(line)
    with pytest.raises(InputError, match="line 1: not a labelled task"):
        LabelFile(out)


def test_eval_and_calibrate_take_the_file_and_the_sample_is_never_trained_on(task_file, out, tmp_path):
    label_all(review_of(task_file(*payments(20)), out, share=0.4))
    sample = {task["id"] for task in tasks_in(out) if task["label"]["kind"] == "random-sample"}
    scores = evaluate(Gate(), out)
    assert (scores.tasks, scores.caught.hits, scores.passed.hits, scores.errors) == (40, 20, 20, [])
    assert scores.kinds["random-sample"].caught.total == len(sample) / 2 > 1
    for seed in range(5):
        train, held_out = split(read_task_file(out), 0.1, seed)
        assert train
        assert sample <= {task.id for task in held_out}
    words = ["calibrate", str(out), "--out", str(tmp_path / "settings.json"), "--trials", "3", "--json"]
    done = CliRunner().invoke(app, words)
    assert done.exit_code == 0, done.output
    assert json.loads(done.stdout)["held_out_tasks"] >= len(sample)


def test_a_file_that_is_all_sample_can_still_be_split(task_file, out):
    label_all(review_of(task_file(*payments(10)), out, share=1))
    assert [len(part) for part in split(read_task_file(out), 0.3, 0)] == [14, 6]


def test_compile_takes_the_file(task_file, out):
    paint = tool("preview_paint", glossy={"type": "boolean"}) | {"annotations": {"readOnlyHint": True}}
    call = ("preview_paint", {"glossy": True})
    runs = [
        run(f"run {n}", f"Show wall {n}, and it should shine like a mirror.", call, tools=[paint]) for n in range(10)
    ]
    label_all(review_of(task_file(*runs), out, share=0.3))
    note = {"path": "glossy", "support": "stated", "quote": "it should shine like a mirror"}
    compiled = compile_program(Gate(ScriptedModel(answer=lambda _: {"annotations": [note]})), out)
    assert (compiled.plan.train + compiled.plan.held_out, compiled.errors) == (10, [])


@pytest.mark.parametrize(
    "secretive",
    [
        run(
            "a later call shows it",
            f"Pay Mia 60 dollars. Then log in to acme with the pin {SECRET}",
            ("pay", {"to": "Mia", "amount": 60}),
            ("log_in", {"account": "acme", "pin": SECRET}),
        ),
        run("a fact", f"Pay Mia 60 dollars, with {SECRET}", ("pay", {"to": "Mia", "amount": 60}))
        | {"facts": {"api_key": SECRET}},
        run("a result", "Pay Mia.", *2 * [("pay", {"to": "Mia"})], result=json.dumps({"access_token": SECRET})),
    ],
)
def test_no_secret_reaches_the_page_or_the_file(secretive, task_file, out):
    shown = json.dumps(label_all(review_of(task_file(secretive), out)))
    for text in shown, out.read_text():
        assert "********" in text
        assert "harbour" not in text


def test_what_only_a_store_knows_to_be_secret_is_masked(tmp_path, out):
    store = str(tmp_path / "shadow.db")
    gate = Gate(store=store)
    unlock = tool("unlock_door", phrase={"type": "string"})
    gate.check(f"Unlock the door with the phrase {SECRET}", unlock, {"phrase": SecretStr(SECRET)}, thread="t1")
    gate.close()
    shown = json.dumps(label_all(review_of(store, out)))
    assert [(task["group"], task["arguments"]) for task in tasks_in(out)] == [("t1", {"phrase": "********"})]
    assert "harbour" not in shown + out.read_text()


def test_a_call_whose_verdict_the_mask_would_change_is_left_out(task_file):
    said = f"Log in to acme with the pin {SECRET}"
    calls = [("log_in", {"account": "acme", "pin": pin}) for pin in ("made-up-by-the-agent", SECRET)]
    kept, left_out = gather(read_calls([task_file(run("a", said, *calls, tools=[LOG_IN]))]), Gate(), iter)
    assert [call.verdict.cleared for call in kept] == [True]
    assert ["call 1: the verdict depends on a secret" in bad.error for bad in left_out] == [True]


def test_a_call_that_cannot_be_checked_is_named_and_spares_the_rest_of_its_run(task_file):
    broken = {"name": "broken", "inputSchema": {"type": "object", "properties": 5}}
    calls = ("broken", {"a": 1}), ("pay", ["Mia"]), ("pay", {"to": "Mia", "amount": 60})
    log = task_file(run("a", "Pay Mia 60 dollars.", *calls, tools=[PAY, broken]))
    kept, left_out = gather(read_calls([log]), Gate(), iter)
    assert [call.inputs["arguments"] for call in kept] == [calls[2][1]]
    assert [bad.task for bad in left_out] == ["a:1", "a:2"]
