"""Which messages of a long thread a check reads."""

from collections.abc import Collection, Iterator
from datetime import date
from typing import Any

from sqlalchemy import Connection

from askgate.evidence.conversation import Conversation
from askgate.evidence.reading.passage import Passage
from askgate.evidence.tools import Tool
from askgate.memory.clues import AGENT, ALWAYS, RESULT, UNSETTLING, USER, Clues, clues_of, contents, lookup_term, signed
from askgate.memory.index import LATEST, READ_WHOLE, all_after, latest, replies_after, with_exchanges
from askgate.memory.threads import ThreadRecord
from askgate.memory.transcript import Stored, load

_RECENT = 8  # messages
_REPLIES_AHEAD = 6  # for so many of the user's messages, matching keeps an offer or a question open


def recall(
    connection: Connection, thread: ThreadRecord, given: Collection[int], tool: Tool, arguments: dict[str, Any]
) -> list[Stored]:
    """What a check of this call reads, in order: the messages that may support it, and those that may undo them."""
    if thread.message_count <= max(READ_WHOLE, len(given)):
        return load(connection, thread.key)
    clues = clues_of(tool, arguments)
    recent = range(min(thread.indexed_through, thread.last_seq - _RECENT) + 1, thread.last_seq + 1)
    selection = _Selection(connection, thread.key)
    selection.add({*given, *recent, *_search(connection, thread.key, clues)})
    selection.follow_up(clues)
    return selection.in_order()


def _search(connection: Connection, key: int, clues: Clues) -> set[int]:
    values = signed(USER, clues.values) | signed(AGENT, clues.values) | signed(RESULT, clues.values)
    threats = signed(UNSETTLING, clues.threats)
    depths = {
        **dict.fromkeys(signed(AGENT, clues.topics) | signed(RESULT, clues.topics) | {f"{UNSETTLING} #any"}, 1),
        **dict.fromkeys(signed(USER, clues.topics) | values | {RESULT}, 2),
        **dict.fromkeys(signed(USER, clues.values) | {USER, ALWAYS}, LATEST),
    }
    hits = latest(connection, key, depths.keys() | threats)
    found = {seq for term, depth in depths.items() for seq in hits.get(term, [])[:depth]}
    if len(hits.get(ALWAYS, ())) == LATEST:
        found |= all_after(connection, key, [ALWAYS], 0)
    # However many corrections follow the oldest message that could support the call, each is read.
    since = min(found.difference(hits.get(ALWAYS, ())) or found, default=0)
    threats &= hits.keys()
    found |= {seq for term in threats for seq in hits[term] if seq > since}
    cut_short = [term for term in threats if len(hits[term]) == LATEST and hits[term][-1] > since]
    return found | all_after(connection, key, cut_short, since)


class _Selection:
    def __init__(self, connection: Connection, key: int) -> None:
        self._connection, self._key = connection, key
        self._stored: dict[int, Stored] = {}

    def add(self, seqs: set[int]) -> None:
        if seqs := seqs - self._stored.keys():
            new = with_exchanges(self._connection, self._key, seqs) - self._stored.keys()
            self._stored |= {each.seq: each for each in load(self._connection, self._key, new)}

    def in_order(self) -> list[Stored]:
        return [self._stored[seq] for seq in sorted(self._stored)]

    def follow_up(self, clues: Clues) -> None:
        """Adds what came of the offers, questions and results that hold one of the call's values."""
        stored = self.in_order()
        conversation = Conversation([each.message for each in stored], now=date.today())
        more: set[int] = set()
        for passage in _left_open(conversation, clues):
            seq = stored[passage.index].seq
            if stored[-1].seq - seq >= len(stored) - passage.index:
                # With its real replies in between, a later "yes" is too far away to be taken for the answer.
                more |= replies_after(self._connection, self._key, seq, _REPLIES_AHEAD)
        lookups = {lookup_term(each.message.answers) for each in stored if each.message.answers}
        if lookups:
            more |= {seqs[0] for seqs in latest(self._connection, self._key, lookups).values()}
        self.add(more)


def _left_open(conversation: Conversation, clues: Clues) -> Iterator[Passage]:
    said: set[str] = set()
    for passage in conversation.passages:
        if passage.role == "user":
            said = contents(passage) & clues.values
            if said and ("?" in passage.folded or passage.tags & {"inquiry", "musing", "question"}):
                yield passage
        elif passage.role == "assistant" and (contents(passage) & clues.values) - said:
            if all(reply.reply != "rejects" for reply in conversation.replies_to(passage, 1)):
                yield passage
