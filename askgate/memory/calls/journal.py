"""Runs a cleared call at most once. The claim is committed before the tool starts, and the result after it ends."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection, select

from askgate.errors import InputError, NotCleared, OutcomeUnknown, StoreError, UnknownVerdict
from askgate.evidence.action import called_off
from askgate.evidence.conversation import Conversation
from askgate.inputs.fields import list_fields
from askgate.inputs.functions import signature_of
from askgate.inputs.returned import to_data
from askgate.memory.calls import ledger
from askgate.memory.calls.cancelling import Claim, Finished, run_claimed
from askgate.memory.calls.ledger import STARTED, Entry, RunOutcome
from askgate.memory.calls.past_runs import nearly_repeated, waiting_twins
from askgate.memory.calls.replies import objects
from askgate.memory.history.transcript import load
from askgate.memory.store.database import Database
from askgate.memory.store.tables import messages, verdicts
from askgate.memory.store.threads import ThreadRecord, save_thread
from askgate.modules.answered import taken_back
from askgate.modules.jobs import Job, Steps, calling

_NOT_CURRENT = {
    "replaced": "a later check, answer or run has replaced it. Run the call's latest verdict, or check it again.",
    "void": "a message was edited or deleted since. Check the call again.",
    "closed": "its handoff has ended.",
}


@dataclass(slots=True)
class Journal:
    database: Database
    lifetime: float | None = None  # of a cleared verdict, in seconds

    def run(self, verdict_id: str, function: Callable[..., Any]) -> Steps[Any]:
        claim = partial(self._claim, verdict_id, function)

        def run_blocking() -> Any:
            claimed = claim()
            return claimed.result if isinstance(claimed, Finished) else claimed.finish(calling(claimed.call).run())

        return (yield Job(run_blocking, partial(run_claimed, claim)))

    def hand_out(self, verdict_id: str) -> dict[str, Any] | Finished:
        """The arguments of a call that the host now makes itself and must `record`, or else the call's result."""
        claimed = self._claim(verdict_id, lambda **arguments: arguments)
        return claimed if isinstance(claimed, Finished) else claimed.call()

    def record(self, verdict_id: str, happened: bool, result: Any, note: str) -> None:
        with self.database.transaction() as connection:
            thread, entry = ledger.lock_entry(connection, verdict_id)
            is_handoff = entry.progress.action == "handoff"
            begun = entry.outcome or RunOutcome(position=thread.last_seq)
            outcome = RunOutcome(position=begun.position, heard=begun.heard, result=to_data(result), note=note)
            status = "done" if happened else "closed" if is_handoff else _reopened(connection, thread, entry)
            if (entry.status, entry.outcome) == (status, outcome):
                return
            if entry.status in ("done", "closed") or not (is_handoff or entry.status == "claimed"):
                raise InputError(
                    f"The verdict {verdict_id} has no outcome to record. "
                    "Only a handoff, or a run without a result, takes one, and only once."
                )
            ledger.change_entry(connection, entry, status=status, outcome=outcome, awaited=status == "open")
            save_thread(connection, thread)

    def _claim(self, verdict_id: str, function: Callable[..., Any]) -> Claim | Finished:
        with self.database.transaction() as connection:
            thread, entry = ledger.lock_entry(connection, verdict_id)
            if entry.progress.action not in ("execute", "assume"):
                raise NotCleared(f"The verdict's action is {entry.progress.action!r}, so its call may not run.")
            if entry.status == "done" and entry.outcome:
                if entry.outcome.is_dropped:
                    raise NotCleared("The call has already run. The store has since dropped its result to make room.")
                return Finished(entry.outcome.result)
            if entry.status == "claimed":
                raise OutcomeUnknown(
                    f"The call of verdict {verdict_id} was started and has no result. If it is not still running, "
                    "find out what happened and say so with gate.record(id, happened=...)."
                )
            if entry.verdict and (reason := _overtaken(connection, thread, entry, entry.verdict.arguments)):
                raise NotCleared(f"The verdict no longer holds: {reason} Check the call again.")
            if entry.status != "open" or entry.verdict is None:
                raise NotCleared(f"The verdict no longer holds: {_NOT_CURRENT.get(entry.status, _NOT_CURRENT['void'])}")
            if entry.has_expired(self.lifetime):
                raise NotCleared("The verdict no longer holds: it is past verdict_lifetime. Check the call again.")
            _expect_to_fit(function, entry.verdict.arguments)
            ledger.change_entry(
                connection, entry, status="claimed", outcome=RunOutcome(position=thread.last_seq), awaited=False
            )
            _retire_other_tries(connection, thread, entry)
            save_thread(connection, thread)
        return Claim(
            partial(function, **entry.verdict.arguments),
            entry.is_irreversible,
            partial(self._finish, verdict_id),
            partial(self.record, verdict_id, False, None, "It was cancelled."),
        )

    def _finish(self, verdict_id: str, result: Any) -> Any:
        try:
            # The thread may have been forgotten meanwhile, and then there is nothing to keep.
            with suppress(UnknownVerdict), self.database.transaction() as connection:
                thread, entry = ledger.lock_entry(connection, verdict_id)
                begun = entry.outcome or RunOutcome(position=entry.position)
                outcome = RunOutcome(position=begun.position, heard=begun.heard, result=to_data(result))
                ledger.change_entry(connection, entry, status="done", outcome=outcome)
                save_thread(connection, thread)
        except StoreError as error:
            failure = StoreError(
                f"The tool ran, but its result was not stored. {error} "
                "Then pass this error's .result to gate.record(id, happened=True, result=...)."
            )
            failure.result = result
            raise failure from None
        return result


