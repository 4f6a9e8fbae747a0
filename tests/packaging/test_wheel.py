import email
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from real import installing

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
LAZY_ANNOTATIONS = """
from typing import TYPE_CHECKING
import dspy
from askgate import Gate, InputError, Lookup
from askgate.integrations.dspy_history import tool_of
if TYPE_CHECKING:
    from bank import Receipt

def pay(to: str, amount: float) -> Receipt:
    return f"paid {amount:g}"

def find_receipt(number: int) -> Receipt: ...
def refund(receipt: list[Receipt]) -> None: ...

gate = Gate(lookups=[Lookup(find_receipt, provides=["paid_on"])])
print(gate.run(gate.check("Send Mia 60 dollars", pay, {"to": "Mia", "amount": 60}).id, pay))
print(sorted(tool_of(dspy.Tool.model_construct(func=pay, name="pay", args={})).schema["properties"]))
try:
    gate.check("Refund it", refund, {})
except InputError as error:
    print(error)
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
    # The adapters' own parts, and the server, whose command names its extra.
    assert all(module.startswith((*EXTRAS, "graphs", "askgate.server.")) for module in errors)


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


def test_the_wheel_declares_the_licences_of_its_data(wheel):
    with zipfile.ZipFile(wheel) as archive:
        [name] = [name for name in archive.namelist() if name.endswith(".dist-info/METADATA")]
        metadata = email.message_from_bytes(archive.read(name))
    notices = {table.with_name("NOTICE").relative_to(ROOT).as_posix() for table in (ROOT / "askgate").rglob("*.gz")}
    assert set(metadata.get_all("License-File")) == {"LICENSE", *notices}
    assert metadata["License-Expression"] == "MIT AND CC-BY-4.0 AND CC-BY-SA-4.0 AND Unicode-3.0"


def test_the_package_has_no_links_which_some_clones_turn_into_stubs():
    assert [path for path in (ROOT / "askgate").rglob("*") if path.is_symlink()] == []
    assert (ROOT / "askgate/cli/returns.yaml").read_bytes() == (ROOT / "data/policies/returns.yaml").read_bytes()


def test_the_demo_runs_from_the_wheel_outside_the_checkout(wheel, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site, wheel)
    output = run(site / "bin" / "askgate", "demo", cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert all(action in output for action in ("execute", "assume", "ask", "refuse", "ineligible"))
    assert str(site / "askgate" / "cli" / "demo.jsonl") in output


def test_without_its_framework_an_adapter_gives_the_install_command():
    output = run(sys.executable, "-c", HIDE_THE_FRAMEWORKS + IMPORT_EVERY_MODULE)
    assert_only_adapters_fail_and_name_their_extras(output)


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """The programs of a new environment on the newest Python, which holds the wheel and what it declares."""
    folder = tmp_path_factory.mktemp("venv")
    run(installing.newest_python(), "-m", "venv", "--without-pip", folder)
    run(sys.executable, "-m", "pip", "--python", folder / "bin" / "python", "install", "--no-compile", wheel)
    return folder / "bin"


@pytest.mark.real
def test_the_declared_dependencies_are_enough(programs, tmp_path):
    assert_only_adapters_fail_and_name_their_extras(run(programs / "python", "-c", IMPORT_EVERY_MODULE, cwd=tmp_path))
    tasks = [ROOT / "data" / name for name in ("seed-pairs.jsonl", "value-pairs.jsonl")]  # every type of value
    assert "always-ask" in run(programs / "askgate", "eval", *tasks, cwd=tmp_path)


@pytest.mark.real
def test_a_type_that_only_the_type_checker_knows_does_no_harm_where_annotations_are_lazy(programs, tmp_path):
    output = run(programs / "python", "-c", LAZY_ANNOTATIONS, cwd=tmp_path)
    assert output.splitlines()[:2] == ["paid 60", "['amount', 'to']"]
    assert 'the type of "receipt" cannot be found' in output
