import json
from pathlib import Path

import pytest
from parsed_pages import Page
from typer.testing import CliRunner

from askgate.cli import app


def askgate_eval(*arguments):
    return CliRunner().invoke(app, ["eval", *map(str, arguments)], catch_exceptions=False)


def test_the_report_is_written_beside_the_json_even_with_a_bad_task(payment, task_file, tmp_path):
    report = tmp_path / "report.html"
    report.write_text("the last run's")
    result = askgate_eval(task_file(payment("转账", label={"ask": True}), "{oops"), "--json", "--report", report)
    assert (result.exit_code, json.loads(result.stdout)["tasks"]) == (2, 1)
    assert Page(report.read_text(encoding="utf-8")).texts("h4")[0].startswith("转账")


@pytest.mark.parametrize("name", ["no/such/folder.html", "."])
def test_an_unwritable_path_is_found_before_any_task_is_read(tmp_path, name):
    result = askgate_eval(tmp_path / "absent.jsonl", "--report", tmp_path / name)
    assert result.exit_code == 2
    assert "cannot write the report" in result.stderr


def test_forgetting_the_reports_name_does_not_cost_a_task_file(payment, task_file):
    first, second = task_file(payment(), name="a.jsonl"), task_file(payment(), name="b.jsonl")
    assert askgate_eval("--report", first, second).exit_code == 2
    assert json.loads(Path(first).read_text()) == payment()


def test_a_run_that_fails_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "old.html").write_text("the last run's")
    for name in ("old.html", "new.html"):
        assert askgate_eval(tmp_path / "absent.jsonl", "--report", tmp_path / name).exit_code == 2
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"old.html": "the last run's"}
