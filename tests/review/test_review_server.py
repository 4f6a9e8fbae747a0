"""The command, and whom its server answers."""

import json
import signal
from contextlib import closing
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

import pytest
from reviewing import PAY, command, payments, review_of, run, tasks_in, tool
from typer.testing import CliRunner

from askgate.cli import app
from askgate.rollout.review.server import ReviewServer


@pytest.fixture
def out(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def server(task_file, out):
    with ReviewServer(review_of(task_file(*payments(1)), out)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def request(url, path, body=None, **headers):
    address = urlsplit(url)
    with closing(HTTPConnection(address.netloc)) as connection:
        headers = {"Authorization": f"Bearer {address.fragment}"} | headers
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def first_call(url):
    return json.loads(request(url, "/state")[1])["call"]["id"]


def test_the_command_serves_until_it_is_interrupted(task_file, out):
    with command(task_file(*payments(1), "{broken"), "--out", out) as (process, url):
        assert urlsplit(url).hostname == "127.0.0.1"
        assert request(url, "/label", {"id": first_call(url), "right": True})[0] == 200
        assert len(tasks_in(out)) == 1
        process.send_signal(signal.SIGINT)
        assert "1 of 2 calls have a label" in process.stdout.read()
        assert process.wait() == 0


def test_hints_skip_a_tool_mask_its_secret_and_stay_with_the_task(task_file, out, monkeypatch):
    def label_each(server):
        while call := server.review.state()["call"]:
            server.review.label(call["id"], is_right=True)

    monkeypatch.setattr(ReviewServer, "serve_forever", label_each)
    calls = ("pay", {"to": "Mia", "amount": 60}), ("unlock", {"word": "marzipan"})
    tools = PAY, tool("unlock", word={"type": "string"})
    log = task_file(run("a", "Pay Mia 60 dollars, then unlock with marzipan.", *calls, tools=tools))
    hints = "tools: {unlock: {mode: skip, arguments: {word: {secret: true}}}, pay: {confirm: true}, refnud: {}}"
    done = CliRunner().invoke(app, ["review", log, "--out", str(out), "--hints", task_file(hints, name="hints.yaml")])
    assert done.exit_code == 0, done.output
    (task,) = tasks_in(out)
    assert task["messages"][0]["content"] == "Pay Mia 60 dollars, then unlock with ********."
    assert task["tool"]["x-askgate"]["confirm"]
    assert "refnud" in done.stderr


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 403),
        ({"Host": "other.example:PORT", "Origin": "http://other.example:PORT"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer é"}, 401),
    ],
)
def test_another_sites_request_reads_and_changes_nothing(headers, status, server, out):
    headers = {name: value.replace("PORT", str(server.server_port)) for name, value in headers.items()}
    for path, body in ("/state", None), ("/label", {"id": first_call(server.url), "right": True}):
        answer = request(server.url, path, body, **headers)
        assert (answer[0], list(json.loads(answer[1]))) == (status, ["error"])
    assert not out.exists()


def test_the_page_is_on_loopback_and_holds_neither_the_token_nor_a_call(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    for path in "/", "/review.js", "/review.css":
        status, text, headers = request(server.url, path, Authorization="")
        assert status == 200
        assert not any(word in text for word in (server.token, "Mia", "://"))
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert request(server.url, "/../server.py")[0] == 404


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"right": "no"}, "right: "),
        ({"id": "another"}, "no such call"),
        ({"wrong": ["colour"]}, "no argument 'colour'"),
        ({"right": True, "wrong": ["to"]}, "A right call has no wrong argument"),
    ],
)
def test_a_bad_label_is_refused_with_its_cause(changes, complaint, server, out):
    status, text, _ = request(server.url, "/label", {"id": first_call(server.url), "right": False} | changes)
    assert status in (400, 409)
    assert complaint in json.loads(text)["error"]
    assert not out.exists()


def test_bad_options_are_named(task_file, out, server):
    log, silent = task_file(*payments(1)), task_file({"messages": ["Hello"]}, name="silent.jsonl")
    for words, complaint in [
        ([log, "--out", log], "would overwrite this log"),
        ([log, "--out", out / "deeper.jsonl"], "cannot write the labels"),
        ([log, "--out", out, "--random-share", "20"], "from 0 to 1"),
        ([log, "--out", out, "--port", server.server_port], "Give --port another"),
        ([silent, "--out", out], "no call to label"),
    ]:
        done = CliRunner().invoke(app, ["review", *map(str, words)])
        assert (done.exit_code, complaint in done.stderr) == (2, True), done.output
