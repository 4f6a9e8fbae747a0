"""A text cut into sentences, clauses and phrases, with its terms and cues. Each view is worked out on first use."""

import re
from bisect import bisect_left, bisect_right

from askgate.text.cues import Cue, find_cues, foreign_reply
from askgate.text.folding import fold
from askgate.text.lazy import lazy
from askgate.text.terms import UNSPACED, count_words, listed, term_spans, terms

Span = tuple[int, int]

_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(word)})" for word in listed("abbreviations"))
# Each pattern opens with a set of characters, to which the search can skip ahead.
_SENTENCE_END = re.compile(rf"[.!?;。\n](?:(?<=[。\n])|(?![a-z0-9/_]){_NO_ABBREVIATION})")
_PAUSE = re.compile(rf",(?!\d)|，|—| (?:- |(?<=[{UNSPACED}] )(?=[{UNSPACED}]))")
_REACH = 400  # characters; text without punctuation must not make each clause as long as the message


class Segmented:
    """Spans index `text` and `folded` alike."""

    def __init__(self, text: str) -> None:
        self.text = text

    @lazy
    def folded(self) -> str:
        return fold(self.text)

    @lazy
    def cues(self) -> list[Cue]:
        return find_cues(self.folded) or foreign_reply(self.folded)

    @lazy
    def tags(self) -> frozenset[str]:
        return frozenset().union(*[cue.tags for cue in self.cues])

    @lazy
    def terms(self) -> set[str]:
        return terms(self.folded)

    @lazy
    def term_spans(self) -> dict[str, list[Span]]:
        return term_spans(self.folded)

    @lazy
    def cue_terms(self) -> set[str]:
        return terms(" ".join(self.folded[cue.start : cue.end] for cue in self.cues))

    def sentence(self, start: int, end: int) -> Span:
        return self._around(self._sentence_ends, start, end)

    def clause(self, start: int, end: int) -> Span:
        return self._around(self._clause_ends, start, end)

    def phrase(self, start: int, end: int) -> Span:
        """The part of the clause between one "and" or "or" and the next."""
        return self._around(self._phrase_ends, start, end)

    def sentences(self) -> list[Span]:
        return self._split(self._sentence_ends)

    def clauses(self) -> list[Span]:
        return self._split(self._clause_ends)

    def cues_in(self, start: int, end: int) -> list[Cue]:
        starts = self._cue_starts
        return self.cues[bisect_left(starts, start) : bisect_left(starts, end)]

    def tags_in(self, start: int, end: int) -> set[str]:
        tags: set[str] = set()
        for cue in self.cues_in(start, end):
            tags |= cue.tags
        return tags

    def has_tag(self, tag: str, start: int, end: int | None = None) -> bool:
        """For a span of any length, where `tags_in` takes time for each cue."""
        if tag not in self.tags:
            return False
        starts = self._starts_by_tag[tag]
        first = bisect_left(starts, start)
        return first < len(starts) and (end is None or starts[first] < end)

    def words_in(self, start: int, end: int) -> int:
        """How many words of the span are no stop words."""
        return count_words(self.folded[start:end])

    def without_cues(self, start: int, end: int) -> str:
        kept, at = [], start
        for cue in self.cues_in(start, end):
            kept.append(self.folded[at : cue.start])
            at = cue.end
        return " ".join([*kept, self.folded[at:end]])

    def is_question(self, start: int, end: int) -> bool:
        """Whether the sentence around the span asks something."""
        start, end = self.sentence(start, end)
        sentence = self.folded[start:end].rstrip()
        return sentence.endswith("?") or any(
            "question" in cue.tags and cue.end >= start + len(sentence) - 1 for cue in self.cues_in(start, end)[-1:]
        )

    @lazy
    def _cue_starts(self) -> list[int]:
        return [cue.start for cue in self.cues]

    @lazy
    def _starts_by_tag(self) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        for cue in self.cues:
            for tag in cue.tags:
                starts.setdefault(tag, []).append(cue.start)
        return starts

    @lazy
    def _sentence_ends(self) -> list[int]:
        return [match.end() for match in _SENTENCE_END.finditer(self.folded)]

    @lazy
    def _clause_ends(self) -> list[int]:
        pauses = [match.end() for match in _PAUSE.finditer(self.folded)]
        return sorted(self._sentence_ends + pauses + [cue.start for cue in self.cues if "break" in cue.tags])

    @lazy
    def _phrase_ends(self) -> list[int]:
        return sorted(self._clause_ends + [cue.start for cue in self.cues if "and" in cue.tags or "or" in cue.tags])

    def _around(self, ends: list[int], start: int, end: int) -> Span:
        before = bisect_right(ends, start)
        after = bisect_left(ends, end, before)
        left = ends[before - 1] if before else 0
        right = ends[after] if after < len(ends) else len(self.folded)
        if right - left <= _REACH and end >= start:
            return left, right
        return max(left, start - _REACH), min(right, end + _REACH)

    def _split(self, ends: list[int]) -> list[Span]:
        spans = zip([0, *ends], [*ends, len(self.folded)], strict=True)
        return [(start, end) for start, end in spans if self.folded[start:end].strip(" .!?\n")]
