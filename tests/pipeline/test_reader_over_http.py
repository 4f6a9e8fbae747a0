"""The model reader through DSPy's real clients, against a server that these tests start on loopback."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import dspy
import pytest
from dspy.utils.callback import BaseCallback
from pipeline_stories import BOOK, LEAK, PLUMBER, VOUCHED, chat, note, notes, outcome, slot

from askgate import Gate


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.body))
        with suppress(ConnectionError):
            self.server.respond(self)

    def do_GET(self):
        loaded = {"models": [{"name": "small:latest", "context_length": self.server.context}]}
        self.send(200 if self.path == "/api/ps" and self.server.context else 404, json.dumps(loaded))

    def complete(self, reply, finish_reason="stop", tokens=700):
        message = {"role": "assistant", "content": json.dumps(reply)}
        completion = {
            "id": "1",
            "object": "chat.completion",
            "model": self.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": tokens, "completion_tokens": 40, "total_tokens": tokens + 40},
        }
        self.send(200, json.dumps(completion))

    def send(self, status, content, retry_after=None):
        self.send_response(status)
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content.encode())

    def stay_silent(self):
        self.server.closing.wait()

    def drip(self):
        self.send_response(200)
        self.end_headers()
        while not self.server.closing.wait(0.02):
            self.wfile.write(b" ")

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 32

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.context = None
        self.closing = threading.Event()
        self.respond = lambda handler: handler.complete(VOUCHED)

    def model(self, name="openai/small", **options):
        return dspy.LM(name, api_base=f"{self.address}/v1", api_key="test-key", **options)


@pytest.fixture
def server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture(params=["check", "acheck"])
def check(request):
    if request.param == "check":
        return lambda gate: gate.check(LEAK, BOOK, PLUMBER)
    return lambda gate: asyncio.run(gate.acheck(LEAK, BOOK, PLUMBER))


def test_an_openai_compatible_server_is_asked_by_chat_with_a_schema(server, check):
    verdict = check(Gate(server.model()))
    ((path, body),) = server.requests
    assert (path, body["response_format"]["type"]) == ("/v1/chat/completions", "json_schema")
    assert (verdict.action, verdict.usage.input_tokens, verdict.usage.output_tokens) == ("execute", 700, 40)
    assert verdict.usage.cost is None


def test_the_cost_is_given_where_the_price_is_known(server, check):
    assert 0 < check(Gate(server.model("openai/gpt-4o-mini"))).usage.cost < 0.01


@pytest.mark.parametrize("suffix", ["", "/", "/v1"])
def test_an_ollama_name_finds_its_server_with_or_without_v1(server, monkeypatch, suffix):
    monkeypatch.setenv("OLLAMA_API_BASE", server.address + suffix)
    assert Gate("ollama_chat/small").check(LEAK, BOOK, PLUMBER).action == "execute"
    ((path, body),) = server.requests
    assert (path, body["response_format"]["type"], body["temperature"]) == ("/v1/chat/completions", "json_schema", 0)


def test_nothing_is_cached_and_the_hosts_model_keeps_its_settings(server):
    model = server.model(cache=True)
    gate = Gate(model)
    assert gate.check(LEAK, BOOK, PLUMBER).cleared
    assert gate.check(LEAK, BOOK, PLUMBER).cleared
    assert len(server.requests) == 2
    assert (model.cache, model.num_retries, model.history, model.kwargs.get("timeout")) == (True, 3, [], None)


@pytest.mark.parametrize(
    ("respond", "warning"),
    [
        (lambda handler: handler.complete(VOUCHED, "length"), "cut short"),
        (lambda handler: handler.send(500, '{"error": {"message": "A pipe has burst"}}'), "HTTP 500"),
        (lambda handler: handler.send(401, '{"error": {"message": "bad key test-key"}}'), "API key"),
        (lambda handler: handler.send(200, "<html>"), "from code alone"),
        (lambda handler: None, "could not be reached"),
    ],
    ids=["cut short", "server error", "bad key", "not JSON", "hangs up"],
)
def test_a_failing_server_is_tried_once_and_leaves_codes_verdict(server, check, respond, warning):
    server.respond = respond
    verdict = check(Gate(server.model()))
    assert outcome(verdict) == outcome(Gate().check(LEAK, BOOK, PLUMBER))
    assert len(server.requests) == 1
    assert warning in verdict.warnings[0]
    assert "pipe" not in verdict.warnings[0]
    assert "test-key" not in verdict.warnings[0]


@pytest.mark.parametrize("respond", [Handler.stay_silent, Handler.drip])
def test_the_time_out_holds_even_while_bytes_trickle_in(server, check, respond):
    server.respond = respond
    verdict = check(Gate(server.model(timeout=0.3)))
    assert verdict.unresolved == ["trade"]
    assert "timed out (the limit is 0.3 s)" in verdict.warnings[0]


@pytest.mark.parametrize("retry_after", [0, None])
def test_a_rate_limit_is_retried(server, check, retry_after):
    server.respond = lambda handler: (
        handler.complete(VOUCHED) if len(server.requests) > 1 else handler.send(429, "{}", retry_after)
    )
    verdict = check(Gate(server.model()))
    assert (verdict.action, verdict.warnings, verdict.usage.model_calls) == ("execute", [], 1)
    assert server.requests[0] == server.requests[1]


@pytest.mark.parametrize(("retries", "retry_after", "tries"), [(2, 0, 3), (0, 0, 1), (2, 3600, 1)])
def test_retries_end_at_their_number_and_before_the_deadline(server, check, retries, retry_after, tries):
    server.respond = lambda handler: handler.send(429, "{}", retry_after)
    verdict = check(Gate(server.model(num_retries=retries)))
    assert (len(server.requests), verdict.unresolved) == (tries, ["trade"])
    assert "HTTP 429" in verdict.warnings[0]


@pytest.mark.parametrize("engine", ["auto", "litellm"])
@pytest.mark.parametrize(("options", "store"), [({}, False), ({"store": True}, True)])
def test_the_responses_api_is_told_to_keep_nothing(server, engine, options, store):
    server.respond = lambda handler: handler.send(400, "{}")
    Gate(server.model(model_type="responses", engine=engine, **options)).check(LEAK, BOOK, PLUMBER)
    ((path, body),) = server.requests
    assert (path, body["store"]) == ("/v1/responses", store)


def test_a_model_that_openai_serves_is_told_so_too():
    assert Gate("openai/gpt-4o-mini").pipeline.reader.model.kwargs["store"] is False


def test_the_hosts_callbacks_see_the_prompt(server):
    seen = []

    class Tracer(BaseCallback):
        def on_lm_start(self, call_id, instance, inputs):
            seen.append(inputs)

    with dspy.context(callbacks=[Tracer()]):
        Gate(server.model()).check(LEAK, BOOK, PLUMBER)
    assert "pipe" in str(seen)


@pytest.mark.parametrize(
    ("context", "tokens", "is_cut"),
    [(2048, 2048, True), (2048, 2030, True), (8192, 4096, False), (None, 4096, True), (None, 5000, False)],
)
def test_an_answer_to_a_prompt_that_ollama_cut_counts_for_nothing(server, check, context, tokens, is_cut):
    server.context, server.respond = context, lambda handler: handler.complete(VOUCHED, tokens=tokens)
    verdict = check(Gate(server.model("ollama_chat/small")))
    assert (verdict.cleared, "num_ctx" in str(verdict.warnings)) == (not is_cut, is_cut)


def test_ollamas_own_options_go_to_its_own_path(server):
    reply = {"message": {"role": "assistant", "content": json.dumps(VOUCHED)}, "done": True, "done_reason": "stop"}
    server.respond = lambda handler: handler.send(200, json.dumps(reply | {"prompt_eval_count": 9, "eval_count": 9}))
    assert Gate(server.model("ollama_chat/small", num_ctx=8192)).check(LEAK, BOOK, PLUMBER).cleared
    ((path, body),) = [each for each in server.requests if each[0] != "/api/show"]  # LiteLLM asks about the model
    assert (path, body["options"]["num_ctx"], body["format"]["type"]) == ("/api/chat", 8192, "object")


def pay(to: str, amount: float):
    """Send money."""


@pytest.mark.parametrize("hold", [False, True])
def test_a_review_that_times_out_holds_the_call_if_the_host_says_so(server, hold):
    server.respond = Handler.stay_silent
    gate = Gate(server.model(timeout=0.1), settings={"review_irreversible": True, "hold_unreviewed": hold})
    asked = ("Send Mia 60 dollars", pay, {"to": "Mia", "amount": 60})
    verdict = gate.check(*asked, thread="t")
    assert (verdict.cleared, verdict.unresolved) == (not hold, ["$action"] * hold)
    if hold:
        assert slot(verdict, "$action").rule == "unreviewed"
        assert gate.answer(verdict.id, {"$action": "yes"}).cleared


ROOMS = ["attic", "cellar", "garage", "kitchen", "pantry", "porch"]


@pytest.fixture
def crowded_gate(server):
    """Answers nobody until everybody is waiting, then quotes each user's own words."""
    everybody = threading.Barrier(len(ROOMS), timeout=30)

    def respond(handler):
        everybody.wait()
        said = json.loads(handler.body["messages"][-1]["content"].splitlines()[1])[0]["text"]
        handler.complete(notes(note("trade", "stated", said), note("$action", "stated", said)))

    server.respond = respond
    return Gate(server.model())


