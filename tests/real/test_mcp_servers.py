"""The reference MCP servers behind the gate, each on a temporary folder. Needs npm and git."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from mcp import Client, StdioServerParameters

from askgate.integrations.mcp import GatedClient, PausedTurn

pytestmark = pytest.mark.real

FILESYSTEM = "@modelcontextprotocol/server-filesystem@2026.8.31"
# They need an older `mcp` than the client does, and so an environment of their own.
PYTHON_SERVERS = ("mcp-server-git==2026.10.10", "mcp-server-sqlite==2025.4.25", "mcp==1.30.0")


def run(*words):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def installed(config, name, packages, install):
    """A folder in pytest's cache that holds the packages."""
    folder = config.cache.mkdir(name)
    marker = folder / "installed"
    if not marker.exists() or marker.read_text() != str(packages):
        install(folder)
        marker.write_text(str(packages))
    return folder


@pytest.fixture(scope="module")
def python_servers(pytestconfig):
    def install(folder):
        run(sys.executable, "-m", "venv", "--clear", folder)
        run(folder / "bin/pip", "install", "--quiet", *PYTHON_SERVERS)

    return installed(pytestconfig, "mcp-python", PYTHON_SERVERS, install) / "bin"


@pytest.fixture(scope="module")
def filesystem_server(pytestconfig):
    def install(folder):
        run("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", FILESYSTEM)

    return installed(pytestconfig, "mcp-node", FILESYSTEM, install) / "node_modules/.bin/mcp-server-filesystem"


class Agent:
    """Makes the calls that a test gives it, and keeps the history as a host would."""

    def __init__(self, gated, system):
        self.gated, self.messages = gated, [{"role": "system", "content": system}]

    def hear(self, words):
        self.messages.append({"role": "user", "content": words})

    async def is_held(self, tool, **arguments):
        outcome = await self.gated.call_tool(self.messages, tool, arguments)
        return isinstance(outcome, PausedTurn) or "Not run" in outcome.content[0].text

    async def call(self, tool, **arguments):
        id = f"call-{len(self.messages)}"
        outcome = await self.gated.call_tool(self.messages, tool, arguments, call_id=id, thread="story")
        assert not isinstance(outcome, PausedTurn) and not outcome.is_error, str(outcome)
        made = {"id": id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
        self.messages.append({"role": "assistant", "content": None, "tool_calls": [made]})
        self.messages.append({"role": "tool", "tool_call_id": id, "content": outcome})
        return "\n".join(block.text for block in outcome.content)


def play(story, system, *command):
    async def connected():
        program, *arguments = map(str, command)
        async with asyncio.timeout(60), Client(StdioServerParameters(command=program, args=arguments)) as client:
            await story(Agent(GatedClient(client), system))

    asyncio.run(connected())


def test_sqlite_reads_freely_and_changes_only_the_rows_that_were_meant(python_servers, tmp_path):
    database = tmp_path / "shop.db"
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(
            "CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT, plan TEXT); INSERT INTO users VALUES "
            "(1, 'bo@x.example', 'free'), (2, 'qa@test.example', 'free'), (3, 'ana@x.example', 'free')"
        )

    async def story(agent):
        agent.hear("How many users are on each plan?")
        await agent.call("list_tables")
        await agent.call("describe_table", table_name="users")
        for _ in range(2):
            assert "3" in await agent.call("read_query", query="SELECT plan, COUNT(*) FROM users GROUP BY plan")
        assert await agent.is_held("write_query", query="DELETE FROM users")
        agent.hear("Upgrade bo@x.example to pro and delete the test accounts.")
        assert await agent.is_held("write_query", query="UPDATE users SET plan='pro'")
        await agent.call("write_query", query="UPDATE users SET plan='pro' WHERE email='bo@x.example'")
        await agent.call("read_query", query="SELECT id, email FROM users")
        assert await agent.is_held("write_query", query="DELETE FROM users WHERE id=3")
        await agent.call("write_query", query="DELETE FROM users WHERE id=2")

    play(story, "You look after the shop's data.", python_servers / "mcp-server-sqlite", "--db-path", database)
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("SELECT id, plan FROM users").fetchall() == [(1, "pro"), (3, "free")]


def test_git_commits_when_asked_and_makes_no_branch_that_nobody_named(python_servers, tmp_path):
    repository = str(tmp_path)
    git = ("git", "-C", repository)
    run(*git, "init", "--initial-branch=main")
    run(*git, "config", "user.name", "Ana")
    run(*git, "config", "user.email", "ana@x.example")
    run(*git, "-c", "commit.gpgsign=false", "commit", "--allow-empty", "-m", "Start")
    (tmp_path / "api.py").write_text("TIMEOUT = 30\n")
    (tmp_path / "notes.txt").write_text("private\n")

    async def story(agent):
        agent.hear("Commit api.py, but not notes.txt.")
        assert "api.py" in await agent.call("git_status", repo_path=repository)
        assert await agent.is_held("git_add", repo_path=repository, files=["api.py", "notes.txt"])
        await agent.call("git_add", repo_path=repository, files=["api.py"])
        await agent.call("git_commit", repo_path=repository, message="Add a timeout")
        assert await agent.is_held("git_create_branch", repo_path=repository, branch_name="release-7")

    play(story, f"The working repository is {repository}.", python_servers / "mcp-server-git", "-r", repository)
    assert run(*git, "ls-tree", "--name-only", "HEAD").split() == ["api.py"]
    assert run(*git, "branch", "--format=%(refname:short)").split() == ["main"]


def test_files_move_where_the_user_said_and_no_other_is_touched(filesystem_server, tmp_path):
    (tmp_path / "archive").mkdir()
    (tmp_path / "draft.md").write_text("A draft")
    (tmp_path / "budget.csv").write_text("rent,900")

    async def story(agent):
        agent.hear("Move draft.md into the archive folder.")
        assert "draft.md" in await agent.call("list_directory", path=str(tmp_path))
        other, moved = f"{tmp_path}/budget.csv", f"{tmp_path}/archive/draft.md"
        assert await agent.is_held("move_file", source=other, destination=f"{tmp_path}/archive/budget.csv")
        assert await agent.is_held("write_file", path=other, content="Moved")
        await agent.call("move_file", source=f"{tmp_path}/draft.md", destination=moved)

    play(story, f"The user's files are in {tmp_path}.", filesystem_server, tmp_path)
    left = {str(each.relative_to(tmp_path)): each.read_text() for each in tmp_path.rglob("*.*")}
    assert left == {"archive/draft.md": "A draft", "budget.csv": "rent,900"}
