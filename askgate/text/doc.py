"""One message as text to be read. Each view of it is worked out on first use."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import date
from operator import attrgetter
from typing import Any

from askgate.inputs.messages import Message
from askgate.text.cues import Cue, find_cues
from askgate.text.folding import fold
from askgate.text.lazy import lazy
from askgate.text.patterns import find_codes, outline
from askgate.text.quantities import Quantity, find_quantities
from askgate.text.replies import Reply, last_bare_no, read_reply
from askgate.text.terms import UNSPACED, listed, term_spans, terms

Span = tuple[int, int]

_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(word)})" for word in listed("abbreviations"))
# Each pattern opens with a set of characters, to which the search can skip ahead.
_SENTENCE_END = re.compile(rf"[.!?;。\n](?:(?<=[。\n])|(?![a-z0-9/_]){_NO_ABBREVIATION})")
_PAUSE = re.compile(rf",(?!\d)|，|—| (?:- |(?<=[{UNSPACED}] )(?=[{UNSPACED}]))")
_REACH = 400  # characters; text without punctuation must not make each clause as long as the message
_LONGEST_QUOTE = 100
_LONGEST_WHOLE_QUOTE = 200
_START, _END = attrgetter("start"), attrgetter("end")


class Doc:
    def __init__(self, message: Message, index: int, today: date) -> None:
        self.message = message
        self.role = message.role
        self.text = message.text
        self.index = index
        self.today = today
        self.previous: Doc | None = None
        # By sort of field: the items of a list share one search.
        self.candidates: dict[Hashable, list[Mention]] = {}
        self.readings: dict[Hashable, list[tuple[Quantity, tuple[Any, ...]]]] = {}

    @lazy
    def folded(self) -> str:
        return fold(self.text)

    @lazy
    def cues(self) -> list[Cue]:
        return find_cues(self.folded)

    @lazy
    def tags(self) -> frozenset[str]:
        return frozenset().union(*[cue.tags for cue in self.cues])

    @lazy
    def quantities(self) -> list[Quantity]:
        return find_quantities(self.folded, self.today)

    @lazy
    def terms(self) -> set[str]:
        return terms(self.folded)

    @lazy
    def term_spans(self) -> dict[str, list[Span]]:
        return term_spans(self.folded)

    @lazy
    def cue_terms(self) -> set[str]:
        return terms(" ".join(self.folded[cue.start : cue.end] for cue in self.cues))

    @lazy
    def codes(self) -> list[tuple[Span, str]]:
        """Each identifier, address and path, with its outline."""
        return [((start, end), outline(self.folded[start:end])) for start, end in find_codes(self.folded)]

    @lazy
    def _starts_by_tag(self) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        for cue in self.cues:
            for tag in cue.tags:
                starts.setdefault(tag, []).append(cue.start)
        return starts

    @lazy
    def _last_bare_no(self) -> int:
        return last_bare_no(self)

    @lazy
    def _sentence_ends(self) -> list[int]:
        return [match.end() for match in _SENTENCE_END.finditer(self.folded)]

    @lazy
    def _clause_ends(self) -> list[int]:
        pauses = [match.end() for match in _PAUSE.finditer(self.folded)]
        return sorted(self._sentence_ends + pauses + [cue.start for cue in self.cues if "break" in cue.tags])

    @lazy
    def reply(self) -> "Reply":
        """How this message answers what the agent proposed."""
        return read_reply(self)

    @property
    def quote(self) -> str:
        return self.text[:_LONGEST_WHOLE_QUOTE]

    def with_text(self, text: str) -> "Doc":
        return Doc(replace(self.message, text=text), self.index, self.today)

    def sentence(self, start: int, end: int) -> Span:
        return self._around(self._sentence_ends, start, end)

    def clause(self, start: int, end: int) -> Span:
        return self._around(self._clause_ends, start, end)

    def clauses(self) -> list[Span]:
        return self._split(self._clause_ends)

    def sentences(self) -> list[Span]:
        return self._split(self._sentence_ends)

    def cues_in(self, start: int, end: int) -> list[Cue]:
        cues = self.cues
        return cues[bisect_left(cues, (start,)) : bisect_left(cues, (end,))]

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

    def says_no(self, start: int = 0) -> bool:
        """Whether a clause from `start` on is a bare "no", as against the one in "no sugar"."""
        return "no" in self.tags and self._last_bare_no >= start

    def quantities_in(self, start: int, end: int) -> list[Quantity]:
        """Those that overlap the span."""
        found = self.quantities
        first = bisect_right(found, start, key=_END)
        return found[first : bisect_left(found, end, key=_START)]

    def is_question(self, start: int, end: int) -> bool:
        """Whether the sentence around the span asks something."""
        start, end = self.sentence(start, end)
        sentence = self.folded[start:end].rstrip()
        cues = self.cues_in(start, end)
        return sentence.endswith("?") or any(
            "question" in cue.tags and cue.end >= start + len(sentence) - 1 for cue in cues[-1:]
        )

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


@dataclass(slots=True, eq=False)
class Mention:
    """A place where a value stands."""

    doc: Doc
    start: int
    end: int
    value: Any = None
    quantity: Quantity | None = None
    loose: bool = False  # matched by some of its words, not spelled out

    @property
    def position(self) -> tuple[int, int]:
        return self.doc.index, self.start

    @property
    def text(self) -> str:
        return self.doc.text[self.start : self.end]

    @property
    def quote(self) -> str:
        """The clause around the value, or the value alone where the clause is long."""
        start, end = self.doc.clause(self.start, self.end)
        return self.doc.text[start:end].strip(" \n,，;") if end - start <= _LONGEST_QUOTE else self.text

    def overlaps(self, other: "Mention") -> bool:
        return self.doc is other.doc and self.start < other.end and other.start < self.end
