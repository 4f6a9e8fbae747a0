"""Which messages of a long thread a check reads."""

from collections.abc import Collection
from datetime import date
from typing import Any

from sqlalchemy import Connection

from askgate.evidence.conversation import Conversation
from askgate.inputs.tools import Tool
from askgate.memory.history.clues import (
    AGENT,
    ALWAYS,
    RESULT,
    UNSETTLING,
    USER,
    SearchTerms,
    clues_of,
    contents,
    is_word,
    lookup_term,
    signed,
)
from askgate.memory.history.index import (
    LATEST,
    READ_WHOLE,
    all_after,
    having_any,
    latest,
    replies_after,
    request_before,
    with_exchanges,
)
from askgate.memory.history.transcript import Stored, load
from askgate.memory.store.threads import ThreadRecord
from askgate.text.doc import Doc

_RECENT = 4  # messages
_BEFORE_ALL = -(2**31)
_REPLIES_AHEAD = 6  # for so many of the user's messages, tracking keeps an offer or a question open
_RECENT_RESULTS = 4  # that sums take operands from; its window on the user's messages is LATEST


def recall(
    connection: Connection, thread: ThreadRecord, given: Collection[int], tool: Tool, arguments: dict[str, Any]
) -> list[Stored]:
    """What a check of this call reads, in order: the messages that may support it, and those that may undo them."""
    if thread.message_count <= max(READ_WHOLE, len(given)) or thread.indexed_through < thread.last_seq:
        return load(connection, thread.key)
    clues = clues_of(tool, arguments)
    recent = range(thread.last_seq - _RECENT + 1, thread.last_seq + 1)
    stored = _with_more(connection, thread.key, [], {*given, *recent, *_search(connection, thread.key, clues)})
    return _with_more(connection, thread.key, stored, _sequels(connection, thread.key, stored, clues))


def _with_more(connection: Connection, key: int, stored: list[Stored], seqs: set[int]) -> list[Stored]:
    known = {each.seq for each in stored}
    if seqs <= known:
        return stored
    more = load(connection, key, with_exchanges(connection, key, seqs - known) - known)
    return sorted(stored + more, key=lambda each: each.seq)


def _search(connection: Connection, key: int, clues: SearchTerms) -> set[int]:
    """The last few messages for each clue, and every correction of this call since the oldest of them."""
    threats = signed(UNSETTLING, clues.threats)
    depths = {
        **dict.fromkeys(signed(AGENT, clues.topics) | signed(RESULT, clues.topics) | signed(UNSETTLING, ["#any"]), 1),
        **dict.fromkeys(signed(AGENT, clues.values) | signed(RESULT, clues.values) | signed(USER, clues.topics), 2),
        **dict.fromkeys(signed(USER, clues.values), 3),
        RESULT: _RECENT_RESULTS,
        USER: LATEST,
    }
    hits = latest(connection, key, {*depths, *threats, ALWAYS})
    found = {seq for term, depth in depths.items() for seq in hits.get(term, [])[:depth]}
    found |= _since(connection, key, hits, threats, min(found, default=_BEFORE_ALL))
    return found | _since(connection, key, hits, {ALWAYS}, _BEFORE_ALL)


def _since(connection: Connection, key: int, hits: dict[str, list[int]], wanted: set[str], since: int) -> set[int]:
    """Every later message with one of the terms. Mostly the hits are all that there are."""
    later = {term: [seq for seq in hits[term] if seq > since] for term in wanted & hits.keys()}
    cut_short = [term for term, seqs in later.items() if len(seqs) == LATEST]
    return all_after(connection, key, cut_short, since).union(*later.values())


def _sequels(connection: Connection, key: int, stored: list[Stored], clues: SearchTerms) -> set[int]:
    """What came of the offers, questions and results that hold one of the call's values."""
    conversation = Conversation([each.message for each in stored], now=date.today())
    more: set[int] = set()
    rivals: set[str] = set()
    said: set[str] = set()
    # A result may be large, so the index says which are worth analysing.
    results = {each.seq for each in stored if each.message.role == "tool"}
    beside_the_point = results - having_any(connection, key, {*signed(RESULT, clues.values), ALWAYS}, results)
    for each, doc in zip(stored, conversation.docs, strict=True):
        if each.seq in beside_the_point:
            continue
        content = contents(doc) if doc.role in ("user", "assistant", "tool") else set()
        held = content & clues.values
        if doc.role == "user":
            said = held
        elif held - said:  # more than an echo, so it may list others for the user to switch to
            rivals |= signed(UNSETTLING, content)
        if held and doc.role == "tool":
            more |= request_before(connection, key, each.seq)
            # Other records like it, the user's choice among them, and the same lookup made again.
            # Likeness is in words: a figure that two results share is mostly chance.
            rivals |= signed(RESULT, filter(is_word, content - held)) | signed(USER, content - held)
            rivals |= {lookup_term(each.message.answers)} if each.message.answers else set()
        elif held and _awaits_an_answer(doc, is_echo=held <= said):
            # With its real replies in between, a later "yes" is too far away to be taken for the answer.
            more |= replies_after(connection, key, each.seq, _REPLIES_AHEAD)
    return more | {seqs[0] for seqs in latest(connection, key, rivals).values()} if rivals else more


def _awaits_an_answer(doc: Doc, *, is_echo: bool) -> bool:
    if doc.role == "assistant":
        return not is_echo
    return "?" in doc.folded or not doc.tags.isdisjoint(("inquiry", "musing", "question"))
