"""Which stored message each given one is: by its id, else by role, content and order. No I/O."""

import json
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import pairwise

from askgate.inputs.messages import Message, ToolCall

Pairs = dict[int, int]  # from an index in the given history to one in the stored history


def content_of(message: Message) -> Hashable:
    """What must be equal in two copies of a message. Frameworks strip the calls from one that has words too."""
    calls = (message.answers,) if message.answers else () if message.text else message.calls
    return (message.role, message.text, *map(call_key, calls))


def call_key(call: ToolCall) -> Hashable:
    return call.id, call.name, json.dumps(call.arguments, sort_keys=True)


def new_calls(old: Message, new: Message) -> tuple[ToolCall, ...]:
    if not new.calls or new.calls == old.calls:
        return ()
    known = set(map(call_key, old.calls))
    return tuple(call for call in new.calls if call_key(call) not in known)


def match_ids(stored: Sequence[Message], ids: Sequence[str | None], given: Sequence[Message]) -> Pairs:
    """Among messages that share an id, equal content decides first, then role, then order."""
    wanted = {message.id for message in given} - {None}
    pairs: Pairs = {}
    for key in (content_of, lambda message: message.role, lambda message: None):
        taken = set(pairs.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, message in enumerate(stored):
            if ids[place] in wanted and place not in taken:
                free[ids[place], key(message)].append(place)
        for index, message in enumerate(given):
            if message.id and index not in pairs and (places := free.get((message.id, key(message)))):
                pairs[index] = places.popleft()
    return pairs


def match_content(stored: Sequence[Message], given: Sequence[Message], known: Pairs) -> Pairs:
    """`known`, and as many more as order allows: a message that could be an old one is never taken for a new one."""
    if len(known) == len(given):
        return known
    search = _PairSearch(stored, given, known)
    earliest = search.forwards()
    if not earliest:
        return earliest
    first = min(earliest)
    in_step = search.in_step(earliest[first] - first)  # an edit may read like some later message
    if len(in_step) > len(earliest):
        return in_step
    latest, tightest = search.backwards(earliest, len(stored)), search.backwards(earliest, max(earliest.values()) + 1)
    ends = {len(stored) - 1: 0, 0: 1}  # a history most likely reaches the newest message, or else starts at the first
    return min(
        (latest, tightest, earliest), key=lambda pairs: (_gaps(pairs), min(ends.get(at, 2) for at in pairs.values()))
    )


class _PairSearch:
    def __init__(self, stored: Sequence[Message], given: Sequence[Message], known: Pairs) -> None:
        self.stored, self.given, self.known = stored, given, known
        taken = set(known.values())
        anywhere: dict[Hashable, list[int]] = defaultdict(list)
        without_id: dict[Hashable, list[int]] = defaultdict(list)
        for place, message in enumerate(stored):
            if place not in taken:
                content = content_of(message)
                anywhere[content].append(place)
                if not message.id:
                    without_id[content].append(place)
        self.places = [(without_id if each.id else anywhere).get(content_of(each), []) for each in given]

    def forwards(self) -> Pairs:
        pairs, start = dict(self.known), 0
        ahead = deque(sorted(self.known))
        for index, message in enumerate(self.given):
            if index in self.known:
                start = max(start, self.known[ahead.popleft()] + 1)
                continue
            place = self.first_from(index, start)
            if place is not None and (not ahead or place < self.known[ahead[0]]):
                pairs[index], start = place, place + 1
            elif message.id and message.text and message.role == "assistant" and not (ahead or self.places[index]):
                break  # its id shows that the turn is new, and so is the reply to it
        return pairs

    def backwards(self, earliest: Pairs, end: int) -> Pairs:
        """The same given messages, each as late as it can stand before `end`."""
        pairs = dict(earliest)
        for index in sorted(earliest, reverse=True):
            if index not in self.known and (count := bisect_left(self.places[index], end)):
                pairs[index] = self.places[index][count - 1]
            end = min(end, pairs[index])
        return pairs if len(set(pairs.values())) == len(pairs) else earliest

    def in_step(self, offset: int) -> Pairs:
        if any(place != index + offset for index, place in self.known.items()):
            return {}
        indexes = range(len(self.given))
        return {i: i + offset for i in indexes if self.first_from(i, i + offset) == i + offset} | self.known

    def first_from(self, index: int, start: int) -> int | None:
        places = self.places[index]
        found = bisect_left(places, start)
        return places[found] if found < len(places) else None


def _gaps(pairs: Pairs) -> int:
    return sum(later - earlier != 1 for earlier, later in pairwise(sorted(pairs.values())))
