"""One message, analysed once. It knows no tool."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date
from functools import wraps
from operator import attrgetter
from typing import Any, Literal, TypeVar

from askgate.inputs.messages import Message
from askgate.text.dialogue import DialogueAct, is_answering_no, is_bare, read_act
from askgate.text.identification import identify
from askgate.text.lazy import lazy
from askgate.text.patterns import find_codes, outline
from askgate.text.quantities import Quantity, find_quantities
from askgate.text.quantities.separators import mark_doubtful, respelled
from askgate.text.scopes import Scope, is_inquiry, scopes_over
from askgate.text.segments import Segmented, Span

__all__ = ["Assertion", "Doc", "Mention", "Span", "per_doc"]

Assertion = Literal["affirmed", "negated", "questioned", "hypothetical", "past"]
Found = TypeVar("Found")

_LONGEST_QUOTE = 100
_LONGEST_WHOLE_QUOTE = 200
_LOOK_BACK_FOR_LANGUAGE = 6  # messages
_START, _END = attrgetter("start"), attrgetter("end")


class Doc(Segmented):
    def __init__(self, message: Message, index: int, today: date, dated: bool = True) -> None:
        self.text = message.text
        self.message = message
        self.role = message.role
        self.index = index
        self.today = today
        self.dated = dated  # false when `today` is only the clock's
        self.previous: Doc | None = None
        self.memo: dict[Hashable, Any] = {}  # what later stages have worked out from this message alone

    @lazy
    def language(self) -> str | None:
        """None for words that are in no language, such as "ok" or an identifier."""
        return identify(self.text)

    @lazy
    def quantities(self) -> list[Quantity]:
        scanned = respelled(self.folded, self._notation)
        found = find_quantities(scanned, self.today)
        mark_doubtful(found, scanned, self.folded, self._notation)
        return found

    @lazy
    def codes(self) -> list[tuple[Span, str]]:
        """Each identifier, address and path, with its outline."""
        return [((start, end), outline(self.folded[start:end])) for start, end in find_codes(self.folded)]

    @lazy
    def act(self) -> DialogueAct:
        return read_act(self)

    @lazy
    def is_bare(self) -> bool:
        """Whether the dialogue act is all that the message says."""
        return is_bare(self)

    @property
    def quote(self) -> str:
        return self.text[:_LONGEST_WHOLE_QUOTE]

    def with_text(self, text: str) -> "Doc":
        return Doc(replace(self.message, text=text), self.index, self.today, self.dated)

    def scopes(self, start: int, end: int) -> list[Scope]:
        """The cues that govern the span: its negations, conditions and the like."""
        found: list[Scope] | None = self.memo.get(key := ("scopes", start, end))
        if found is None:
            found = self.memo[key] = scopes_over(self, start, end)
        return found

    def is_inquiry(self, at: int) -> bool:
        return is_inquiry(self, at)

    def corrects(self, start: int = 0, end: int | None = None) -> bool:
        """Whether the speaker takes something back within the span, or from `start` on."""
        first = bisect_left(self._corrections, start)
        return first < len(self._corrections) and (end is None or self._corrections[first] < end)

    def quantities_in(self, start: int, end: int) -> list[Quantity]:
        """Those that overlap the span."""
        found = self.quantities
        first = bisect_right(found, start, key=_END)
        return found[first : bisect_left(found, end, key=_START)]

    def _notation(self) -> str | None:
        """The language whose separators a figure has. A bare figure has that of the talk before it."""
        doc: Doc | None = self
        for _ in range(_LOOK_BACK_FOR_LANGUAGE if self.role != "tool" else 0):
            if doc is None or (doc.role != "tool" and doc.language):
                return doc.language if doc else None
            doc = doc.previous
        return None

    @lazy
    def _corrections(self) -> list[int]:
        return [
            cue.start
            for cue in self.cues
            if not cue.tags.isdisjoint(("corrects", "retracts", "replaces"))
            or ("concludes" in cue.tags and not self.folded[cue.end : cue.end + 3].strip(" .!。"))
            or is_answering_no(self, cue)
        ]


def per_doc(find: Callable[[Doc], Found]) -> Callable[[Doc], Found]:
    """Runs `find` once for each message. What it gives must not be changed."""

    @wraps(find)
    def once(doc: Doc) -> Found:
        found: Found | None = doc.memo.get(find)
        if found is None:
            found = doc.memo[find] = find(doc)
        return found

    return once


@dataclass(slots=True, eq=False)
class Mention:
    """A span, the value that it gives, and how the speaker holds it."""

    doc: Doc
    start: int
    end: int
    value: Any = None
    quantity: Quantity | None = None
    loose: bool = False  # matched by some of its words, not spelled out
    assertion: Assertion | None = None  # it depends on the tool, so the call's analysis fills it in

    @property
    def position(self) -> tuple[int, int]:
        return self.doc.index, self.start

    @property
    def span(self) -> Span:
        return self.start, self.end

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
