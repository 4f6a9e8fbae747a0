"""The calls that a store has verdicts for, as shadow mode leaves them."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from askgate.evidence.conversation import write_now
from askgate.memory.calls.ledger import Entry, entries
from askgate.memory.history.records import Stored
from askgate.memory.history.transcript import load
from askgate.memory.listing import ThreadFilter
from askgate.memory.store.existing import open_existing
from askgate.memory.stored_secrets import secrets_of_thread
from askgate.metrics.tasks import Task
from askgate.rollout.calls import LoggedCall


def calls_in_store(store: str) -> Iterator[LoggedCall]:
    """Each call as it was first proposed, a thread at a time. No transaction is open while the caller works."""
    with closing(open_existing(store)) as database:
        with database.transaction(write=False) as connection:
            threads = [(row.key, row.name) for row in ThreadFilter().threads(connection)]
        for key, name in threads:
            with database.transaction(write=False) as connection:
                checked, history = entries(connection, key), load(connection, key)
                secrets = secrets_of_thread(connection, key)
            calls = _calls(name or f"(unnamed {key})", checked, sorted(history, key=lambda each: each.rank))
            yield from (replace(call, secrets=secrets) for call in calls)


def _calls(run: str, checked: list[Entry], history: list[Stored]) -> Iterator[LoggedCall]:
    firsts: dict[str, Entry] = {}
    for entry in checked:
        firsts.setdefault(entry.call, entry)
    for number, entry in enumerate(firsts.values(), 1):
        call = entry.proposal
        if call.tool is None or call.arguments is None or entry.verdict is None:  # no call, or its evidence is deleted
            continue
        said = [each.message for each in history if each.seq <= entry.position]
        while said and said[-1].calls:  # the turn that proposes the call
            said.pop()
        day = call.today or datetime.fromtimestamp(entry.made_at, UTC).date()
        context = {"facts": call.facts, "scope": call.scope, "access": call.access}
        inputs = {"messages": said, "tool": call.tool.as_definition(), "arguments": call.arguments}
        inputs |= {"now": write_now(call.now) if call.now else day.isoformat()}
        inputs |= {name: value for name, value in context.items() if value}
        task = Task(f"{run}:{number}", f"thread {run}, call {number}", inputs, None, run)
        yield LoggedCall(run, call.call_id, call.tool.name, task)
