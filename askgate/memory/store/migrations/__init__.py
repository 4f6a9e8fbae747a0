"""Brings a store to today's format.

To change the tables or the terms of the index, add a file to versions/ and raise FORMAT.
Never edit a released migration.
Foreign keys are on while one runs, so rebuilding the threads table in SQLite (batch mode) would empty the others.
"""

from pathlib import Path

from sqlalchemy import Connection, column, func, inspect, select, table

from askgate.errors import StoreError

FORMAT = "0002"
VERSION_TABLE = "askgate_version"  # not Alembic's default, which Optuna or the host may use in the same database
_ADVISORY_LOCK = int.from_bytes(b"askgate")


def stored_format(connection: Connection) -> str | None:
    """None for a new store. One that this version cannot read is refused."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    found = str(connection.scalar(select(table(VERSION_TABLE, column("version_num")))))
    if not found.isdecimal():
        raise StoreError(f"The store is damaged: {VERSION_TABLE} names no format. Restore it from a backup.")
    if int(found) > int(FORMAT):
        raise StoreError(
            f"The store has format {int(found)}, from a newer askgate, and this one reads up to {int(FORMAT)}. "
            "It was left as it is. Upgrade askgate."
        )
    return found


def upgrade(connection: Connection) -> None:
    """All or nothing, inside a writing transaction, which on SQLite already keeps others out."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
    found = stored_format(connection)
    if found == FORMAT:  # another worker was first
        return

    from alembic.operations import Operations
    from alembic.runtime.migration import MigrationContext, MigrationStep
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory(Path(__file__).parent)
    newest_first = list(scripts.iterate_revisions(FORMAT, found))
    steps = [MigrationStep.upgrade_from_script(scripts.revision_map, script) for script in reversed(newest_first)]
    context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE, "fn": lambda *_: steps})
    # Each migration is handed its `op`, since Alembic's global one is shared by all threads.
    context.run_migrations(op=Operations(context))
