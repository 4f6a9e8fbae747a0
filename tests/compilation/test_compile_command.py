"""The command against an OpenAI-compatible server on this machine."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from classroom import annotate_tasks, learning
from typer.testing import CliRunner

from askgate.cli import app

KEY = "sk-never-saved"
READER = ["--reader", "openai/pupil"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        content = json.dumps(learning([str(message["content"]) for message in request["messages"]]))
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
        body = json.dumps({"id": "1", "model": "pupil", "choices": [choice]}).encode()
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status = [], 200
        monkeypatch.setenv("OPENAI_API_BASE", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def tasks(task_file):
    return task_file(*annotate_tasks())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "program.json"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.mark.parametrize("optimizer", ["bootstrap", "mipro", "gepa"])
def test_every_request_is_counted_and_the_file_holds_no_key_or_address(optimizer, server, tasks, out):
    done = run("compile", tasks, "--out", out, *READER, "--optimizer", optimizer, "--max-calls", 50, "--json")
    report = json.loads(done.stdout)
    assert done.exit_code == 0
    assert f"At most {report['calls_planned']} model calls" in done.stderr
    assert len(server.requests) == report["calls_made"] <= report["calls_planned"] <= 50
    assert not any(secret in out.read_text(encoding="utf-8") for secret in (KEY, "127.0.0.1", "pupil"))


def test_other_commands_use_the_program(server, tasks, out):
    assert "is better on the held-out tasks" in run("compile", tasks, "--out", out, *READER).stdout
    checked = run("check", tasks, *READER, "--program", out, "--json")
    assert {json.loads(line)["action"] for line in checked.stdout.splitlines()} == {"execute"}


def test_a_dry_run_states_the_calls_and_makes_none(server, tasks, out):
    done = run("compile", tasks, "--out", out, *READER, "--dry-run")
    assert (done.exit_code, server.requests, out.exists()) == (0, [], False)
    assert done.stdout.startswith("At most 16 model calls")


@pytest.mark.parametrize("status", [500, 429])
def test_a_failing_server_is_not_retried_and_leaves_no_file(server, tasks, out, status):
    server.status = status
    done = run("compile", tasks, "--out", out, *READER)
    assert (done.exit_code, len(server.requests), out.exists()) == (1, 4, False)
    assert "failed throughout" in done.stderr


def test_a_path_that_cannot_be_written_is_refused_before_any_call(server, tasks, tmp_path):
    for out in (tmp_path / "absent" / "program.json", tmp_path, tasks):
        assert run("compile", tasks, "--out", out, *READER).exit_code == 2
    assert server.requests == []


def test_a_bad_task_is_named_and_the_program_is_still_written(server, task_file, out):
    done = run("compile", task_file(*annotate_tasks(), "{broken"), "--out", out, *READER)
    assert (done.exit_code, out.exists()) == (2, True)
    assert "line 13" in done.stderr
