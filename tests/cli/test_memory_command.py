import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from askgate import Gate
from askgate.cli import app
from askgate.errors import OutcomeUnknown


def askgate(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"COLUMNS": "80"}, catch_exceptions=False)


@pytest.fixture
def gate(shared_store, payment):
    """Ana corrected a guess in t1, and Bo's payment in t2 cleared at once."""
    with closing(Gate(store=shared_store)) as gate:
        tool = payment()["tool"]
        guess = gate.check("Send Mia the rent.", tool, {"to": "Mia", "amount": 80}, thread="t1", user="ana")
        gate.answer(guess.id, {"amount": 950})
        gate.check("Send Kai 5 dollars.", tool, {"to": "Kai", "amount": 5}, thread="t2", user="bo")
        gate.preferences("ana")["currency"] = "EUR\x1b[2J"
        yield gate


@pytest.fixture
def memory(gate, shared_store):
    return lambda *arguments: askgate("memory", *arguments, "--store", shared_store)


def found(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def threads(memory, *options):
    return [each["thread"] for each in found(memory("list", "--json", *options))["threads"]]


def test_list_shows_everyones_threads_or_one_users(memory):
    assert (threads(memory), threads(memory, "--user", "bo")) == (["t1", "t2"], ["t2"])
    shown = memory("list").stdout
    assert "t1 of ana" in shown
    assert 'currency = "EUR' in shown
    assert "\x1b" not in shown


def test_an_export_has_all_of_one_user_and_nothing_of_another(gate, memory):
    gate.thread("t1", user="ana").state["step"] = "paying"
    result = memory("export", "--user", "ana")
    exported = found(result)
    [thread] = exported["threads"]
    assert (exported["version"], exported["preferences"][0]["name"]) == (1, "currency")
    assert thread["messages"][0]["message"]["content"] == "Send Mia the rent."
    assert [each["verdict"]["action"] for each in thread["verdicts"]] == ["ask", "execute"]
    assert (thread["answers"][0]["answer"]["value"], thread["state"]) == (950, {"step": "paying"})
    assert "Kai" not in result.stdout


def test_exported_tasks_are_read_by_eval(memory, tmp_path):
    assert memory("export", "--tasks", "--out", tmp_path / "tasks.jsonl").exit_code == 0
    scores = found(askgate("eval", tmp_path / "tasks.jsonl", "--json"))
    assert (scores["tasks"], scores["caught"]["value"]) == (1, 1)


def test_an_export_never_overwrites_a_file(memory, tmp_path):
    (tmp_path / "kept").write_text("last month's")
    assert memory("export", "--out", tmp_path / "kept").exit_code == 2
    assert (tmp_path / "kept").read_text() == "last month's"


def test_the_operator_forgets_a_thread_without_naming_its_user(gate, memory):
    assert found(memory("forget", "--thread", "t1", "--json")) == {"threads": 1, "preferences": 0}
    assert (threads(memory), list(gate.preferences("ana"))) == (["t2"], ["currency"])


def test_forgetting_a_user_takes_their_preferences_too(gate, memory):
    assert found(memory("forget", "--user", "ana", "--json")) == {"threads": 1, "preferences": 1}
    assert (threads(memory), list(gate.preferences("ana"))) == (["t2"], [])


def test_nothing_is_forgotten_by_omission_or_under_the_wrong_user(memory):
    for options in ([], ["--user", ""], ["--thread", "", "--user", "ana"], ["--thread", "t1", "--user", "bo"]):
        assert memory("forget", *options).exit_code == 2
    assert "nothing is stored" in memory("forget", "--user", "anna").stderr
    assert threads(memory) == ["t1", "t2"]


def test_expire_takes_an_age_with_its_unit(memory):
    assert [memory("expire", "--older-than", age).exit_code for age in ("30", "-1d", "3M")] == [2, 2, 2]
    assert found(memory("expire", "--older-than", "30d", "--json")) == {"threads": 0}
    assert found(memory("expire", "--older-than", "0s", "--json")) == {"threads": 2}


def test_an_unknown_outcome_waits_until_it_is_recorded(gate, memory, payment):
    def crash(**_):
        raise OutcomeUnknown("the bank hung up")

    task = payment()
    verdict = gate.check(task["messages"], task["tool"], task["arguments"])
    with pytest.raises(OutcomeUnknown):
        gate.run(verdict.id, crash)
    [waiting] = found(memory("list", "--json"))["waiting"]
    assert (waiting["verdict"], waiting["reason"]) == (verdict.id, "outcome unknown")
    assert memory("record", verdict.id).exit_code == 2
    assert memory("record", verdict.id, "--happened", "--result", '{"receipt": 7}').exit_code == 0
    assert gate.run(verdict.id, crash) == {"receipt": 7}
    assert found(memory("list", "--json"))["waiting"] == []


def test_a_handoff_waits_until_it_is_recorded(gate, memory, payment):
    verdict = gate.check("Send some money.", payment()["tool"], {}, thread="t3")
    for amount in ("some", "lots", "enough"):
        verdict = gate.answer(verdict.id, {"amount": amount})
    assert f"{verdict.id} handed off" in memory("list").stdout
    assert memory("record", verdict.id, "--not-happened", "--note", "No reply by phone.").exit_code == 0
    assert found(memory("list", "--json"))["waiting"] == []


def test_a_strange_verdict_is_one_line(memory):
    result = memory("record", "0" * 32, "--happened")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)


@pytest.mark.parametrize(
    "command", ["list", "export", "forget --user ana", "expire --older-than 1d", "record abc --happened"]
)
def test_a_mistyped_store_is_not_created(command, tmp_path):
    for store in (tmp_path / "typo.db", f"sqlite:///{tmp_path}/typo.db", "sqlite://"):
        assert askgate("memory", *command.split(), "--store", store).exit_code == 2
    assert list(tmp_path.iterdir()) == []


def test_another_programs_database_gains_no_tables(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.execute("CREATE TABLE orders (id)")
        assert askgate("memory", "list", "--store", tmp_path / "shop.db").exit_code == 2
        assert shop.execute("SELECT name FROM sqlite_master").fetchall() == [("orders",)]


def test_a_damaged_store_is_one_line(payment, task_file, tmp_path):
    (tmp_path / "store.db").write_text("not a database " * 50)
    for command in (["memory", "list"], ["check", task_file(payment())], ["chat", task_file(payment())]):
        result = askgate(*command, "--store", tmp_path / "store.db")
        assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
