"""The first format."""

from alembic.operations import Operations
from sqlalchemy import BigInteger, Boolean, Column, Date, Double, ForeignKey, Integer, String, Text

revision = "0001"
down_revision = None

_Key = BigInteger().with_variant(Integer, "sqlite")


def _of_thread(*, primary_key: bool = False) -> Column[int]:
    key = ForeignKey("askgate_threads.key", ondelete="CASCADE")
    return Column("thread", _Key, key, nullable=False, primary_key=primary_key)


def upgrade(op: Operations) -> None:
    op.create_table(
        "askgate_threads",
        Column("key", _Key, primary_key=True),
        Column("name", String(255), unique=True),
        Column("owner", String(255), index=True),
        Column("created_at", Double, nullable=False),
        Column("updated_at", Double, nullable=False, index=True),
        Column("last_seq", Integer, nullable=False),
        Column("edits", Integer, nullable=False),
        Column("message_count", Integer, nullable=False),
        Column("text_bytes", Integer, nullable=False),
        Column("indexed_through", Integer, nullable=False),
        Column("state", Text, nullable=False),
        sqlite_autoincrement=True,
    )

    op.create_table(
        "askgate_messages",
        _of_thread(primary_key=True),
        Column("seq", Integer, primary_key=True),
        Column("role", String(16), nullable=False),
        Column("id_digest", String(32)),
        Column("digest", String(32), nullable=False),
        Column("body", Text, nullable=False),
        Column("said_on", Date, nullable=False),
        Column("in_view", Boolean, nullable=False),
    )
    op.create_index("askgate_messages_by_id", "askgate_messages", ["thread", "id_digest"])
    op.create_index("askgate_messages_by_role", "askgate_messages", ["thread", "role", "seq"])

    op.create_table(
        "askgate_terms",
        _of_thread(primary_key=True),
        Column("term", String(64), primary_key=True),
        Column("seq", Integer, primary_key=True),
    )

    op.create_table(
        "askgate_verdicts",
        Column("key", _Key, primary_key=True),
        Column("id", String(32), nullable=False, unique=True),
        _of_thread(),
        Column("call", String(32), nullable=False),
        Column("request", String(32), nullable=False),
        Column("tool", String(32), nullable=False),
        Column("fingerprint", String(32), nullable=False),
        Column("status", String(16), nullable=False),
        Column("awaited", Boolean, nullable=False),
        Column("position", Integer, nullable=False),
        Column("proposal", Text, nullable=False),
        Column("progress", Text, nullable=False),
        Column("body", Text, nullable=False),
        Column("outcome", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("askgate_verdicts_by_call", "askgate_verdicts", ["thread", "call", "key"])
    op.create_index("askgate_verdicts_by_tool", "askgate_verdicts", ["thread", "tool", "awaited", "key"])
    op.create_index("askgate_verdicts_by_fingerprint", "askgate_verdicts", ["thread", "fingerprint", "status"])

    op.create_table(
        "askgate_answers",
        Column("key", _Key, primary_key=True),
        _of_thread(),
        Column("request", String(32), nullable=False),
        Column("verdict", String(32), nullable=False),
        Column("position", Integer, nullable=False),
        Column("message", Integer),
        Column("body", Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("askgate_answers_by_thread", "askgate_answers", ["thread", "key"])

    op.create_table(
        "askgate_preferences",
        Column("owner", String(255), primary_key=True),
        Column("name", String(255), primary_key=True),
        Column("value", Text, nullable=False),
        Column("updated_at", Double, nullable=False),
    )
