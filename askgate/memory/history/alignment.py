"""How the history that a host holds now relates to the stored one: trimmed, edited, summarised or continued. No I/O."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from askgate.inputs.messages import Message
from askgate.memory.history.matching import Pairs, call_key, match_content, match_ids, new_calls
from askgate.memory.history.rewrites import is_cut_short, opens_as_summary, resembles, split_addition

_DIALOGUE = ("user", "assistant", "tool")


@dataclass(slots=True)
class Alignment:
    messages: list[Message]  # the given ones as they count, then any summary that was found inside a system prompt
    places: Pairs = field(default_factory=dict)  # those that are not here are new
    edited: set[int] = field(default_factory=set)
    older: list[int] = field(default_factory=list)  # new, and said before all that is stored
    abandoned_after: int | None = None  # a place in the stored history
    unsure: bool = False  # ids would have told


def align(stored: Sequence[Message], given: Sequence[Message], ids: Sequence[str | None] | None = None) -> Alignment:
    """`ids` are those that the stored messages answer to, where some have none of their own."""
    aligner = _Aligner(stored, given)
    aligner.by_id([message.id for message in stored] if ids is None else ids)
    aligner.dialogue()
    aligner.system_messages()
    aligner.summaries()
    return aligner.result


class _Aligner:
    def __init__(self, stored: Sequence[Message], given: Sequence[Message]) -> None:
        self.stored = stored
        self.result = Alignment(list(given))
        self.given, self.places = self.result.messages, self.result.places
        self.summarised = {message.text: place for place, message in enumerate(stored) if message.role == "summary"}
        self.vanished = False

    def by_id(self, ids: Sequence[str | None]) -> None:
        for index, place in match_ids(self.stored, ids, self.given).items():
            old, new = self.stored[place], self.given[index]
            if old.role == "summary":
                self.demote(index)
            elif new.role == "summary" or (
                new.role != "system" and opens_as_summary(new.text) and not opens_as_summary(old.text)
            ):
                self.demote(index)  # it took over the id of a message that it covers
                continue
            self.pair(index, place)

    def dialogue(self) -> None:
        olds = [place for place, message in enumerate(self.stored) if message.role in _DIALOGUE]
        news = [index for index, message in enumerate(self.given) if message.role in _DIALOGUE]
        if not olds or not news:
            return
        found = self.find(olds, news)
        for new, old in found.items():
            self.pair(news[new], olds[old])
        fences = [(-1, -1), *sorted(found.items()), (len(news), len(olds))]
        taken, reached = set(self.places.values()), -1
        last_words = max((new for new in found if _speaks(self.given[news[new]])), default=-1)
        for (new, old), (next_new, next_old) in pairwise(fences):
            reached = max(reached, old)
            gone = [place for place in olds[reached + 1 : next_old] if place not in taken]
            fresh = self.unexplained(news[new + 1 : next_new], gone, at_end=new >= 0 and next_new == len(news))
            if not found:
                self.without_overlap(fresh, gone)
            elif next_new == len(news):
                self.at_end(fresh, gone)
            elif new < 0 and not gone:
                self.result.older += fresh
            else:
                self.between(fresh, gone, before_words=next_new <= last_words)
        self.note_losses(olds, news)

    def find(self, olds: list[int], news: list[int]) -> Pairs:
        rank = {place: old for old, place in enumerate(olds)}
        known = {new: rank[self.places[i]] for new, i in enumerate(news) if self.places.get(i) in rank}
        found = match_content([self.stored[place] for place in olds], [self.given[index] for index in news], known)
        if found and not known and len(olds) - 1 not in found.values() and not (found.get(0) == 0 and len(found) > 1):
            # It touches neither end of the stored history, so it may be new words that repeat old ones.
            if all(self.given[index].id for index in news):
                return {}
            self.result.unsure = len(found) == len(news)
        if len(found) == 1 and not known and 0 not in found:
            self.result.unsure = True  # a new question and its "yes" look like a summary and an old "yes"
        return found

    def unexplained(self, fresh: list[int], gone: list[int], *, at_end: bool) -> list[int]:
        """`fresh` without the summaries, and without the results that are stored with other content."""
        results: dict[Hashable, deque[int]] = defaultdict(deque)
        for place in gone if fresh else ():
            if call := self.stored[place].answers:
                results[call_key(call)].append(place)
        rest = []
        for index in fresh:
            new = self.given[index]
            places = results.get(call_key(new.answers)) if new.answers else None
            if places and ((new.call_id and not new.id) or is_cut_short(new.text, self.stored[places[0]].text)):
                self.pair(index, places.popleft())
                continue
            repeated = new.text in self.summarised and (not at_end or opens_as_summary(new.text))
            if _may_summarise(new) and (repeated or (gone and opens_as_summary(new.text))):
                self.demote(index)
            else:
                rest.append(index)
        return rest

    def between(self, fresh: list[int], gone: list[int], *, before_words: bool) -> None:
        """New messages ahead of known ones."""
        news = [index for index in fresh if _may_summarise(self.given[index]) or _speaks(self.given[index])]
        olds = [place for place in gone if _speaks(self.stored[place])]
        if len(news) == len(olds) and all(map(self.may_edit, news, olds)):
            for index, place in zip(news, olds, strict=True):
                self.pair(index, place)
            return
        for index, place in zip(reversed(news), reversed(olds), strict=False):
            if not (self.may_edit(index, place) and resembles(self.given[index].text, self.stored[place].text)):
                break
            self.pair(index, place)
        replaces = any(self.stored[place].text for place in gone)
        for index in news:
            new = self.given[index]
            # Stored after the known ones, a "yes" that was slipped in would answer a later question.
            if index not in self.places and _may_summarise(new) and (replaces or (before_words and new.role == "user")):
                self.demote(index)
                self.result.unsure |= not replaces

    def at_end(self, fresh: list[int], gone: list[int]) -> None:
        index = next((index for index in fresh if _speaks(self.given[index])), None)
        place = next((place for place in gone if _speaks(self.stored[place])), None)
        if index is None or place is None or self.given[index].id or self.given[index - 1].role == "summary":
            return
        if self.may_edit(index, place):
            self.pair(index, place)

    def without_overlap(self, fresh: list[int], gone: list[int]) -> None:
        news = [index for index in fresh if _speaks(self.given[index])]
        olds = [place for place in gone if _speaks(self.stored[place])]
        if not news or not olds or self.given[news[0]].id or any(each.role == "summary" for each in self.given):
            return
        self.result.unsure = True
        only_one = sum(self.stored[place].role == "user" for place in olds) == 1
        if self.may_edit(news[0], olds[0]) and (
            only_one or resembles(self.given[news[0]].text, self.stored[olds[0]].text)
        ):
            self.pair(news[0], olds[0])

    def note_losses(self, olds: list[int], news: list[int]) -> None:
        placed = [index for index in news if index in self.places]
        if placed and placed[-1] in self.result.edited and (len(news) > 1 or self.given[news[0]].role != "tool"):
            self.result.abandoned_after = self.places[placed[-1]]
        taken, end = set(self.places.values()), self.result.abandoned_after
        self.vanished = any(
            place not in taken and self.stored[place].text for place in olds if end is None or place < end
        )
        for index in news:
            new = self.given[index]
            if self.vanished and index not in self.places and _may_summarise(new) and opens_as_summary(new.text):
                self.demote(index)

    def system_messages(self) -> None:
        olds = [place for place, message in enumerate(self.stored) if message.role == "system"]
        news = [index for index, message in enumerate(self.given) if message.role == "system"]
        taken = set(self.places.values())
        free: dict[str, deque[int]] = defaultdict(deque)
        for place in olds:
            if place not in taken:
                free[self.stored[place].text].append(place)
        for index in news:
            if index not in self.places and (places := free.get(self.given[index].text)):
                self.places[index] = places.popleft()
        taken = set(self.places.values())
        prompts = deque(place for n, place in enumerate(olds) if place == olds[0] + n and place not in taken)
        leading = sum(1 for _ in takewhile(lambda message: message.role not in _DIALOGUE, self.given))
        for index in news:
            new = self.given[index]
            if index not in self.places:
                if new.text in self.summarised or (self.vanished and opens_as_summary(new.text)):
                    self.demote(index)
                elif index < leading and prompts:
                    self.places[index] = prompts.popleft()
                elif self.vanished:
                    self.demote(index)
            if index in self.places:
                self.change_prompt(index)

    def change_prompt(self, index: int) -> None:
        old, new = self.stored[self.places[index]], self.given[index]
        if old.text == new.text:
            return
        prompt, addition = split_addition(new.text, old.text)
        if addition and (self.vanished or addition in self.summarised):
            self.given[index] = replace(new, text=prompt or old.text)
            self.given.append(Message("summary", addition))
        self.result.edited.discard(index)
        self.pair(index, self.places[index])

    def summaries(self) -> None:
        for index, message in enumerate(self.given):
            if message.role == "summary" and index not in self.places and message.text in self.summarised:
                self.places[index] = self.summarised[message.text]

    def may_edit(self, index: int, place: int) -> bool:
        old, new = self.stored[place], self.given[index]
        return old.role == new.role and not (old.id and new.id)

    def pair(self, index: int, place: int) -> None:
        old, new = self.stored[place], self.given[index]
        self.places[index] = place
        if old.role == new.role == "tool":
            same = old.text == new.text or is_cut_short(new.text, old.text)
        else:
            redone = bool(new.id and old.calls and new_calls(old, new) and new_calls(new, old))
            same = (old.role, old.text) == (new.role, new.text) and not redone
        if not same:
            self.result.edited.add(index)

    def demote(self, index: int) -> None:
        self.given[index] = Message("summary", self.given[index].text, self.given[index].id)


def _speaks(message: Message) -> bool:
    """Calls and results come and go as frameworks see fit, so only words mark a place in a history."""
    return message.role == "user" or (message.role == "assistant" and bool(message.text))


def _may_summarise(message: Message) -> bool:
    return bool(message.text) and not (message.calls or message.answers)
