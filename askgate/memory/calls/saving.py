"""Stores a verdict under its thread's lock, unless the thread has moved since the check loaded it."""

from collections.abc import Collection
from datetime import date
from secrets import token_hex

from sqlalchemy import Connection

from askgate.gate import Verdict
from askgate.gate.rules import BUDGET
from askgate.inputs.fields import value_at
from askgate.memory.calls import ledger
from askgate.memory.calls.ledger import STARTED, Entry, Progress, Rounds, StoredCall
from askgate.memory.calls.past_runs import figures_of, recent_runs
from askgate.memory.calls.rounds import charged
from askgate.memory.calls.snapshot import ThreadSnapshot, current_round
from askgate.memory.history.transcript import sync
from askgate.memory.preferences import write_preference
from askgate.memory.store.tables import answers
from askgate.memory.store.threads import lock_thread, open_thread, save_thread
from askgate.modules.digests import digest, tool_digest
from askgate.modules.repeats import identity_of
from askgate.modules.request import Request
from askgate.modules.state import CheckState


def store_verdict(
    connection: Connection, snapshot: ThreadSnapshot, state: CheckState, verdict: Verdict, facts: Collection[str]
) -> bool:
    """False if another worker has changed what the verdict rests on, so that the check must be made again."""
    if not _still_holds(connection, snapshot):
        return False
    thread, earlier, own = snapshot.thread, snapshot.earlier, snapshot.own_answers
    identity, rounds = identity_of(state), current_round(connection, snapshot)
    runs = ledger.same_calls(connection, thread, state.tool, identity, STARTED)
    weighed = [each for each in snapshot.runs if each.identity.is_same(identity)]
    if rounds.budget != snapshot.budget or {each.id for each in runs} != {each.id for each in weighed}:
        return False
    near = set[str]()
    if state.tool and state.tool.irreversible:
        near = {id for id, (run, _) in snapshot.recent.items() if run.is_nearly(identity)}
        unseen = recent_runs(connection, thread, state.tool, list(figures_of(identity).values()), snapshot.recent)
        # After a second try `run` catches the rest, since it counts more runs than this verdict did.
        if not snapshot.has_all_runs and any(run.is_nearly(identity) for run, _ in unseen.values()):
            return False
    _remember(connection, snapshot, state)

    answered_paths = {
        each.field.path for given in own for each in state.findings if given.answer.covers(each.field.keys)
    }
    proposal = snapshot.proposal.with_only(facts)
    progress = Progress(
        action=verdict.action,
        rounds=charged(rounds, verdict),
        evidence=snapshot.evidence(proposal),
        proposed=snapshot.proposed,
        values=dict(identity.values),
        settled=[
            slot.path for slot in verdict.slots if slot.settled and slot.source and slot.path not in answered_paths
        ],
        spoken=snapshot.spoken,
        edits=thread.edits,
        answers=[each.key for each in own],
        known=snapshot.known,
        runs=len(runs) + len(near),
        composed=sorted(identity.composed),
    )
    if earlier and earlier is not snapshot.latest:
        ledger.change_entry(connection, earlier, awaited=False)
    if latest := snapshot.latest:
        ledger.change_entry(
            connection, latest, awaited=False, status="replaced" if latest.status == "open" else latest.status
        )
    request = earlier.request if earlier else token_hex(16)
    entry = Entry(
        verdict.id,
        snapshot.call,
        request,
        "open",
        thread.last_seq,
        identity.fingerprint,
        proposal,
        progress,
        verdict,
    )
    ledger.add_entry(connection, thread, entry)
    return True


def store_alone(connection: Connection, request: Request, verdict: Verdict, today: date, made_at: float) -> None:
    """A check that named no thread gets one of its own, so that it can be answered and run."""
    thread = open_thread(connection, None, request.user)
    seqs = sync(connection, thread, request.messages, today).seqs
    save_thread(connection, thread)
    spoken = max(
        (seq for seq, message in zip(seqs, request.messages, strict=False) if message.role == "user"), default=0
    )
    proposal, tool = StoredCall.of(request), tool_digest(request.tool)
    progress = Progress(
        action=verdict.action,
        rounds=charged(Rounds(budget=BUDGET, spoken=spoken), verdict),
        proposed=digest(tool, proposal.arguments),
        spoken=spoken,
    )
    call, fingerprint = token_hex(16), digest(tool, verdict.arguments)
    entry = Entry(
        verdict.id, call, call, "open", thread.last_seq, fingerprint, proposal, progress, verdict, None, made_at
    )
    ledger.add_entry(connection, thread, entry)


def _still_holds(connection: Connection, snapshot: ThreadSnapshot) -> bool:
    """Messages that were only added are no reason to start again: `run` reads what came after a verdict."""
    now = lock_thread(connection, snapshot.thread.key)
    if now is None or now.edits != snapshot.thread.edits:
        return False
    before = snapshot.latest and (snapshot.latest.id, snapshot.latest.status)
    newest = max((each.key for each in snapshot.answers), default=0)
    calls = {snapshot.call, snapshot.earlier and snapshot.earlier.call}
    was_answered = any(each.call in calls for each in ledger.answers_in(connection, now.key, answers.c.key > newest))
    return not was_answered and ledger.standing_of_call(connection, now, snapshot.call) == before


def _remember(connection: Connection, snapshot: ThreadSnapshot, state: CheckState) -> None:
    """Saves what the user has just answered, in a form or in words, for a slot marked `remember`."""
    earlier, owner = snapshot.earlier, snapshot.thread.owner
    if owner is None or earlier is None or earlier.verdict is None:
        return
    new = [each.answer.path for each in snapshot.own_answers if each.key not in earlier.progress.answers]
    asked = {*earlier.verdict.unresolved, *new}
    for finding in state.findings:
        field = finding.field
        if field.hints.remember and not field.is_secret and finding.source == "user" and finding.doubt is None:
            # A list is remembered whole.
            is_item = isinstance(field.keys[-1], int)
            if field.path in asked or (is_item and field.path.rpartition("[")[0] in asked):
                name, value = field.column_name, value_at(state.arguments, field.keys[: -1 if is_item else None])
                write_preference(connection, owner, name, value)
                snapshot.preferences[name] = value
