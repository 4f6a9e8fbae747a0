"""Pausing and resuming on the checkpointers that outlive a process. The one suite covers the in-memory one."""

import asyncio
import subprocess
import sys
from contextlib import AsyncExitStack, contextmanager
from importlib import import_module
from pathlib import Path

import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from stage import Stage

from askgate import Gate

SCRIPT = [[("pay", {"to": "Mia", "amount": 50})]]
SAVERS = {"sync": (SqliteSaver, PostgresSaver), "async": (AsyncSqliteSaver, AsyncPostgresSaver)}
either_adapter = pytest.mark.parametrize("setup", ["langchain-async", "langgraph-sync"], indirect=True)


@contextmanager
def worker(folder, adapter, mode, database, **options):
    """An agent with connections of its own to the checkpoints and the store."""
    stage, is_postgres, stack = Stage(Path(folder), SCRIPT), database.startswith("postgresql"), AsyncExitStack()
    with asyncio.Runner() as runner:
        opening = SAVERS[mode][is_postgres].from_conn_string(database)
        saver = stack.enter_context(opening) if mode == "sync" else runner.run(stack.enter_async_context(opening))
        try:
            saver.setup() if mode == "sync" else runner.run(saver.setup())
            yield import_module(f"driver_{adapter}").Driver(stage, mode, saver, runner.run, **options)
        finally:
            stage.close()
            runner.run(stack.aclose())


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.real)])
def database(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "checkpoints.db")
    return request.getfixturevalue("postgres_url").replace("+psycopg", "")


@pytest.fixture
def setup(request, tmp_path, database):
    return str(tmp_path), *request.param.split("-"), database


@pytest.mark.parametrize(
    "setup", ["langchain-sync", "langchain-async", "langgraph-sync", "langgraph-async"], indirect=True
)
def test_a_pause_outlives_its_worker_and_resuming_twice_runs_the_tool_once(setup):
    with worker(*setup) as first:
        assert first.say("Send Mia some money").questions
    with worker(*setup) as second:
        assert second.resume({"amount": 60}) is None
    with worker(*setup) as third:
        third.paused_at = first.paused_at
        assert third.resume_again({"amount": 60}) is None
    assert (third.stage.runs, "done" in third.stage.seen[0]) == ([("pay", "Mia", 60)], True)


@either_adapter
def test_going_on_without_a_reply_does_not_use_the_last_one_again(setup):
    with worker(*setup) as agent:
        agent.stage.script = [[("close_account", {"account": "A-17"})]]
        agent.say("Close my old account")
        agent.resume({"account": "B-22", "$action": "yes"})
        assert (agent.go(None).questions[0].id, agent.stage.runs) == ("$action", [])
        assert (agent.resume("yes"), agent.stage.runs) == (None, [("close_account", "B-22")])


@either_adapter
def test_a_restart_without_a_store_holds_the_call_back(setup):
    with worker(*setup) as agent:
        agent.restart(Gate())
        agent.say("Send Mia some money")
        agent.resume({"amount": 60})
        agent.restart(Gate())
        assert agent.resume_again({"amount": 60}) is None
    assert (agent.stage.runs, "store=" in agent.stage.seen[0]) == ([("pay", "Mia", 60)], True)


@pytest.mark.parametrize(("has_store", "words"), [(True, "outcome is unknown"), (False, "store=")])
@either_adapter
def test_a_tool_that_was_cut_short_is_not_started_again(setup, has_store, words):
    starts = []

    def pay(to: str, amount: float):
        """Send money."""
        starts.append(amount)
        raise ConnectionError

    with worker(*setup, tools=[pay]) as agent:
        agent.restart(None if has_store else Gate())
        with pytest.raises(ConnectionError):
            agent.say("Send Mia 50 dollars")
        agent.restart(None if has_store else Gate())
        agent.go(None)
    assert (starts, words in agent.stage.seen[0]) == ([50], True)


def test_another_process_resumes_the_pause(tmp_path, database):
    setup = str(tmp_path), "langgraph", "sync", database
    with worker(*setup) as agent:
        agent.say("Send Mia some money")
        subprocess.run([sys.executable, __file__, *setup], check=True)
        assert agent.stage.runs == [("pay", "Mia", 60)]
        assert (agent.resume_again({"amount": 60}), agent.stage.runs) == (None, [("pay", "Mia", 60)])


if __name__ == "__main__":
    with worker(*sys.argv[1:]) as other:
        other.resume({"amount": 60})
