import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len
from typer.testing import CliRunner

from askgate.cli import app
from askgate.cli.demo import PACK, POLICY_TOUR, TOUR

HOSTILE = "[bold]x[/nope] :smile: \x1b[2J\x9b\u202e"


def askgate(*arguments, input=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input, env={"COLUMNS": "80"}, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_demo_computes_the_actions_that_its_tasks_are_labelled_with():
    labels = [json.loads(line)["label"] for line in TOUR.read_text(encoding="utf-8").splitlines()]
    verdicts = records(askgate("demo", "--json"))[: len(labels)]
    assert [(v["action"], v["unresolved"]) for v in verdicts] == [(x["action"], x["unstated"]) for x in labels]
    assert {verdict["action"] for verdict in verdicts} == {"execute", "assume", "ask", "refuse"}
    assert {verdict["card"]["language"] for verdict in verdicts} == {"en", "zh"}


def test_any_verdict_is_status_0(payment, task_file):
    result = askgate("check", task_file(payment("fine"), payment("wrong", amount=80)))
    assert result.exit_code == 0
    assert "execute" in result.stdout
    assert "amount = 80 is" in result.stdout


def test_check_reads_standard_input(payment):
    [verdict] = records(askgate("check", "-", "--json", input=json.dumps(payment(id=7))))
    assert (verdict["task"], verdict["action"]) == (7, "execute")


def test_a_bad_task_is_reported_in_its_place_and_the_rest_still_run(payment, task_file):
    result = askgate("check", "--json", task_file(payment("a"), payment("b", tool=3), "{oops", payment("d")))
    first, second, third, fourth = records(result)
    assert result.exit_code == 2
    assert (first["action"], fourth["action"]) == ("execute", "execute")
    assert second.keys() == {"task", "error"}
    assert second["task"] == "b"
    assert "tasks.jsonl, line 2" in second["error"]
    assert "tool" in second["error"]
    assert "line 3: not valid JSON" in third["error"]


def test_check_ignores_the_label(payment, task_file):
    assert askgate("check", task_file(payment(label="nonsense"))).exit_code == 0


def test_settings_change_the_verdict(task_file):
    tasks = task_file({"slots": [{"path": "tone", "value": "formal", "clarity": 0.6}], "irreversible": False})
    strict = task_file({"high": 0.3}, name="settings.json")
    assert records(askgate("check", tasks, "--json"))[0]["action"] == "assume"
    assert records(askgate("check", tasks, "--json", "--settings", strict))[0]["action"] == "ask"


@pytest.mark.parametrize("command", ["check", "eval"])
def test_a_bad_file_gets_one_line_that_names_it(command, payment, task_file, tmp_path):
    settings = task_file({"low": 2}, name="settings.json")
    for arguments in (["absent.jsonl"], [tmp_path], [task_file(payment()), "--settings", settings]):
        result = askgate(command, *arguments)
        assert (result.exit_code, result.stdout) == (2, "")
        [line] = result.stderr.splitlines()
        assert line.startswith(f"error: {arguments[-1]}")


def test_eval_shows_askgate_beside_the_baselines(payment, task_file):
    result = askgate("eval", task_file(payment(), payment(amount=80)))
    first_table = result.stdout.partition("\n\n")[0]
    rows = {line.split()[0]: line.split()[1:] for line in first_table.splitlines()}
    assert rows["askgate"] == ["2", *["100.0", "(21-100)"] * 3]
    assert rows["altered"][:4] == ["1", "100.0", "(21-100)", "-"]
    assert rows["never-ask"] == ["2", "0.0", "(0-79)", "100.0", "(21-100)", "-"]
    assert rows.keys() >= {"always-ask", "substring"}


def test_eval_lists_failures_only_on_request(payment, task_file):
    tasks = task_file(payment("mislabelled", label={"ask": True}))
    assert "mislabelled" not in askgate("eval", tasks).stdout
    assert "mislabelled" in askgate("eval", tasks, "--failures").stdout
    assert "failures" not in records(askgate("eval", tasks, "--json"))[0]
    assert records(askgate("eval", tasks, "--json", "--failures"))[0]["failures"][0]["task"] == "mislabelled"


def test_eval_scores_the_good_tasks_and_reports_the_bad(payment, task_file):
    result = askgate("eval", "--json", task_file(payment(), "{oops"))
    assert (result.exit_code, records(result)[0]["tasks"]) == (2, 1)
    assert "line 2: not valid JSON" in result.stderr


@pytest.mark.parametrize("command", [["check"], ["check", "--json"], ["eval", "--failures"]])
def test_users_text_is_neither_markup_nor_an_escape_code(command, payment, task_file):
    task = payment(HOSTILE, arguments={"to": HOSTILE, HOSTILE: 1}, label={"ask": False, "kind": HOSTILE})
    output = askgate(*command, task_file(task, payment(now=HOSTILE))).output
    assert "[bold]x[/nope] :smile:" in output
    assert not {"\x1b", "\x9b", "\u202e"} & set(output)


@pytest.mark.parametrize(
    "command",
    [
        ["demo"],
        ["check", TOUR],
        ["judge", POLICY_TOUR, "--policy", PACK],
        ["eval", TOUR, POLICY_TOUR, "--policy", PACK, "--failures", "--repeats", 2],
    ],
)
def test_output_fits_80_columns_with_nothing_cut_off(command):
    lines = [line for line in askgate(*command).stdout.splitlines() if not line.startswith(str(TOUR.parent))]
    assert 40 < max(map(cell_len, lines)) <= 80
    assert not any(line.endswith("…") for line in lines)


def run_module(*arguments, **environment):
    command = [sys.executable, "-m", "askgate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, env=os.environ | environment)


def test_chinese_does_not_crash_a_terminal_that_lacks_it():
    assert rb"\u676d\u5dde" in run_module("demo", PYTHONIOENCODING="latin-1").stdout


def test_the_progress_bar_goes_to_a_terminals_standard_error_only():
    result = run_module("eval", TOUR, "--json", FORCE_COLOR="1", TERM="xterm")
    assert b" tasks " in result.stderr
    assert json.loads(result.stdout)["errors"] == []
