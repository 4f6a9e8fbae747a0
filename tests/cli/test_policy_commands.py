import json

import pytest
from test_commands import HOSTILE, askgate, records

from askgate.cli.demo import PACK, POLICY_TOUR
from askgate.languages import detect_language

CAP = {
    "name": "payments",
    "tools": ["pay"],
    "facts": {"amount": {"type": "number", "description": "the amount"}},
    "clauses": [
        {
            "id": "cap",
            "text": "Staff in Leeds can pay up to 50.",
            "scope": {"office": "leeds"},
            "access": ["staff"],
            "rules": [{"require": {"fact": "amount", "at_most": 50}}],
        }
    ],
}
CALLER = {"scope": {"office": "leeds"}, "access": ["staff"], "user": "ana"}


@pytest.fixture
def cap(task_file):
    return task_file(CAP, name="cap.yaml")


def test_the_demo_judges_returns_as_labelled_in_both_languages():
    labels = [json.loads(line)["label"] for line in POLICY_TOUR.read_text(encoding="utf-8").splitlines()]
    judged = records(askgate("demo", "--json"))[-len(labels) :]
    assert [
        {"kind": j["decision"], "evidence": j["evidence"], "missing_fields": j["missing_fields"]} for j in judged
    ] == labels
    assert {detect_language(judgement["reason"]) for judgement in judged} == {"en", "zh"}


def test_judge_prints_a_line_for_each_task_and_goes_on_after_a_bad_one(cap, task_file):
    task = {"id": "a", "messages": "Can I pay?", "facts": {"amount": 20}}
    tasks = task_file(task | CALLER, task | {"id": "b", "now": "soon"}, task | {"id": "c"})
    result = askgate("judge", tasks, "--policy", cap, "--json")
    staff, bad, stranger = records(result)
    assert result.exit_code == 2
    assert (staff["task"], staff["decision"], staff["evidence"]) == ("a", "eligible", ["cap"])
    assert bad.keys() == {"task", "error"}
    assert (stranger["task"], stranger["decision"], stranger["evidence"]) == ("c", "insufficient", [])


def test_any_decision_is_status_0_and_shows_its_facts():
    result = askgate("judge", POLICY_TOUR, "--policy", PACK)
    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("ineligible", "defect_photo", 'received_on = "2026-10-20"  user'))


def test_a_packs_text_is_neither_markup_nor_an_escape_code(task_file):
    pack = task_file({"id": HOSTILE, "text": f"Guests are welcome. {HOSTILE}"}, name="pack.jsonl")
    output = askgate("judge", task_file({"messages": "Are guests welcome?"}), "--policy", pack).output
    assert "[bold]x[/nope] :smile:" in output
    assert not {"\x1b", "\x9b", "\u202e"} & set(output)


@pytest.mark.parametrize("command", ["judge", "check", "eval"])
def test_a_pack_that_cannot_be_read_stops_the_command(command):
    result = askgate(command, POLICY_TOUR, "--policy", "absent.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "absent.yaml" in result.stderr


def test_check_refuses_a_call_that_the_pack_forbids(cap, payment, task_file):
    [verdict] = records(askgate("check", task_file(payment(**CALLER)), "--policy", cap, "--json"))
    assert (verdict["action"], verdict["judgement"]["evidence"]) == ("refuse", ["cap"])


def test_eval_shows_the_set_ups_side_by_side_unless_told_not_to():
    command = ["eval", POLICY_TOUR, "--policy", PACK]
    assert all(words in askgate(*command).stdout for words in ("decision accuracy", "all-clauses", "no-clauses"))
    assert "no-clauses" not in askgate(*command, "--retrieved-only").stdout
    assert records(askgate(*command, "--repeats", 3, "--json"))[0]["agreement"]["value"] == 1


def test_eval_lists_a_wrong_decision_beside_its_label(cap, task_file):
    task = {"messages": "Can I pay?", "facts": {"amount": 90}, "label": {"kind": "eligible", "evidence": ["cap"]}}
    output = askgate("eval", task_file(task | CALLER), "--policy", cap, "--failures").stdout
    assert all(words in output for words in ("eligible, by cap", "ineligible"))
