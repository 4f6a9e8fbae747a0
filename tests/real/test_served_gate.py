"""Two workers of `askgate serve` on one PostgreSQL store."""

import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Barrier

import pytest
from real.gate_server import serving

pytestmark = pytest.mark.real
ROOT = Path(__file__).resolve().parents[2]
RETURNS = ROOT / "data/policies/returns.yaml"


@pytest.fixture(scope="module")
def server(postgres):
    with postgres.database() as url, serving("--store", url, "--policy", RETURNS, workers=2) as server:
        yield server


@contextmanager
def paused(process):
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


@pytest.fixture
def clients(server):
    """Eight open connections to each worker: while one worker is paused, only the other can accept them."""
    with ExitStack() as stack:
        clients = [stack.enter_context(server.client()) for _ in range(16)]
        for worker, half in zip(server.workers, (clients[:8], clients[8:]), strict=True):
            with paused(worker):
                for client in half:
                    client.get("/healthz").raise_for_status()
        yield clients


def test_of_16_racing_claims_over_two_workers_one_gets_200(clients, payment):
    def claim(client, verdict):
        start.wait(60)
        return client.post("/v1/claim", json={"verdict": verdict})

    start = Barrier(16)
    with ThreadPoolExecutor(16) as pool:
        for thread in (None, None, "a", "b", "c"):
            verdict = clients[0].post("/v1/check", json=payment(thread=thread)).json()["id"]
            claims = list(pool.map(claim, clients, [verdict] * 16))
            assert Counter(each.status_code for each in claims) == {200: 1, 409: 15}
            clients[-1].post("/v1/record", json={"verdict": verdict, "happened": True, "result": "paid"})
            assert [each.json()["result"] for each in pool.map(claim, clients, [verdict] * 16)] == ["paid"] * 16


def test_one_worker_asks_and_the_other_takes_the_answer_with_the_one_token_that_was_printed(server, clients, payment):
    asked = clients[0].post("/v1/check", json=payment(amount=90, thread="asked", user="ana")).json()
    answer = {"verdict": asked["id"], "answers": {"amount": 60}, "user": "ana"}
    assert (asked["action"], clients[-1].post("/v1/answer", json=answer).json()["action"]) == ("ask", "execute")
    assert server.log.read_text().count("ASKGATE_TOKEN=") == 1


def test_the_manuals_request_gets_a_question(server):
    request = re.search(r"^curl .*?(?=```)", (ROOT / "docs/server.md").read_text("utf-8"), re.MULTILINE | re.DOTALL)[0]
    command = ["sh", "-c", request.replace("http://127.0.0.1:8000", server.url)]
    printed = subprocess.check_output(command, env={"PATH": os.environ["PATH"], "ASKGATE_TOKEN": server.token})
    assert json.loads(printed)["unresolved"] == ["amount"]


def test_schemathesis_finds_no_500_and_no_response_that_the_document_lacks(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--checks", checks]
    command += ["--header", f"Authorization: Bearer {server.token}", "--phases", "examples,coverage,fuzzing"]
    command += ["--seed", "1", "--max-examples", "15", "--suppress-health-check", "all", "--no-color"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 6" in done.stdout
    assert "Traceback" not in server.log.read_text()