def _retire_other_tries(connection: Connection, thread: ThreadRecord, run: Entry) -> None:
    """So that none of them runs as well, or is replayed as though it still could."""
    of_request = ledger.of_request(thread, run)
    connection.execute(verdicts.update().where(*of_request).values(awaited=False))
    if (tool := run.proposal.tool) and run.is_irreversible:
        same = [each.id for each in ledger.same_calls(connection, thread, tool, run.identity, ["open"])]
        same += waiting_twins(connection, thread, tool, run.identity)
        for tries in (of_request, (verdicts.c.id.in_(same),)):
            connection.execute(verdicts.update().where(*tries, verdicts.c.status == "open").values(status="replaced"))


def _overtaken(connection: Connection, thread: ThreadRecord, entry: Entry, arguments: dict[str, Any]) -> str | None:
    """What has happened since the verdict that speaks against it."""
    tool = entry.proposal.tool
    if tool is None:
        return None
    if entry.is_irreversible:
        call = entry.identity
        runs = len(ledger.same_calls(connection, thread, tool, call, STARTED)) + nearly_repeated(
            connection, thread, call
        )
        if runs > entry.progress.runs:
            return "the same call has been run since, and a repeat needs fresh consent."
    since = (messages.c.thread == thread.key, messages.c.seq > entry.position)
    seqs = connection.scalars(select(messages.c.seq).where(*since)).all() if thread.last_seq > entry.position else ()
    if not seqs:
        return None
    later = Conversation.open([each.message for each in load(connection, thread.key, seqs)], now=entry.proposal.today)
    fields = [field for field in list_fields(tool, arguments) if field.present]
    if (tool.confirm or (entry.is_irreversible and entry.progress.runs)) and any(map(objects, later.user)):
        return "the user has since taken back their consent."
    if called_off(later, tool) or taken_back(later, tool, arguments, fields, 0):
        return "the user has since changed it or called it off."
    return None


def _reopened(connection: Connection, thread: ThreadRecord, entry: Entry) -> str:
    """The status of a verdict whose run turned out not to have happened."""
    if ledger.standing_of_call(connection, thread, entry.call) != (entry.id, entry.status):
        return "replaced"
    return "open" if thread.edits == entry.progress.edits else "void"


def _expect_to_fit(function: Callable[..., Any], arguments: dict[str, Any]) -> None:
    """Found after the claim, this slip would leave the outcome unknown."""
    try:
        signature = signature_of(function)
    except ValueError:  # some built-in functions have none
        return
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise InputError(f"The function does not take the verdict's arguments: {error}. Nothing was run.") from None
