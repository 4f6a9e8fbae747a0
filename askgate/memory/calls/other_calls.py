"""The thread's other checked calls, for a policy that adds them up."""

from sqlalchemy import Connection

from askgate.evidence.records import is_error
from askgate.inputs.messages import Message
from askgate.inputs.returned import to_text
from askgate.memory.calls import ledger
from askgate.memory.calls.ledger import STARTED, Entry
from askgate.memory.calls.snapshot import ThreadSnapshot
from askgate.modules.thread_context import CheckedCall, Standing
from askgate.text.doc import Doc


def other_calls(connection: Connection, snapshot: ThreadSnapshot, lifetime: float | None) -> list[CheckedCall]:
    """Oldest first. Of the tries at one request only the last can still run, and none at the snapshot's own."""
    entries = [each for each in ledger.entries(connection, snapshot.thread.key) if each.status != "replaced"]
    last_tries = {each.request: each.id for each in entries}
    own_request = snapshot.earlier and snapshot.earlier.request

    def standing(entry: Entry) -> Standing:
        if entry.status in STARTED:
            result = Message("tool", to_text(entry.outcome.result) if entry.outcome else "")
            return "held" if entry.status == "done" and is_error(Doc(result, 0, snapshot.today)) else "ran"
        is_own = entry.call == snapshot.call or entry.request == own_request
        if is_own or last_tries[entry.request] != entry.id or entry.progress.action not in ("execute", "assume"):
            return "held"
        can_run = entry.status == "open" and not entry.has_expired(lifetime)
        return "cleared" if can_run and entry.position >= snapshot.spoken else "lapsed"

    return [
        CheckedCall(each.proposal.call_id, tool.name, each.proposal.arguments, each.arguments, standing(each))
        for each in entries
        if (tool := each.proposal.tool)
    ]
