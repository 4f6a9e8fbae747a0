"""Empties the index of long threads, whose terms have changed. Each thread's next check builds it again."""

from alembic.operations import Operations

revision = "0002"
down_revision = "0001"


def upgrade(op: Operations) -> None:
    op.execute("DELETE FROM askgate_terms")
    # Messages that came before a thread's first have numbers below 1.
    op.execute(
        "UPDATE askgate_threads SET indexed_through ="
        " COALESCE((SELECT MIN(seq) - 1 FROM askgate_messages WHERE thread = askgate_threads.key), 0)"
    )
