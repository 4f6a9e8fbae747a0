"""The TypeScript client and its example, type-checked and then run against a real server."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from real.gate_server import serving
from real.installing import SERVERS, from_conda_forge, run

pytestmark = pytest.mark.real
ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/typescript.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def npm(tmp_path_factory):
    """Runs npm in a built copy of the client, with a server to talk to. Gives what it printed."""

    def npm(*words):
        done = subprocess.run(["npm", *words], cwd=copy, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    copy = tmp_path_factory.mktemp("typescript") / "client"
    shutil.copytree(ROOT / "clients/typescript", copy, ignore=shutil.ignore_patterns("node_modules", "dist"))
    environment = os.environ | {"PATH": _path_with_node(), "npm_config_update_notifier": "false"}
    run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], cwd=copy, env=environment)
    (copy / "examples/manual.ts").write_text(re.search(r"```ts\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    npm("run", "build")
    (copy / "hints.yaml").write_text("tools: {tip: {mode: shadow}}")
    with serving("--policy", ROOT / "data/policies/returns.yaml", "--hints", copy / "hints.yaml") as server:
        environment |= {"ASKGATE_URL": server.url, "ASKGATE_TOKEN": server.token}
        yield npm


def _path_with_node():
    path = os.pathsep.join([os.environ["PATH"], str(SERVERS / "nodejs/bin")])
    if not shutil.which("npm", path=path):
        from_conda_forge("nodejs", SERVERS / "nodejs")
    return path


def test_the_clients_own_tests_pass(npm):
    assert "a guess is asked about" in npm("test")


def test_the_vercel_example_prints_what_the_manual_shows(npm):
    printed = npm("run", "--silent", "example")
    assert "Bank: sent 60 to Mia" in printed
    assert f"```text\n{printed}```" in PAGE


def test_the_manuals_example_prints_what_it_shows(npm):
    assert f"```text\n{npm('exec', '--call', 'node dist/examples/manual.js')}```" in PAGE
