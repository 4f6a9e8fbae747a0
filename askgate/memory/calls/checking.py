"""A check in a thread. The store is locked to read and to write, but not while a model reads or a lookup runs."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from secrets import token_hex
from typing import TypeVar

from sqlalchemy import Connection, func, select

from askgate.errors import InputError
from askgate.evidence.conversation import day_in_system_prompt
from askgate.gate import Verdict
from askgate.inputs.messages import Message
from askgate.memory.calls import ledger
from askgate.memory.calls.forms import Form
from askgate.memory.calls.ledger import Entry, StoredCall
from askgate.memory.calls.other_calls import other_calls
from askgate.memory.calls.saving import store_verdict
from askgate.memory.calls.snapshot import ThreadSnapshot, gather, load_runs
from askgate.memory.history.index import catch_up, is_indexed, update_index_if_quick
from askgate.memory.history.transcript import Synced, load, sync
from askgate.memory.store.database import Database
from askgate.memory.store.tables import answers, messages, verdicts
from askgate.memory.store.threads import ThreadRecord, lock_thread, open_thread, save_thread
from askgate.modules.digests import digest
from askgate.modules.jobs import Steps, blocking
from askgate.modules.pipeline import Stages
from askgate.modules.request import Request
from askgate.modules.state import CheckState, Meter
from askgate.modules.thread_context import Answer, Given, ThreadContext
from askgate.modules.used_facts import used_facts

T = TypeVar("T")


@dataclass(slots=True)
class _Unindexed:
    """A thread that has gained more than can be indexed while the store is locked."""

    key: int


_Prepared = ThreadSnapshot | Verdict | _Unindexed


@dataclass(slots=True)
class ThreadChecker:
    stages: Stages
    database: Database

    def check(self, name: str, request: Request) -> Steps[Verdict]:
        unnamed = token_hex(16)
        warnings: list[str] = []
        behind: list[_Unindexed] = []  # only once: a check can do without the index

        def prepare(connection: Connection) -> ThreadSnapshot | _Unindexed:
            thread, today, synced = _take_in(connection, name, request)
            warnings.extend(each for each in synced.warnings if each not in warnings)
            if not (is_indexed(thread) or behind):
                behind.append(_Unindexed(thread.key))
                return behind[0]
            call = unnamed if request.call_id is None else _named_call(connection, thread, request, synced.seqs)
            return self._gather(connection, thread, StoredCall.of(request), today, call, synced.seqs)

        return (yield from self._decide(prepare, warnings))

    def answer(self, verdict_id: str, form: object) -> Steps[Verdict]:
        def prepare(connection: Connection) -> ThreadSnapshot | Verdict:
            thread, asked = ledger.lock_entry(connection, verdict_id)
            latest = ledger.latest_of_call(connection, thread, asked.call) or asked
            today = latest.proposal.today or _today(connection, thread, [])
            new = self._new_answers(connection, thread, asked, form, today)
            obstacle = _obstacle(asked, latest, ledger.has_started(connection, thread, latest))
            is_sent_again = not new and latest.id != asked.id and latest.status == "open"
            if latest.verdict and not new and (obstacle or is_sent_again):
                return latest.verdict
            if obstacle:
                raise InputError(obstacle)
            if new:
                ledger.add_answers(connection, thread, asked, new)
                of_request = ledger.of_request(thread, asked)
                connection.execute(
                    verdicts.update().where(*of_request, verdicts.c.status == "open").values(status="replaced")
                )
            save_thread(connection, thread)
            return self._gather(connection, thread, latest.proposal, today, asked.call, [])

        return (yield from self._decide(prepare, []))

    def answers_behind(self, verdict_id: str) -> list[Answer]:
        """What the user answered for this very call, and not for an earlier try at it."""
        with self.database.transaction() as connection:
            thread, entry = ledger.lock_entry(connection, verdict_id)
            found = ledger.answers_in(connection, thread.key, answers.c.key.in_(entry.progress.answers))
        return [each.answer for each in found if each.call == entry.call]

    def history(self, name: str, request: Request) -> Steps[tuple[list[Message], ThreadContext]]:
        """The whole thread, for a judgement, with the answers given about a policy's facts."""

        def read(connection: Connection) -> tuple[list[Message], ThreadContext]:
            thread, _, _ = _take_in(connection, name, request)
            stored = load(connection, thread.key)
            given = [
                Given(each.answer, sum(message.seq <= each.position for message in stored))
                for each in ledger.answers_in(connection, thread.key)
            ]
            return [each.message for each in stored], ThreadContext(given)

        return (yield from self._write(read))

    def _decide(self, prepare: Callable[[Connection], _Prepared], warnings: list[str]) -> Steps[Verdict]:
        """Loads, runs the pipeline and saves, until the thread has stood still in between."""
        meter, is_retry = Meter(), False

        def load_snapshot(connection: Connection) -> _Prepared:
            loaded = prepare(connection)
            if is_retry and isinstance(loaded, ThreadSnapshot):  # the call may have become a repeat by being corrected
                load_runs(connection, loaded, with_any_values=True)
            return loaded

        while True:
            snapshot = yield from self._write(load_snapshot)
            if isinstance(snapshot, Verdict):
                return snapshot
            if isinstance(snapshot, _Unindexed):
                yield from blocking(partial(catch_up, self.database, snapshot.key))
                continue
            if (replayed := snapshot.replay()) and replayed.verdict:
                return replayed.verdict
            said, recalled = snapshot.thread_context()
            request = Request(said, user=snapshot.thread.owner, **snapshot.proposal.inputs)
            verdict, state = yield from self.stages.checking(request, replace(recalled, warnings=warnings), meter)
            facts = used_facts(self.stages, state, verdict)
            if (
                yield from self._write(
                    partial(self._store, snapshot=snapshot, state=state, verdict=verdict, facts=facts)
                )
            ):
                return verdict
            is_retry = True

    def _gather(
        self,
        connection: Connection,
        thread: ThreadRecord,
        proposal: StoredCall,
        today: date,
        call: str,
        given: list[int],
    ) -> ThreadSnapshot:
        # Any message may bear on a policy's facts.
        policy = self.stages.policy if self.stages.is_under_policy(proposal.tool) else None
        lifetime = self.stages.settings.verdict_lifetime
        snapshot = gather(connection, thread, proposal, today, call, None if policy else given, lifetime)
        if policy and policy.pack.reads("calls"):
            snapshot.checked = other_calls(connection, snapshot, lifetime)
        return snapshot

    def _store(
        self,
        connection: Connection,
        snapshot: ThreadSnapshot,
        state: CheckState,
        verdict: Verdict,
        facts: Collection[str],
    ) -> bool:
        """False also if another worker has meanwhile cleared a call that the policy would add to this one."""
        if snapshot.checked is not None and verdict.cleared and lock_thread(connection, snapshot.thread.key):
            now = other_calls(connection, snapshot, self.stages.settings.verdict_lifetime)
            if [each for each in now if each.counts] != [each for each in snapshot.checked if each.counts]:
                return False
        return store_verdict(connection, snapshot, state, verdict, facts)

    def _new_answers(
        self, connection: Connection, thread: ThreadRecord, asked: Entry, form: object, today: date
    ) -> list[Answer]:
        """Those that are not on record already, so that a form which is sent twice counts once."""
        if asked.verdict is None:
            raise InputError("This verdict was erased with a deleted message. Check the call again, and answer that.")
        pack = self.stages.policy.pack if self.stages.policy else None
        given = Form(
            asked.proposal.tool,
            asked.verdict,
            pack,
            today,
            lambda: [each.message for each in load(connection, thread.key)],
        ).read(form)
        recorded = [each.answer for each in ledger.answers_in(connection, thread.key, answers.c.verdict == asked.id)]
        last = {answer.path or answer.question: answer for answer in recorded}
        return [answer for answer in given if last.get(answer.path or answer.question) != answer]

    def _write(self, work: Callable[[Connection], T]) -> Steps[T]:
        def in_transaction() -> T:
            with self.database.transaction() as connection:
                return work(connection)

        return (yield from blocking(in_transaction))


