"""The host's handle on one conversation."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

from sqlalchemy import Connection

from askgate.caching import clear_caches
from askgate.errors import AskgateError, InputError
from askgate.evidence.conversation import Conversation
from askgate.gate import Verdict
from askgate.inputs.messages import Message
from askgate.inputs.names import read_name, read_optional_name
from askgate.memory.calls.ledger import answers_in, entries
from askgate.memory.history.index import catch_up, is_indexed, update_index_if_quick
from askgate.memory.history.records import Stored, as_chat, id_of, read_rows, rows_of
from askgate.memory.history.transcript import append, load, remove, sync
from askgate.memory.history.trimming import calls_and_results, estimate_tokens, fitting, in_reading_order, newest
from askgate.memory.state import State
from askgate.memory.store.database import Database
from askgate.memory.store.erasure import forget_thread
from askgate.memory.store.tables import messages
from askgate.memory.store.threads import ThreadRecord, find_thread, open_thread, save_thread
from askgate.memory.stored_secrets import secrets_of_thread
from askgate.memory.summaries import summary_of

Chat = list[dict[str, Any]]


class Thread:
    """One user's conversation. It reads as empty until something is written to it."""

    def __init__(self, database: Database, name: str, user: str | None) -> None:
        self._database = database
        self.name = read_name("thread", name)
        self.user = read_optional_name("user", user)
        self._state = State(database, self.name, self.user)
        with self._locked():  # another user's thread is refused here already
            pass

    def __repr__(self) -> str:
        return f"Thread({self.name!r}, user={self.user!r})"

    @property
    def state(self) -> MutableMapping[str, Any]:
        """The host's own task state, as JSON data. Each change is stored at once. It is never evidence."""
        return self._state

    @state.setter
    def state(self, values: Mapping[str, Any]) -> None:
        self._state.replace(values)

    @property
    def messages(self) -> Chat:
        """What trimming and summarising have left, in OpenAI's chat format, each with an `id`."""
        with self._locked() as (connection, thread):
            return _chat(connection, thread) if thread else []

    @property
    def verdicts(self) -> list[Verdict]:
        """Oldest first, without those that were erased with a deleted message."""
        with self._locked() as (connection, thread):
            return [entry.verdict for entry in entries(connection, thread.key) if entry.verdict] if thread else []

    def add(self, messages: object, *, now: date | str | None = None) -> list[str]:
        """Merges `messages` into the thread as a check would, and returns any warnings."""
        conversation = Conversation.open(messages, now=now)
        with self._database.transaction() as connection:
            thread = open_thread(connection, self.name, self.user)
            synced = sync(connection, thread, conversation.messages, conversation.today)
            update_index_if_quick(connection, thread)
            save_thread(connection, thread)
        if not is_indexed(thread):
            catch_up(self._database, thread.key)
        return synced.warnings

    def trim(self, max_tokens: int = 4000, *, count_tokens: Callable[[str], int] | None = None) -> Chat:
        """Cuts `messages` down to the system prompt and the newest that fit. The others are still evidence."""
        _check_count("max_tokens", max_tokens, least=1)
        if count_tokens is not None and not callable(count_tokens):
            raise InputError("count_tokens is not a function. Give one that takes a text and returns a number.")
        with self._locked() as (connection, thread):
            view = _view(connection, thread) if thread else []
        # The host's function runs with no lock held.
        kept = fitting(view, max_tokens, count_tokens or estimate_tokens)
        with self._locked() as (connection, current):
            if thread and current:
                _hide(connection, thread, [each.seq for each in view if each.seq not in kept])
            return _chat(connection, current) if current else []

    def summarise(self, *, keep: int = 6, model: object = None) -> Chat:
        """Replaces all but the last `keep` of `messages` by one summary. They are still evidence; it never is."""
        _check_count("keep", keep, least=0)
        with self._locked() as (connection, thread):
            if thread is None:
                return []
            view, stored = _view(connection, thread), load(connection, thread.key)
            answers, verdicts = answers_in(connection, thread.key), entries(connection, thread.key)
            secrets = secrets_of_thread(connection, thread.key)

        def masked(each: Stored) -> Message:
            return replace(each.message, text=secrets.mask(each.message.text))

        kept = newest(view, keep)
        older = [masked(each) for each in stored if each.seq not in kept and each.message.role != "summary"]
        leaving = [each for each in in_reading_order(view) if each.seq not in kept]
        if not older or (model is None and [each.message.role for each in leaving] == ["summary"]):
            return self.messages
        prose = ""
        if model is not None:
            from askgate.modules.summarising import summarise_with  # DSPy's predictors are slow to load

            prose = summarise_with(model, [masked(each) for each in leaving] or older)
        summary = Message("summary", summary_of(older, answers, verdicts, prose), said_on=stored[-1].message.said_on)
        with self._locked() as (connection, current):
            # Otherwise the summary would bring back words that were just deleted.
            if current is None or (current.key, current.edits) != (thread.key, thread.edits):
                raise AskgateError(f"The thread {self.name!r} was edited while it was being summarised. Try again.")
            rival = [each.seq for each in _view(connection, current) if each.message.role == "summary"]
            _hide(connection, current, [each.seq for each in leaving] + rival)
            append(connection, current, [summary])
            save_thread(connection, current)
            return _chat(connection, current)

    def delete(self, *ids: str | int | Iterable[str | int]) -> None:
        """Erases these messages and their evidence, the calls or results that go with them, and later summaries."""
        named = (each if isinstance(each, Iterable) and not isinstance(each, str) else [each] for each in ids)
        wanted = {str(each) for group in named for each in group}
        with self._locked() as (connection, thread):
            stored = load(connection, thread.key) if thread else []
            names = [id_of(thread.key, each) for each in stored] if thread else []
            if unknown := wanted.difference(names):
                raise InputError(
                    f"The thread {self.name!r} has no message with the id {min(unknown)!r:.60}, so nothing was "
                    "deleted. Take the ids from its .messages."
                )
            if thread and wanted:
                places = {place for place, name in enumerate(names) if name in wanted}
                remove(connection, thread, _with_dependants(stored, places), erase=True)
                update_index_if_quick(connection, thread)
                save_thread(connection, thread)
        self._database.purge()

    def forget(self) -> None:
        """Erases the whole thread: messages, state, answers, verdicts and the record of what ran."""
        forget_thread(self._database, self.name, self.user)
        clear_caches()

    @contextmanager
    def _locked(self) -> Iterator[tuple[Connection, ThreadRecord | None]]:
        with self._database.transaction() as connection:
            yield connection, find_thread(connection, self.name, self.user)


def _view(connection: Connection, thread: ThreadRecord) -> list[Stored]:
    return sorted(read_rows(connection, rows_of(thread.key, messages.c.in_view)), key=lambda each: each.rank)


def _chat(connection: Connection, thread: ThreadRecord) -> Chat:
    view = in_reading_order(_view(connection, thread))
    return [as_chat(replace(each.message, id=id_of(thread.key, each))) for each in view]


def _hide(connection: Connection, thread: ThreadRecord, seqs: Collection[int]) -> None:
    rows = messages.update().where(messages.c.thread == thread.key, messages.c.seq.in_(seqs))
    connection.execute(rows.values(in_view=False))


def _with_dependants(stored: list[Stored], places: set[int]) -> list[Stored]:
    pairs = calls_and_results(stored)
    places = places | {call for call, result in pairs if result in places}
    places |= {result for call, result in pairs if call in places}
    first = min(places)
    return [
        each
        for place, each in enumerate(stored)
        if place in places or (place > first and each.message.role == "summary")
    ]


def _check_count(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise InputError(f"{name} is {value!r:.60}. Give a whole number, at least {least}.")
