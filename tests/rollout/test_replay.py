import gzip
import json
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

from askgate import Gate
from askgate.cli import app
from askgate.integrations import Call, Guard
from askgate.rollout.replay import replay
from askgate.rollout.sources import read_calls

DATA = Path(__file__).parents[2] / "data"
SCHEMA = {
    "type": "object",
    "properties": {"to": {"type": "string"}, "amount": {"type": "number"}},
    "required": ["to", "amount"],
}
PAY = {"name": "pay", "description": "Send money", "parameters": SCHEMA}
ASKED, RIGHT, WRONG = "Send Mia 60 dollars", {"to": "Mia", "amount": 60}, {"to": "Mia", "amount": 80}


def calling(*arguments, name="pay"):
    calls = [{"id": f"c{n}", "function": {"name": name, "arguments": each}} for n, each in enumerate(arguments, 1)]
    return {"role": "assistant", "tool_calls": calls}


def run(id, *arguments, **fields):
    return {"id": id, "messages": [ASKED, calling(*arguments)], "tools": [PAY]} | fields


def askgate(*arguments, input=None):
    return CliRunner().invoke(
        app, ["replay", *map(str, arguments)], input, env={"COLUMNS": "200"}, catch_exceptions=False
    )


def lines(*records):
    return "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in records)


def actions(result):
    return [(each["run"], each["call_id"], each["action"]) for each in map(json.loads, result.stdout.splitlines())]


def rows(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


def test_each_call_gets_a_verdict_in_order_from_what_was_said_before_it():
    later = run("b", WRONG)
    later["messages"] += ["Make it 80 dollars", calling(WRONG)]
    result = askgate("-", "--json", input=lines(run("a", RIGHT, WRONG), later))
    assert actions(result) == [("a", "c1", "execute"), ("a", "c2", "ask"), ("b", "c1", "ask"), ("b", "c1", "execute")]
    assert result.exit_code == 0


FORMATS = {
    "responses": (
        {"type": "function_call", "call_id": "c1", "name": "pay", "arguments": json.dumps(WRONG)},
        [PAY, {"type": "web_search"}],
    ),
    "anthropic": (
        {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "pay", "input": WRONG}]},
        [{"name": "pay", "input_schema": SCHEMA}],
    ),
    "langchain": (
        {"type": "ai", "data": {"content": "", "tool_calls": [{"id": "c1", "name": "pay", "args": WRONG}]}},
        [PAY],
    ),
    "vercel": (
        {
            "role": "assistant",
            "parts": [
                {"type": "tool-pay", "toolCallId": "c1", "state": "output-available", "input": WRONG, "output": WRONG}
            ],
        },
        {"pay": {"inputSchema": SCHEMA}},
    ),
    "bedrock": (
        {"role": "assistant", "content": [{"toolUse": {"toolUseId": "c1", "name": "pay", "input": WRONG}}]},
        {"tools": [{"toolSpec": {"name": "pay", "inputSchema": {"json": SCHEMA}}}]},
    ),
    "gemini": (
        {"role": "model", "parts": [{"functionCall": {"id": "c1", "name": "pay", "args": WRONG}}]},
        [{"functionDeclarations": [{"name": "wait"}, PAY]}],
    ),
}


@pytest.mark.parametrize(("turn", "tools"), FORMATS.values(), ids=FORMATS)
def test_a_log_may_be_in_any_vendors_format(turn, tools):
    result = askgate("-", "--json", input=lines({"id": 7, "messages": [ASKED, turn], "tools": tools}))
    assert (actions(result), json.loads(result.stdout)["unresolved"]) == ([(7, "c1", "ask")], ["amount"])


def test_a_system_prompt_beside_the_messages_is_evidence():
    logged = run(
        "a", RIGHT, messages=["Send 60 dollars to my payee", calling(RIGHT)], system="The user's payee is Mia."
    )
    assert json.loads(askgate("-", "--json", input=lines(logged)).stdout)["slots"][0]["source"] == "system"


