"""What becomes of verdicts and answers when the messages under them change."""

from collections.abc import Collection

from sqlalchemy import Connection

from askgate.memory.store.tables import answers, terms, verdicts
from askgate.memory.store.threads import ThreadRecord


def withdraw_evidence(connection: Connection, thread: ThreadRecord, seqs: Collection[int], *, erase: bool) -> None:
    """Call it for messages that were edited or removed, then save the thread.

    With `erase`, the verdicts that could quote them lose their text too. The journal keeps what ran.
    """
    if not seqs:
        return
    first = min(seqs)
    thread.edits += 1
    thread.indexed_through = min(thread.indexed_through, first - 1)
    connection.execute(terms.delete().where(terms.c.thread == thread.key, terms.c.seq >= first))
    connection.execute(answers.delete().where(answers.c.thread == thread.key, answers.c.message.in_(seqs)))
    in_thread = verdicts.update().where(verdicts.c.thread == thread.key)
    connection.execute(in_thread.where(verdicts.c.status == "open").values(status="void"))
    if erase:
        connection.execute(in_thread.where(verdicts.c.position >= first).values(body=None, awaited=False))
