"""Whether words state something, deny it, or only suppose it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any, Literal

from askgate.languages import load, pattern
from askgate.policy import KnownFact
from askgate.text.cues import Cue
from askgate.text.doc import Doc, Mention, Span
from askgate.text.scopes import scopes_over
from askgate.text.segments import Segmented
from askgate.text.terms import STOP_WORDS

_LONGEST_STATEMENT = 400  # characters; text without punctuation must not take quadratic time

fact_pattern = partial(pattern, "facts", "patterns")


@dataclass(slots=True)
class Claim:
    """A place where a fact is said to have a value, or, if `denied`, not to have it."""

    name: str
    value: Any
    doc: Doc
    start: int
    end: int
    denied: bool = False
    answers: bool = False  # in reply to a question about this very fact

    def as_fact(self, source: Literal["user", "tool"]) -> KnownFact:
        quote = Mention(self.doc, self.start, self.end).quote
        return KnownFact(name=self.name, value=self.value, source=source, quote=quote, claim=source == "user")


def named_in(table: Literal["events", "periods"], folded: str) -> set[str]:
    """The names in a table of facts.toml whose words the text has."""
    names = {name for words in load("facts").values() for name in words[table]}
    return {name for name in names if pattern("facts", table, name).search(folded)}


def statements(doc: Doc, *, questions: bool = False) -> Iterator[Span]:
    """The stretches that each say one thing, without those that suppose or give orders, or by default ask."""
    folded, sentences = doc.folded, doc.sentences()
    is_order = [bool(fact_pattern("instructs").search(folded[start:end])) for start, end in sentences]
    for start, end in doc.clauses():
        sentence = bisect_right(sentences, start, key=itemgetter(0)) - 1
        if is_order[sentence]:
            continue
        asks = end >= sentences[sentence][1] and doc.is_question(start, end)
        if asks and not questions and not fact_pattern("describes").search(folded, start, end):
            continue
        supposed = fact_pattern("supposes").search(folded, start, end)
        yield from parts(doc, start, supposed.start() if supposed else end)


def parts(doc: Doc, start: int, end: int) -> Iterator[Span]:
    joins = [join.span() for join in fact_pattern("joins").finditer(doc.folded, start, end)]
    for left, right in zip([start, *(join[1] for join in joins)], [*(join[0] for join in joins), end], strict=True):
        yield from ((at, min(right, at + _LONGEST_STATEMENT)) for at in range(left, right, _LONGEST_STATEMENT))


def masked(doc: Doc, span: Span, phrases: Iterable[Span] = ()) -> Segmented:
    """A statement by itself, less a pack's phrases: the "no" of the phrase "no defect" denies nothing else."""
    letters = list(doc.folded[slice(*span)].replace('"', " "))
    for start, end in phrases:
        letters[start - span[0] : end - span[0]] = "#" * (end - start)
    return Segmented("".join(letters))


def is_denied(statement: Segmented, start: int, end: int, since: int = 0) -> bool:
    """Whether the cues from `since` on deny the span. Two denials before it cancel out."""
    cues = [scope.cue for scope in scopes_over(statement, start, end) if scope.category == "absent"]
    before = [cue for cue in cues if since <= cue.start < start and _denies(statement, cue)]
    # The "no" of "opened: no" points back, and that of "opened no defects" does not.
    after = [cue for cue in cues if cue.start >= end and ("absent" not in cue.tags or _is_last(statement, cue))]
    return bool(len(before) % 2 or after)


def has_denial(statement: Segmented) -> bool:
    return any(_denies(statement, cue) for cue in statement.cues)


def _denies(statement: Segmented, cue: Cue) -> bool:
    """The "no" of "no it is opened" only replies."""
    is_reply = "no" in cue.tags and not STOP_WORDS.isdisjoint(statement.folded[cue.end :].split()[:1])
    return not (is_reply or cue.tags.isdisjoint(("absent", "absent_after")))


def _is_last(statement: Segmented, cue: Cue) -> bool:
    return not statement.folded[cue.end :].strip(" .,;!?。，\n")
