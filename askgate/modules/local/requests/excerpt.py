"""The sentences of a conversation that the models read: all of them, or else those that bear on the open fields."""

from bisect import bisect_right
from itertools import accumulate

from askgate.text.doc import Mention
from askgate.text.terms import terms

_ROOM = 900  # characters
_LONGEST = 400  # a sentence without an end is read in pieces of this size
_RECENT = 4  # sentences


class ContextWindow:
    def __init__(self, stretches: list[Mention], wanted: frozenset[str]) -> None:
        every = [
            Mention(each.doc, left, min(end, each.end, left + _LONGEST))
            for each in stretches
            for start, end in each.doc.sentences()
            for left in range(max(start, each.start), min(end, each.end), _LONGEST)
        ]
        self.sentences = every if sum(each.end - each.start for each in every) <= _ROOM else _search(every, wanted)
        self.by_user = [each for each in self.sentences if each.doc.role == "user"]
        self.text = "".join(f"{each.text} " if _ends_message(each) else each.text for each in self.sentences)
        self._starts = [0, *accumulate(each.end - each.start + _ends_message(each) for each in self.sentences)]

    def locate(self, start: int, end: int) -> Mention | None:
        """Where a span of `text` stands in the conversation, unless it runs from one message into another."""
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
        if start >= end or last >= len(self.sentences):
            return None
        opening, closing = self.sentences[first], self.sentences[last]
        left, right = opening.start + start - self._starts[first], closing.start + end - self._starts[last]
        is_whole = opening.doc is closing.doc and right - left == end - start
        return Mention(opening.doc, left, min(right, closing.end)) if is_whole else None


def _ends_message(sentence: Mention) -> bool:
    return sentence.end == len(sentence.doc.text)


def _search(sentences: list[Mention], wanted: frozenset[str]) -> list[Mention]:
    """The latest sentences, those with the fields' words, and the answers to those."""
    hits = [len(wanted & terms(each.doc.folded[each.start : each.end])) for each in sentences]

    def worth(index: int) -> tuple[float, int]:
        asked = hits[index - 1] if index and sentences[index - 1].doc.role == "assistant" else 0
        is_recent = index >= len(sentences) - _RECENT
        return max(hits[index], asked) + 1.5 * is_recent + 0.5 * (sentences[index].doc.role == "user"), index

    chosen: dict[str, int] = {}
    room = _ROOM
    for index in sorted(range(len(sentences)), key=worth, reverse=True):
        text = sentences[index].text
        if len(text) <= room and text not in chosen:
            chosen[text] = index
            room -= len(text)
    return [sentences[index] for index in sorted(chosen.values())]
