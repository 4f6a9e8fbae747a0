"""What a thread holds for one check: the verdict that it carries on, the messages, and the answers that count."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile
from typing import Any

from sqlalchemy import Connection

from askgate.evidence.recognizers.programs import as_called
from askgate.inputs.fields import Keys
from askgate.inputs.messages import Message
from askgate.memory.calls import ledger
from askgate.memory.calls.ledger import STARTED, Entry, Rounds, StoredAnswer, StoredCall
from askgate.memory.calls.past_runs import figures_of, ran_at, recent_runs
from askgate.memory.calls.replies import objects, read_reply
from askgate.memory.calls.rounds import begin_round, carried_on
from askgate.memory.history.recall import recall
from askgate.memory.history.transcript import Stored, load
from askgate.memory.preferences import read_preferences
from askgate.memory.store.tables import answers, verdicts
from askgate.memory.store.threads import ThreadRecord
from askgate.modules.call_identity import CallIdentity
from askgate.modules.digests import digest, tool_digest, value_digest, value_digests
from askgate.modules.near_repeats import RecentRun
from askgate.modules.thread_context import CheckedCall, Consent, Given, PastRun, ThreadContext
from askgate.text.doc import Doc

_RECENT_ANSWERS = 50  # of other calls, that still count as the user's words
_MOST_REUSED = 2
_MOST_SIBLINGS = 20
_MOST_AWAITED = 50  # unfinished calls of one tool that a new call is compared with


@dataclass(slots=True)
class ThreadSnapshot:
    thread: ThreadRecord
    proposal: StoredCall
    today: date
    call: str
    stored: list[Stored]
    latest: Entry | None  # this call's
    earlier: Entry | None = None  # what this check carries on: `latest`, or another try at the same thing
    answers: list[StoredAnswer] = field(default_factory=list)  # this request's, and the thread's latest
    foreign: set[int] = field(default_factory=set)  # those of them that say nothing about this call
    preferences: dict[str, Any] = field(default_factory=dict)
    runs: list[Entry] = field(default_factory=list)  # those that the call may turn out to repeat
    places: dict[str, int] = field(default_factory=dict)  # the `ran_at` of each
    recent: dict[str, tuple[RecentRun, int]] = field(default_factory=dict)  # those that it may nearly repeat
    checked: list[CheckedCall] | None = None  # for a policy that reads `calls`
    has_all_runs: bool = False  # whatever their values
    budget: int = 0
    has_expired: bool = False  # the verdict that it would carry on; its answers and consent lapse with it

    @property
    def spoken(self) -> int:
        """The number of the user's last message."""
        return next((each.seq for each in reversed(self.stored) if each.message.role == "user"), 0)

    @property
    def proposed(self) -> str:
        return digest(tool_digest(self.proposal.tool), self.proposal.arguments)

    @property
    def known(self) -> int:
        return self.earlier.progress.known if self.earlier else max((each.key for each in self.answers), default=0)

    @property
    def own_answers(self) -> list[StoredAnswer]:
        earlier = self.earlier
        if earlier is None:
            return []
        keys = set(earlier.progress.answers)
        own = [
            each
            for each in self.answers
            if each.key in keys or (each.call, each.request) == (earlier.call, earlier.request)
        ]
        values = value_digests(self.proposal.arguments)
        if values is None or earlier.progress.agrees_with(values):
            return own
        if earlier.progress.spoken == self.spoken:
            return []  # the call was changed, and not by the user: their answers were for the call as it was
        # A place in a list may now be another item's.
        return [each for each in own if not any(isinstance(key, int) for key in each.answer.keys)]

    def evidence(self, stored: StoredCall) -> str:
        """A digest of all that a verdict rests on, with the call as it is stored."""
        keys = [each.key for each in self.own_answers]
        last = max((each.seq for each in self.stored if each.message.role != "summary"), default=0)
        # A retry comes a moment later, and is the same check.
        proposal = stored.model_dump(mode="json", fallback=str, exclude={"now", "secrets", "all_facts"})
        proposal |= {"all_facts": stored.all_facts} if stored.all_facts else {}
        return digest(last, self.thread.edits, proposal, str(self.today), keys, self.preferences)

    def replay(self) -> Entry | None:
        """The stored verdict, if this very check was made before."""
        latest = self.latest
        if latest is None or latest.verdict is None or self.has_expired:
            return None
        if latest.status in STARTED:
            # Some models number their calls afresh in each turn, so after the user has spoken an id proves nothing.
            is_same = self.proposed == latest.progress.proposed or self.proposal.arguments == latest.verdict.arguments
            return latest if is_same and self.spoken <= latest.position else None
        evidence = self.evidence(
            self.proposal.with_only(latest.proposal.facts or ()) if latest.proposal.all_facts else self.proposal
        )
        return latest if latest.status == "open" and latest.progress.evidence == evidence else None

    def thread_context(self) -> tuple[list[Message], ThreadContext]:
        """The messages to read, among them the gate's own questions where an answer needs them, and the rest."""
        own, known = self.own_answers, self.known
        passed_over = {each.key for each in own} | self.foreign
        earlier_calls = [each for each in self.answers if each.key <= known and each.key not in passed_over]
        placed = [((each.seq, 0.0), each.message) for each in self.stored]
        placed += [placing for each in (*earlier_calls, *own) for placing in _exchange(each)]
        placed.sort(key=lambda placing: placing[0])
        places = [place for place, _ in placed]

        def given(chosen: list[StoredAnswer]) -> list[Given]:
            return [Given(each.answer, bisect_right(places, (each.position, each.key + 0.5))) for each in chosen]

        # Until the user speaks again, an answer for one call of a tool says nothing about the next.
        tool, spoken = tool_digest(self.proposal.tool), self.spoken
        elsewhere = [
            each for each in earlier_calls if each.answer.keys and (each.tool != tool or each.position < spoken)
        ]
        is_same_call = (
            self.earlier is not None and self.earlier is self.latest and self.earlier.progress.proposed == self.proposed
        )
        before = self.earlier.verdict if self.earlier and is_same_call and self._is_unchanged(self.earlier) else None
        seqs = [each.seq for each in self.stored]
        return [message for _, message in placed], ThreadContext(
            answers=given(own),
            elsewhere=given(elsewhere),
            overrule=is_same_call,
            settled=before.slots if before and own else (),
            filled=before.arguments if before and own else None,
            preferences=self.preferences,
            runs=[PastRun(run.identity, bisect_right(seqs, self.places[run.id])) for run in self.runs],
            recent=[(run, bisect_right(seqs, at)) for run, at in self.recent.values()],
            said=[each.message for each in self.stored],
            consents=self._consents(own),
            checked=self.checked or (),
            budget=self.budget,
        )

    def _consents(self, own: list[StoredAnswer]) -> list[Consent]:
        def stands(consent: StoredAnswer) -> bool:
            later = (each for each in self.stored if each.seq > consent.position and each.message.role == "user")
            return not any(each.message.unread or objects(Doc(each.message, 0, self.today)) for each in later)

        since_stop = list(takewhile(lambda each: each.answer.kind != "stop", reversed(own)))[::-1]
        return [
            Consent(each.answer, each.runs) for each in since_stop if each.answer.kind == "consent" and stands(each)
        ]

    def _is_unchanged(self, earlier: Entry) -> bool:
        is_same_evidence = (earlier.position, earlier.progress.edits) == (self.thread.last_seq, self.thread.edits)
        return is_same_evidence and earlier.proposal == self.proposal


