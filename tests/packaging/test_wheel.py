import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
IMPORT_EVERY_MODULE = """
import importlib, pkgutil, askgate
for module in pkgutil.walk_packages(askgate.__path__, "askgate."):
    if not module.name.startswith("askgate.modules.local."):  # these need the local extra
        try:
            importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            print(f"{module.name}: {error}")
"""
HIDE_THE_FRAMEWORKS = """
import sys
sys.modules.update(dict.fromkeys(["agents", "langchain", "langchain_core", "langgraph", "mcp", "pydantic_ai"]))
"""
EXTRAS = {
    "langchain": "langchain",
    "langgraph": "langchain",
    "mcp": "mcp",
    "openai_agents": "openai-agents",
    "pydantic_ai": "pydantic-ai",
}


def assert_only_adapters_fail_and_name_their_extras(output):
    errors = dict(line.removeprefix("askgate.integrations.").split(": ", 1) for line in output.splitlines())
    for adapter, extra in EXTRAS.items():
        assert errors[adapter].endswith(f'pip install "askgate[{extra}]"')
    assert all(module.startswith((*EXTRAS, "graphs")) for module in errors)  # the adapters' own parts


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)  # by way of the sdist
    [built] = folder.glob("*.whl")
    return built


def test_the_wheel_carries_every_file_of_the_package_and_the_licence(wheel):
    files = [file for file in (ROOT / "askgate").rglob("*") if file.is_file() and "__pycache__" not in file.parts]
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {file.relative_to(ROOT).as_posix() for file in files} <= names
    assert any(name.endswith("licenses/LICENSE") for name in names)


def test_the_demo_runs_from_the_wheel_outside_the_checkout(wheel, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site, wheel)
    output = run(site / "bin" / "askgate", "demo", cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert all(action in output for action in ("execute", "assume", "ask", "refuse", "ineligible"))
    assert str(site / "askgate" / "cli" / "demo.jsonl") in output


def test_without_its_framework_an_adapter_gives_the_install_command():
    output = run(sys.executable, "-c", HIDE_THE_FRAMEWORKS + IMPORT_EVERY_MODULE)
    assert_only_adapters_fail_and_name_their_extras(output)


@pytest.mark.real
def test_the_declared_dependencies_are_enough(wheel, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    run(programs / "pip", "install", "--no-compile", wheel)
    assert_only_adapters_fail_and_name_their_extras(run(programs / "python", "-c", IMPORT_EVERY_MODULE, cwd=tmp_path))
    assert "always-ask" in run(programs / "askgate", "eval", *ROOT.glob("data/*.jsonl"), cwd=tmp_path)
