import json
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from askgate.cli import app
from askgate.cli.prompts import numbered_choices
from askgate.gate import Question


def askgate(*arguments, input=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input, env={"COLUMNS": "80"}, catch_exceptions=False)


def verdicts(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def asked(verdict):
    return [question["slot"] for question in verdict["questions"]]


@pytest.fixture
def vague(payment):
    return payment(messages=[{"role": "user", "content": "Please send some money."}], arguments={})


@pytest.fixture
def needs_consent(payment):
    task = payment()
    return task | {"tool": task["tool"] | {"x-askgate": {"confirm": True}}}


def test_answers_lead_to_the_final_arguments(vague, task_file):
    result = askgate("chat", task_file(vague), input="45\r\nMia\r\n")
    assert result.exit_code == 0
    assert "execute" in result.stdout
    assert json.loads(result.stdout.partition("arguments")[2]) == {"amount": 45, "to": "Mia"}


def test_with_json_the_questions_go_to_standard_error(vague, task_file):
    result = askgate("chat", task_file(vague), "--json", input="45\nMia")
    first, last = verdicts(result)
    assert (first["task"], first["action"], last["action"]) == ("pay", "ask", "execute")
    assert all(question["text"] in result.stderr for question in first["questions"])


def test_a_blank_line_skips_a_question_until_the_next_round(vague, task_file):
    rounds = verdicts(askgate("chat", task_file(vague), "--json", input="\nMia\n45\n"))
    assert list(map(asked, rounds)) == [["amount", "to"], ["amount"], []]


def test_endless_blank_lines_end_the_chat_with_nothing_cleared(vague, task_file):
    result = askgate("chat", task_file(vague), "--json", input="\n" * 50)
    [verdict] = verdicts(result)
    assert (verdict["action"], result.exit_code) == ("ask", 1)
    assert result.stderr.count(verdict["questions"][0]["text"]) == 3


@pytest.mark.parametrize(
    ("typed", "action", "status"), [("yes\n", "execute", 0), ("no\n", "refuse", 0), ("", "ask", 1)]
)
def test_only_a_yes_is_consent(typed, action, status, needs_consent, task_file):
    slots = {"slots": [{"path": "$action", "description": "Send money", "required": True}]}
    for task in (needs_consent, slots):
        result = askgate("chat", task_file(task), "--json", input=typed)
        assert (verdicts(result)[-1]["action"], result.exit_code) == (action, status)


def test_a_choice_is_picked_by_its_number_or_its_name(task_file):
    tasks = task_file({"slots": [{"path": "cabin", "options": ["economy", "business"], "required": True}]})
    for typed in ("2\n", "Business\n"):
        result = askgate("chat", tasks, "--json", input=typed)
        assert "2. business" in result.stderr
        assert verdicts(result)[-1]["arguments"] == {"cabin": "business"}


@pytest.mark.parametrize(
    ("slot", "options"),
    [("seats", [2, 1]), ("room", ["B2", "A1"]), ("座位", ["二等座", "一等座"]), ("$action", ["yes", "no"])],
)
def test_choices_are_not_numbered_where_a_number_could_mislead(slot, options):
    assert numbered_choices(Question(slot=slot, text="?", options=options, why="", gain=1)) == {}


@pytest.mark.parametrize(("count", "action"), [(9, "execute"), (10, "handoff")])
def test_annotated_slots_have_a_budget_too(count, action, task_file):
    tasks = task_file({"slots": [{"path": f"item_{number}", "required": True} for number in range(count)]})
    rounds = verdicts(askgate("chat", tasks, "--json", input="blue\n" * 10))
    assert [verdict["action"] for verdict in rounds] == ["ask", "ask", "ask", action]


def test_an_annotated_slot_keeps_its_type_and_its_choices(task_file):
    slots = [{"path": "nights", "value": 2, "doubt": "unsupported"}, {"path": "view", "options": ["sea", "park"]}]
    rounds = verdicts(askgate("chat", task_file({"slots": slots}), "--json", input="lots\nmoon\n3\nsea\n"))
    assert [verdict["action"] for verdict in rounds] == ["ask", "ask", "execute"]
    assert rounds[-1]["arguments"] == {"nights": 3, "view": "sea"}


@pytest.mark.parametrize(("typed", "action"), [("stop\n", "refuse"), ("up to you\n", "ask"), ("why?\n", "ask")])
def test_words_about_the_question_are_not_an_annotated_slots_value(typed, action, task_file):
    result = askgate("chat", task_file({"slots": [{"path": "payee", "required": True}]}), "--json", input=typed)
    assert (verdicts(result)[-1]["action"], verdicts(result)[-1]["arguments"]) == (action, {})


@pytest.mark.parametrize(("typed", "city"), [("yes\n", "Oslo"), ("no\nyes\nBergen\n", "Bergen")])
def test_yes_and_no_are_about_an_annotated_slots_guess(typed, city, task_file):
    tasks = task_file({"slots": [{"path": "city", "value": "Oslo", "doubt": "unsupported"}]})
    last = verdicts(askgate("chat", tasks, "--json", input=typed))[-1]
    assert (last["action"], last["arguments"]) == ("execute", {"city": city})


def test_a_file_with_several_tasks_needs_an_id(payment, task_file):
    tasks = task_file(payment("a", amount=80), payment(7))
    assert "--task" in askgate("chat", tasks).stderr
    assert askgate("chat", tasks, "--task", "absent").exit_code == 2
    assert verdicts(askgate("chat", tasks, "--task", 7, "--json"))[0]["action"] == "execute"


def test_the_task_and_the_answers_cannot_share_standard_input(payment):
    result = askgate("chat", "-", input=json.dumps(payment()))
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_chat_goes_on_in_another_process(vague, task_file, shared_store):
    command = ["chat", task_file(vague), "--store", shared_store, "--thread", "t1", "--json"]
    begun = subprocess.run(
        [sys.executable, "-m", "askgate", *command, "--user", "ana"], input="45\n", capture_output=True, text=True
    )
    assert (begun.returncode, "Traceback" in begun.stderr) == (1, False)
    stranger = askgate(*command, "--user", "bo", input="Bo\n")
    assert (stranger.exit_code, stranger.stdout) == (2, "")
    first, last = verdicts(askgate(*command, "--user", "ana", input="Mia\n"))
    assert asked(first) == ["to"]
    assert (last["action"], last["arguments"]) == ("execute", {"amount": 45, "to": "Mia"})


def test_a_resumed_chat_does_not_ask_again_about_a_corrected_guess(vague, task_file, tmp_path):
    tasks = task_file(vague | {"arguments": {"amount": 80}})
    command = ["chat", tasks, "--store", tmp_path / "store.db", "--thread", "t1", "--json"]
    askgate(*command, input="45\n")
    assert list(map(asked, verdicts(askgate(*command, input="Mia\n")))) == [["to"], []]
    [again] = verdicts(askgate(*command))
    assert (again["action"], again["arguments"]) == ("execute", {"amount": 45, "to": "Mia"})


def test_looking_at_the_questions_again_spends_no_round(vague, task_file, tmp_path):
    command = ["chat", task_file(vague), "--store", tmp_path / "store.db", "--thread", "t1", "--json"]
    assert [verdicts(askgate(*command, input=""))[-1]["action"] for _ in range(5)] == ["ask"] * 5


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_is_not_consent(needs_consent, task_file):
    command = [sys.executable, "-m", "askgate", "chat", task_file(needs_consent), "--json"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell starts its background jobs with SIGINT ignored.
    with subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as chat:
        assert json.loads(chat.stdout.readline())["action"] == "ask"
        chat.send_signal(signal.SIGINT)
        assert (chat.wait(), chat.stdout.read()) == (130, b"")
        assert b"Traceback" not in chat.stderr.read()


def test_check_continues_a_stored_thread(payment, task_file, tmp_path):
    later = task_file(payment(thread="t1", messages=[{"role": "user", "content": "Go ahead.", "id": "m2"}]), name="b")
    store = ["--store", tmp_path / "store.db", "--json"]
    askgate("check", task_file(payment(thread="t1", call_id="c1")), *store)
    assert verdicts(askgate("check", later, *store))[0]["action"] == "execute"
    assert verdicts(askgate("check", later, "--json"))[0]["action"] == "ask"