@pytest.mark.parametrize("form", ["list", "indented", "gzip", "windows"])
def test_a_log_may_be_saved_in_other_ways(file, form):
    runs = [run("a", RIGHT), run("b", WRONG)]
    name, text = {
        "list": ("log.json", json.dumps(runs, indent=2)),
        "indented": ("log.json", "\n".join(json.dumps(each, indent=4) for each in runs)),
        "gzip": ("log.jsonl.gz", gzip.compress(lines(*runs).encode())),
        "windows": ("log.jsonl", "\ufeff" + lines(*runs).replace("\n", "\r\n\r\n")),
    }[form]
    assert actions(askgate(file(name, text), "--json")) == [("a", "c1", "execute"), ("b", "c1", "ask")]


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (b'{"id": "cut', "not valid JSON"),
        (b"{", "not valid JSON"),
        (b'{"id": "caf\xe9"}', "not UTF-8"),
        (b"3", "a run must be an object"),
        (b'{"message": []}', 'Write "messages"'),
        (json.dumps(run("x", '{"to": ')).encode(), '"arguments" is not valid JSON'),
        (json.dumps(run("x", RIGHT, tools=[])).encode(), '"pay" has no schema'),
        (json.dumps(run("x", RIGHT, now="soon")).encode(), "now"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_are_checked(file, bad, complaint):
    log = file("log.jsonl", lines(run("a", RIGHT)).encode() + bad + b"\n" + lines(run("b", RIGHT)).encode())
    result = askgate(log, "--json")
    assert ([each[0] for each in actions(result)], result.exit_code) == (["a", "b"], 2)
    assert "log.jsonl, line 2" in result.stderr
    assert complaint in result.stderr


def test_missing_schemas_are_named_once_and_can_be_given_or_skipped(file):
    log = file("log.jsonl", lines(run("a", RIGHT, RIGHT, tools=None), run("b", RIGHT)))
    assert askgate(log).stderr.count("has no schema") == 1
    assert len(actions(askgate(log, "--json", "--tools", file("tools.json", json.dumps([PAY]))))) == 3
    assert askgate(log, "--hints", file("hints.yaml", "tools: {pay: {mode: skip}}")).exit_code == 0


def test_a_hint_may_name_a_tool_that_was_offered_and_never_called(file):
    hints = file("hints.yaml", "tools: {wait: {mode: skip}, pya: {mode: skip}}")
    result = askgate("-", "--hints", hints, input=lines(run("a", RIGHT, tools=[PAY, PAY | {"name": "wait"}])))
    assert result.stderr == 'warning: The hints name "pya", which matches no tool. Did you mean "pay"?\n'


def test_a_missing_log_stops_the_replay_before_it_starts(file):
    result = askgate(file("log.jsonl", lines(run("a", RIGHT))), "absent.jsonl", "--json")
    assert (result.stdout, result.exit_code, "absent.jsonl does not exist" in result.stderr) == ("", 2, True)


def test_the_log_is_read_only_as_far_as_it_is_checked():
    calls = iter(list(read_calls([str(DATA / "runs/library.jsonl")]))[:3])
    next(replay(Gate, calls))
    assert len(list(calls)) == 2


def test_the_report_counts_calls_and_runs_and_shows_the_question():
    result = askgate("-", input=lines(run("a", RIGHT, WRONG), run("b", RIGHT), run("c", RIGHT)))
    assert "pay 4 1 (25.0%) 2 (66.7%)" in rows(result)
    assert "example standard input, line 1, call 2" in rows(result)
    assert f"user sees {Gate().check(ASKED, PAY, WRONG).prompt.splitlines()[0]}" in rows(result)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_secrets_and_escape_codes_are_not_printed(file, options):
    hints = file("hints.yaml", "tools: {pay: {arguments: {to: {secret: true}}}}")
    log = lines(run("a", {"to": "zq-44718", "amount": 80, "memo": "\x1b[2J"}))
    printed = askgate("-", "--hints", hints, *options, input=log).stdout
    assert ("********" in printed, "zq-44718" in printed, "\x1b" in printed) == (True, False, False)


def test_a_replay_is_compared_with_a_saved_one(file, tmp_path):
    askgate("-", "--out", saved := tmp_path / "before.jsonl", input=lines(run("a", RIGHT, WRONG), run("gone", RIGHT)))
    options = ["-", "--against", saved, "--hints", file("hints.yaml", "tools: {pay: {confirm: true}}")]
    log = lines(run("new", RIGHT), run("a", RIGHT, WRONG))
    shown = rows(askgate(*options, input=log))
    assert {"pay 2 1 0 1", "verdict execute -> ask ($action)"} <= set(shown)
    assert "Not compared: 1 only in this replay, 1 only in the saved one." in shown
    printed = map(json.loads, askgate(*options, "--json", input=log).stdout.splitlines())
    assert [each["before"] and each["before"]["action"] for each in printed] == [None, "execute", "ask"]


def test_out_spoils_neither_the_log_nor_an_earlier_replay(file):
    log, saved = file("log.jsonl", lines(run("a", RIGHT))), file("saved.jsonl", "earlier")
    assert askgate(log, "--out", log).exit_code == askgate(log, "absent.jsonl", "--out", saved).exit_code == 2
    assert (log.read_text(), saved.read_text()) == (lines(run("a", RIGHT)), "earlier")
    assert "no replay's verdict" in askgate(log, "--against", log).stderr


def test_a_shadow_store_is_replayed_under_new_hints(file, tmp_path):
    gate = Gate(store=tmp_path / "shadow.db")
    for thread, arguments in (("a", RIGHT), ("b", WRONG)):
        Guard(gate, shadow=True).review([ASKED, calling(arguments)], [Call("c1", PAY, arguments)], thread=thread)
    gate.thread("b").add([ASKED, calling(WRONG), "Make it 80 dollars"])
    gate.close()
    assert actions(askgate(tmp_path / "shadow.db", "--json")) == [("a", "c1", "execute"), ("b", "c1", "ask")]
    hints = file("hints.yaml", 'tools: {"p*": {confirm: true}}')
    assert actions(askgate(tmp_path / "shadow.db", "--json", "--hints", hints))[0] == ("a", "c1", "ask")


def test_shared_analysis_and_workers_change_no_verdict():
    calls = list(read_calls([str(DATA / "rollout/log.jsonl"), str(DATA / "runs/library.jsonl")]))
    calls += [calls[index] for index in sorted(random.Random(0).choices(range(len(calls)), k=80), reverse=True)]
    alone = [call.task.run(Gate()).masked().model_dump(exclude={"id", "usage"}) for call in calls]
    for workers in (1, 2):
        assert [each.verdict.model_dump(exclude={"id", "usage"}) for each in replay(Gate, calls, workers)] == alone