def gather(
    connection: Connection,
    thread: ThreadRecord,
    proposal: StoredCall,
    today: date,
    call: str,
    given: Collection[int] | None,
    lifetime: float | None,
) -> ThreadSnapshot:
    """`given` are the messages that the host passed, or None if the whole thread is to be read."""

    def read(also: Collection[int] = ()) -> list[Stored]:
        if given is None or proposal.tool is None or proposal.arguments is None:
            return load(connection, thread.key)
        return recall(connection, thread, [*given, *also], proposal.tool, proposal.arguments)

    snapshot = ThreadSnapshot(thread, proposal, today, call, read(), ledger.latest_of_call(connection, thread, call))
    earlier = snapshot.latest or _another_try(connection, snapshot)
    snapshot.has_expired = earlier is not None and earlier.has_expired(lifetime)
    if earlier and not (
        snapshot.has_expired or _is_finished(earlier, snapshot) or ledger.has_started(connection, thread, earlier)
    ):
        snapshot.earlier = earlier
        if earlier.position < thread.last_seq and all(each.seq != earlier.position + 1 for each in snapshot.stored):
            snapshot.stored = read([earlier.position + 1])  # the reply to its questions
    _load_answers(connection, snapshot)
    if snapshot.earlier:
        _hear_reply(connection, snapshot, snapshot.earlier)
    snapshot.foreign = _figures_for_others(connection, snapshot)
    snapshot.preferences = read_preferences(connection, thread.owner) if thread.owner else {}
    snapshot.budget = current_round(connection, snapshot).budget
    load_runs(connection, snapshot)
    return snapshot


def current_round(connection: Connection, snapshot: ThreadSnapshot) -> Rounds:
    """The round that a question would belong to now."""
    earlier, spoken = snapshot.earlier, snapshot.spoken
    in_turn = (verdicts.c.thread == snapshot.thread.key, verdicts.c.position >= spoken, verdicts.c.status == "open")
    siblings = (each for _, each in ledger.awaited(connection, *in_turn, most=_MOST_SIBLINGS))
    answered = max((each.key for each in snapshot.own_answers), default=0)
    return begin_round(earlier.progress if earlier else None, siblings, spoken, answered)


def load_runs(connection: Connection, snapshot: ThreadSnapshot, *, with_any_values: bool = False) -> None:
    """The tool's runs that share the proposed values, except those which an answer may replace."""
    thread, tool, own = snapshot.thread, snapshot.proposal.tool, snapshot.own_answers
    arguments = snapshot.proposal.arguments or {}
    proposed = CallIdentity.of(tool, {} if with_any_values else arguments, ())

    def kept(shared: dict[Keys, str]) -> list[str]:
        return [value for keys, value in shared.items() if not any(each.answer.covers(keys) for each in own)]

    snapshot.runs = ledger.calls_with(connection, thread, tool, kept(proposed.shared_values), STARTED)
    snapshot.places = {run.id: ran_at(connection, thread, run) for run in snapshot.runs}
    snapshot.has_all_runs = with_any_values
    if tool and as_called(tool, arguments).irreversible:
        snapshot.recent = recent_runs(connection, thread, tool, kept(figures_of(proposed)))