def _obstacle(asked: Entry, latest: Entry, has_started: bool) -> str | None:
    """Why the call can take no more answers to this verdict."""
    if has_started or latest.status == "closed":
        return "This call has already been run or closed, so an answer cannot change it. Check a new call."
    if (latest.progress.proposed, latest.request) != (asked.progress.proposed, asked.request):
        return f"The call has changed since this verdict asked. Answer its latest verdict, {latest.id}."
    return None


def _named_call(connection: Connection, thread: ThreadRecord, request: Request, seqs: list[int]) -> str:
    """Some models number their calls afresh at each step, so an id that is proposed again after a result is new."""
    call = digest(request.call_id)
    placed = zip(reversed(seqs), reversed(request.messages), strict=True)
    proposed = next((seq for seq, said in placed if any(each.id == request.call_id for each in said.calls)), None)
    if proposed is None:
        return call
    first_check = select(func.min(verdicts.c.position)).where(verdicts.c.thread == thread.key, verdicts.c.call == call)
    between = (messages.c.seq > first_check.scalar_subquery(), messages.c.seq < proposed)
    results = select(func.max(messages.c.seq)).where(messages.c.thread == thread.key, messages.c.role == "tool")
    result = connection.scalar(results.where(*between))
    return call if result is None else digest(request.call_id, result)


def _take_in(connection: Connection, name: str, request: Request) -> tuple[ThreadRecord, date, Synced]:
    thread = open_thread(connection, name, request.user)
    today = request.today or _today(connection, thread, request.messages)
    synced = sync(connection, thread, request.messages, today)
    update_index_if_quick(connection, thread)
    save_thread(connection, thread)
    return thread, today, synced


def _today(connection: Connection, thread: ThreadRecord, given: list[Message]) -> date:
    """The system prompt's date, though the host may have passed that prompt only once, or else the clock's."""
    if not any(message.role == "system" for message in given):
        seqs = connection.scalars(
            select(messages.c.seq).where(messages.c.thread == thread.key, messages.c.role == "system")
        ).all()
        given = [each.message for each in load(connection, thread.key, seqs)] if seqs else []
    return day_in_system_prompt(given) or date.today()