def assert_each_got_its_own(verdicts):
    assert [slot(verdict, "trade").quote for verdict in verdicts] == [f"The {room} is flooding" for room in ROOMS]
    assert {(verdict.usage.model_calls, verdict.usage.input_tokens) for verdict in verdicts} == {(1, 700)}


def test_threads_share_one_gate_without_mixing_their_checks(crowded_gate):
    with ThreadPoolExecutor(len(ROOMS)) as pool:
        calls = [pool.submit(crowded_gate.check, chat(f"The {room} is flooding"), BOOK, PLUMBER) for room in ROOMS]
    assert_each_got_its_own([call.result() for call in calls])


def test_async_checks_wait_for_the_model_together(crowded_gate):
    async def check_all():
        return await asyncio.gather(*(crowded_gate.acheck(f"The {room} is flooding", BOOK, PLUMBER) for room in ROOMS))

    assert_each_got_its_own(asyncio.run(check_all()))


@pytest.mark.parametrize("engine", ["auto", "litellm"])
def test_no_connection_is_opened_but_to_the_model(server, engine, tmp_path):
    program = f"""
import sys
elsewhere = []
def guard(event, args):
    place = args[:2] if event == "socket.getaddrinfo" else args[1] if event == "socket.connect" else None
    if place and tuple(place[:2]) != ("127.0.0.1", {server.server_port}):
        elsewhere.append(place)
        raise OSError("blocked by the test")
sys.addaudithook(guard)
import askgate, dspy
model = dspy.LM("openai/gpt-4o-mini", api_base="{server.address}/v1", api_key="test-key", engine="{engine}")
verdict = askgate.Gate(model).check({LEAK}, {BOOK}, {PLUMBER})
assert verdict.cleared and verdict.usage.cost and not elsewhere, (verdict.warnings, verdict.usage, elsewhere)
"""
    env = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM_")}
    env["DSPY_CACHEDIR"] = str(tmp_path)
    done = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(tmp_path.iterdir()) == []
