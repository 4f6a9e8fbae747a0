"""The store's tables as they are today. A change here needs a migration."""

import json
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
)

from askgate.errors import StoreError
from askgate.inputs.names import LONGEST_NAME


class Json(TypeDecorator[Any]):
    """JSON as ASCII text, because PostgreSQL's own types refuse the NULs and half characters that users' text has."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return json.dumps(value, separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        try:
            return None if value is None else json.loads(value)
        except ValueError:
            raise StoreError("The store is damaged: a record is not valid JSON. Restore it from a backup.") from None


_Key = BigInteger().with_variant(Integer, "sqlite")  # SQLite numbers only an INTEGER key by itself
_Name, _Digest = String(LONGEST_NAME), String(32)
metadata = MetaData()


def _of_thread(*, primary_key: bool = False) -> Column[int]:
    key = ForeignKey("askgate_threads.key", ondelete="CASCADE")
    return Column("thread", _Key, key, nullable=False, primary_key=primary_key)


threads = Table(
    "askgate_threads",
    metadata,
    Column("key", _Key, primary_key=True),
    Column("name", _Name, unique=True),  # null for a check that named no thread
    Column("owner", _Name, index=True),
    Column("created_at", Double, nullable=False),  # seconds since 1970, as every time here
    Column("updated_at", Double, nullable=False, index=True),
    Column("last_seq", Integer, nullable=False),  # the newest message's number; numbers are never reused
    Column("edits", Integer, nullable=False),  # how often stored evidence was changed or removed
    Column("message_count", Integer, nullable=False),
    Column("text_bytes", Integer, nullable=False),
    Column("indexed_through", Integer, nullable=False),
    Column("state", Json, nullable=False),  # the host's own
    sqlite_autoincrement=True,  # a forgotten thread's key must not pass to a new one
)

messages = Table(
    "askgate_messages",
    metadata,
    _of_thread(primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("role", String(16), nullable=False),
    Column("id_digest", _Digest),
    Column("digest", _Digest, nullable=False),  # of role and content
    Column("body", Json, nullable=False),
    Column("said_on", Date, nullable=False),
    Column("in_view", Boolean, nullable=False),  # false once trimmed or summarised; it is evidence all the same
    Index("askgate_messages_by_id", "thread", "id_digest"),
    Index("askgate_messages_by_role", "thread", "role", "seq"),
)

# Derived from the messages of long threads, so it can always be rebuilt.
terms = Table(
    "askgate_terms",
    metadata,
    _of_thread(primary_key=True),
    Column("term", String(64), primary_key=True),
    Column("seq", Integer, primary_key=True),
)

verdicts = Table(
    "askgate_verdicts",
    metadata,
    Column("key", _Key, primary_key=True),
    Column("id", _Digest, nullable=False, unique=True),
    _of_thread(),
    Column("call", _Digest, nullable=False),  # shared by the verdicts that replace one another
    Column("request", _Digest, nullable=False),  # shared by the calls that try the same thing, and by their answers
    Column("tool", _Digest, nullable=False),  # of the tool's name
    Column("fingerprint", _Digest, nullable=False),  # of the tool's name and the arguments as they would run
    Column("status", String(16), nullable=False),
    Column("awaited", Boolean, nullable=False),  # the newest of its request, which a new call may continue
    Column("position", Integer, nullable=False),  # the thread's last_seq when it was made
    Column("proposal", Json, nullable=False),  # what was checked
    Column("progress", Json, nullable=False),
    Column("body", Json, nullable=False),  # the verdict; null once a message that it could quote is deleted
    Column("outcome", Json, nullable=False),
    Column("created_at", Double, nullable=False),
    Index("askgate_verdicts_by_call", "thread", "call", "key"),
    Index("askgate_verdicts_by_tool", "thread", "tool", "awaited", "key"),
    Index("askgate_verdicts_by_fingerprint", "thread", "fingerprint", "status"),
    sqlite_autoincrement=True,
)

answers = Table(
    "askgate_answers",
    metadata,
    Column("key", _Key, primary_key=True),
    _of_thread(),
    Column("request", _Digest, nullable=False),
    Column("verdict", _Digest, nullable=False),  # the id of the verdict that asked
    Column("position", Integer, nullable=False),  # the thread's last_seq when it was given
    Column("message", Integer),  # the reply that it was read from; null for a form
    Column("body", Json, nullable=False),
    Index("askgate_answers_by_thread", "thread", "key"),
    sqlite_autoincrement=True,
)

preferences = Table(
    "askgate_preferences",
    metadata,
    Column("owner", _Name, primary_key=True),
    Column("name", _Name, primary_key=True),
    Column("value", Json, nullable=False),
    Column("updated_at", Double, nullable=False),
)