def _load_answers(connection: Connection, snapshot: ThreadSnapshot) -> None:
    found = ledger.answers_in(connection, snapshot.thread.key, most=_RECENT_ANSWERS)
    if snapshot.earlier and len(found) == _RECENT_ANSWERS:
        older = (answers.c.request == snapshot.earlier.request, answers.c.key < found[0].key)
        found[:0] = ledger.answers_in(connection, snapshot.thread.key, *older)
    snapshot.answers = found


def _figures_for_others(connection: Connection, snapshot: ThreadSnapshot) -> set[int]:
    """An amount answered for paying Bob is a guess for paying Carol, though it holds for paying Bob again."""
    tool, values = snapshot.proposal.tool, value_digests(snapshot.proposal.arguments)
    if tool is None or not tool.irreversible or not values:
        return set()
    name, proposed = tool_digest(tool), set(values.values())
    figures = [each for each in snapshot.answers if each.tool == name and type(each.answer.value) in (int, float)]
    reused = [each for each in figures if value_digest(each.answer.value) in proposed]

    def is_for_another(call: str, path: str) -> bool:
        entry = ledger.latest_of_call(connection, snapshot.thread, call)
        before = entry.progress.values if entry else {}
        return any(values.get(other, value) != value for other, value in before.items() if other != path)

    fitting = {each.key for each in reused[-_MOST_REUSED:] if not is_for_another(each.call, each.answer.path)}
    return {each.key for each in reused} - fitting


def _another_try(connection: Connection, snapshot: ThreadSnapshot) -> Entry | None:
    proposal = snapshot.proposal
    of_tool = (verdicts.c.thread == snapshot.thread.key, verdicts.c.tool == tool_digest(proposal.tool))
    candidates = ledger.awaited(connection, *of_tool, most=_MOST_AWAITED)
    values, is_named = value_digests(proposal.arguments), proposal.call_id is not None
    found = carried_on(candidates, snapshot.proposed, values, snapshot.spoken, is_named=is_named)
    return ledger.latest_entry(connection, verdicts.c.id == found) if found else None


def _is_finished(earlier: Entry, snapshot: ThreadSnapshot) -> bool:
    tool = snapshot.proposal.tool
    if earlier.status == "closed" or tool_digest(earlier.proposal.tool) != tool_digest(tool):
        return True
    if tool and tool.is_namesake_of(earlier.proposal.tool):
        return True
    if earlier.progress.action not in ("execute", "assume"):
        return False
    # A host may act on a cleared verdict by itself. Then a result shows it, or for an open request the next message.
    later = [each.message for each in snapshot.stored if each.seq > earlier.position]
    if tool is None:
        return any(message.role == "user" for message in later)
    has_result = any(each.answers and each.answers.name == tool.name and not each.failed for each in later)
    return has_result and snapshot.spoken > earlier.position


def _hear_reply(connection: Connection, snapshot: ThreadSnapshot, asked: Entry) -> None:
    if asked.verdict is None or not asked.verdict.questions or asked.progress.edits != snapshot.thread.edits:
        return
    if not any(each.seq > asked.position and each.message.role == "user" for each in snapshot.stored):
        return
    since = [each for each in snapshot.stored if each.seq > asked.position]
    at = next(index for index, each in enumerate(since) if each.message.role == "user")
    reply = since[at]
    is_whole = snapshot.thread.message_count == len(snapshot.stored) or reply.seq - asked.position == at + 1
    if not is_whole or any(each.verdict == asked.id and each.position == reply.seq for each in snapshot.answers):
        return
    doc = Doc(reply.message, 0, snapshot.today)
    afterthoughts = takewhile(lambda each: each.message.role == "user", since[at + 1 :])
    if any(objects(Doc(each.message, 0, snapshot.today)) for each in afterthoughts):
        return
    has_rivals = ledger.waiting_beside(connection, snapshot.thread, asked, reply.seq)
    between = [each.message for each in since[:at]]
    if heard := read_reply(asked.proposal.tool, asked.verdict, between, doc, has_rivals=has_rivals):
        ledger.add_answers(connection, snapshot.thread, asked, heard, reply.seq)
        _load_answers(connection, snapshot)


def _exchange(stored: StoredAnswer) -> list[tuple[tuple[int, float], Message]]:
    """A question and its answer as messages, each with its place among the stored ones."""
    answer = stored.answer
    if not answer.question:
        return []
    question = Message("assistant", answer.question)
    if not answer.quote:
        return [((stored.position, -1.0), question)]
    words = answer.value if isinstance(answer.value, str) else answer.quote
    return [((stored.position, stored.key), question), ((stored.position, stored.key + 0.5), Message("user", words))]
