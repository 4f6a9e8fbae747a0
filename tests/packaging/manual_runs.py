"""Follows a page of the manual as its reader would. Each page gets a process, since an example may set globals."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from manual_pages import ROOT
from typer.main import get_command
from typer.testing import CliRunner

from askgate import Gate, Settings
from askgate.cli import app
from askgate.metrics.tasks import Task, read_task
from askgate.policy import load_pack
from askgate.rollout.review.server import ReviewServer

# What stands in for the files that the pages call the reader's own: a few lines of one of ours.
OWN_FILES = {
    "tasks.jsonl": ("pairs.jsonl", 40),
    "train.jsonl": ("paraphrases.jsonl", 10),
    "my-tasks.jsonl": ("paraphrases.jsonl", 10),
    **dict.fromkeys(("new.jsonl", "dev.jsonl", "other-tasks.jsonl"), ("pairs-hard.jsonl", 2)),
}
TYPED = "2\n"  # the reply to `askgate chat`
PICTURES = ("text", "mermaid")
NEED_A_SERVER = ("ts", "curl")  # tests/real runs these blocks and commands against `askgate serve`


def commands_in(block):
    lines = block.code.replace("\\\n", " ").splitlines() if block.language == "sh" else []
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def is_real(words):
    """Needs the local reader's models, or a database server."""
    if words[:2] == ["askgate", "serve"]:  # it never ends, and has tests of its own
        return False
    return words[0] == "askgate" and any(re.match(r"(fit|local)$|local:|postgresql://", word) for word in words)


def follow(blocks, folder):
    _enter(folder)
    _stay_offline(attempts := [])
    ReviewServer.serve_forever = _label_every_call
    sys.modules["__main__"] = reader = ModuleType("__main__")
    for block in blocks:
        try:
            printed = _follow(block, vars(reader))
            assert block.output in (None, printed), f"The page shows:\n{block.output}\nIt prints:\n{printed}"
            assert not attempts, f"It is not offline: {attempts}"
        except BaseException as error:
            raise AssertionError(f"{block.page}:{block.line}: {error}") from error


def follow_for_real(commands, folder, postgres_url):
    _enter(folder)
    for words in commands:
        _askgate([postgres_url if word.startswith("postgresql://") else word for word in words])


def _label_every_call(server):
    """Stands in for the person at `askgate review`, who agrees with the gate and then stops the command."""
    while call := server.review.state()["call"]:
        server.review.label(call["id"], is_right=call["cleared"])


def _enter(folder):
    os.chdir(folder)
    shutil.copytree(ROOT / "data", "data")
    shutil.copytree(ROOT / "askgate/cli", "askgate/cli", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    for name, (source, count) in OWN_FILES.items():
        Path(name).write_bytes(b"".join(Path("data", source).read_bytes().splitlines(keepends=True)[:count]))


def _stay_offline(attempts):
    def refuse(event, arguments):
        if event in ("socket.connect", "socket.getaddrinfo"):
            attempts.append(arguments)
            raise OSError("The manual's examples run offline.")

    os.environ["HF_HUB_OFFLINE"] = "1"  # merely importing the hub's commands goes online
    sys.addaudithook(refuse)


def _follow(block, namespace):
    if block.language == "python":
        with redirect_stdout(io.StringIO()) as printed:
            # Padded, so that a traceback shows the page's own lines.
            exec(compile("\n" * block.line + block.code, block.page, "exec"), namespace)
        return printed.getvalue()
    if block.language == "sh":
        return "".join(_command(words) for words in commands_in(block))
    if block.language in ("yaml", "json"):
        _load(block)
    else:
        assert block.language in (*PICTURES, *NEED_A_SERVER), f"Nothing runs a block of {block.language!r}."
    return block.output


def _load(sample):
    path = Path(sample.file or f"sample.{sample.language}")
    path.write_text(sample.code, encoding="utf-8")
    if path.name == "hints.yaml":
        Gate(hints=path)
    elif sample.language == "yaml":
        load_pack(path)
    elif "weights" in (record := json.loads(sample.code)):
        Settings.load(path)
    else:
        task = read_task(record, path.name)
        assert isinstance(task, Task), task
        task.run(Gate())


def _command(words):
    if words[0] in NEED_A_SERVER:
        return ""
    if words[0] != "askgate":
        assert words[0] in _CHECKED_ONLY, f"Nothing runs or checks {words[0]!r}."
        _CHECKED_ONLY[words[0]](words[1:])
        return ""
    if words[1] == "serve" or is_real(words) or _needs_a_language_model(words):
        _parse(get_command(app), words[1:])
        return ""
    return _askgate(words)


def _needs_a_language_model(words):
    return "--reader" in words and "/" in words[words.index("--reader") + 1] and "--dry-run" not in words


def _askgate(words):
    end = words.index("|") if "|" in words else len(words)
    result = CliRunner().invoke(app, words[1:end], input=TYPED, catch_exceptions=False)
    assert result.exit_code == 0, f"{shlex.join(words)}\n{result.output}"
    if (piped := words[end + 1 :]) and shutil.which(piped[0]):
        return subprocess.run(piped, input=result.stdout, capture_output=True, text=True, check=True).stdout
    return result.stdout


def _parse(command, words):
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    command.make_context(command.name, list(words))


def _make(words):
    subprocess.run(["make", "--dry-run", *words], cwd=ROOT, capture_output=True, check=True)


def _pip(words):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    wanted = re.fullmatch(r"install (?:\.|askgate)(?:\[(.+)])?", " ".join(words))
    assert wanted, "It does not install askgate."
    assert not wanted[1] or set(wanted[1].split(",")) <= set(extras), f"The extras are {', '.join(extras)}."


def _hf(words):
    from huggingface_hub.cli.download import download
    from typer import Typer

    hub = Typer()
    hub.command()(download)
    assert words[0] == "download"
    _parse(get_command(hub), words[1:])


def _python(words):
    assert (ROOT / words[0]).is_file(), "There is no such script."


# These install, download or measure; the examples' scripts have a test of their own. With the commands that need a
# language model, they are all that is checked and not run.
_CHECKED_ONLY = {"make": _make, "pip": _pip, "hf": _hf, "python": _python}
