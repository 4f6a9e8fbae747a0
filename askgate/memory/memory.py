"""A gate's memory. The store is opened only once something needs it, so a plain check never waits for SQLAlchemy."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from os import PathLike
from threading import RLock
from time import time
from typing import TYPE_CHECKING

from askgate.caching import clear_caches
from askgate.errors import UnknownVerdict
from askgate.gate import Verdict
from askgate.inputs.masking import Secrets
from askgate.memory.recent import Checked, Recent
from askgate.modules.jobs import Steps, blocking
from askgate.modules.pipeline import Stages
from askgate.modules.request import Request
from askgate.modules.state import Meter
from askgate.modules.thread_context import NOTHING_RECALLED, ThreadContext
from askgate.modules.used_facts import used_facts

if TYPE_CHECKING:
    from askgate.memory.store.database import Database


class Memory:
    def __init__(self, store: str | PathLike[str] | None) -> None:
        self._store = store
        self._database: Database | None = None
        self._recent = Recent()
        self._lock = RLock()
        if store is not None:
            self.open()

    def open(self) -> "Database":
        with self._lock:
            if self._database is None:
                from askgate.memory.store.database import Database

                self._database = Database(self._store)
            return self._database

    def close(self) -> None:
        if self._database:
            self._database.close()

    def check(self, stages: Stages, thread: str | None, request: Request) -> Steps[Verdict]:
        if thread is not None:
            from askgate.memory.calls.checking import ThreadChecker

            database = self._database or (yield from blocking(self.open))
            return (yield from ThreadChecker(stages, database).check(thread, request))
        meter, recalled = Meter(), NOTHING_RECALLED
        if request.user is not None and self._database:
            recalled = yield from blocking(partial(self._preferences_of, request.user))
        verdict, state = yield from stages.checking(request, recalled, meter)
        if request.facts:
            facts = {name: request.facts[name] for name in used_facts(stages, state, verdict)}
            secrets = Secrets(request.secrets).within([facts, request.arguments])
            request = replace(request, facts=facts, secrets=secrets)
        if self._store is None:
            self._recent.add(Checked.of(request, verdict, state.conversation.today))
        else:
            yield from blocking(partial(self._store_alone, request, verdict, state.conversation.today, time()))
        return verdict

    def holding(self, verdict_id: object) -> "Database":
        """The database, with this verdict in it if it is known at all."""
        if not (isinstance(verdict_id, str) and verdict_id.isascii() and verdict_id.isalnum()):
            raise UnknownVerdict(f"{verdict_id!r:.60} is no verdict's id. Pass verdict.id.")
        with self._lock:
            if checked := self._recent.take(verdict_id):
                self._store_alone(checked.request, checked.verdict, checked.today, checked.made_at)
            return self.open()

    def forget(self, user: str) -> None:
        from askgate.memory.store.erasure import forget_user

        with self._lock:
            self._recent.drop(lambda checked: checked.request.user == user)
            forget_user(self.open(), user)
        clear_caches()

    def expire(self, older_than: timedelta) -> int:
        from askgate.memory.store.erasure import expire

        removed = expire(self.open(), older_than)
        return removed + self._recent.drop(lambda checked: checked.made_at < time() - older_than.total_seconds())

    def _preferences_of(self, user: str) -> ThreadContext:
        from askgate.memory.preferences import read_preferences

        with self.open().transaction(write=False) as connection:
            return ThreadContext(preferences=read_preferences(connection, user))

    def _store_alone(self, request: Request, verdict: Verdict, today: date, made_at: float) -> None:
        from askgate.memory.calls.saving import store_alone

        with self.open().transaction() as connection:
            store_alone(connection, request, verdict, today, made_at)
