"""`askgate serve`: what it refuses to start with, and one process on a port."""

import json
import sys

import pytest
from real.gate_server import serving
from typer.testing import CliRunner

from askgate.cli import app


@pytest.mark.parametrize(
    ("options", "token", "named"),
    [
        (["--workers", "2"], "", "--store"),
        (["--workers", "2", "--store", "sqlite:///:memory:"], "", "--store"),
        (["--policy", "absent.yaml"], "", "absent.yaml"),
        (["--hints", "absent.yaml"], "", "absent.yaml"),
        (["--host", ""], "", "--host"),
        ([], "芝麻", "ASKGATE_TOKEN"),
    ],
)
def test_a_bad_option_stops_it_before_it_listens(options, token, named, monkeypatch):
    monkeypatch.setattr("uvicorn.run", lambda *_, **__: pytest.fail("It started."))
    result = CliRunner().invoke(app, ["serve", *options], env={"ASKGATE_TOKEN": token})
    assert (result.exit_code, result.stdout) == (2, "")
    assert named in result.stderr


def test_without_the_extra_it_gives_the_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "askgate.server.workers", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = CliRunner().invoke(app, ["serve"])
    assert result.exit_code == 2
    assert 'pip install "askgate[serve]"' in result.stderr


def test_it_listens_on_loopback_with_the_token_that_is_set_and_limits_a_chunked_body(payment):
    with serving("--max-body", "1", token="sesame") as server, server.client() as client:
        assert server.url.startswith("http://127.0.0.1:")
        task = json.dumps(payment()).encode()
        too_large = client.post("/v1/check", content=iter([task, *[b" " * 100_000] * 30]))
        assert (too_large.request.headers["Transfer-Encoding"], too_large.status_code) == ("chunked", 413)
        assert client.post("/v1/check", content=iter([task])).json()["action"] == "execute"
        assert "sesame" not in server.log.read_text()
