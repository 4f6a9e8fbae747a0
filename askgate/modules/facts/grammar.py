"""Whether words state something, deny it, or only suppose it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

from askgate.languages import load, pattern
from askgate.text.doc import Doc, Span
from askgate.text.terms import is_unspaced

_LONGEST_STATEMENT = 400  # characters; text without punctuation must not take quadratic time
_DENIAL_REACH = 4  # words, or characters of unspaced text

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


def events_in(folded: str) -> set[str]:
    return _found_in(folded, "events")


def periods_in(folded: str) -> set[str]:
    return _found_in(folded, "periods")


def _found_in(folded: str, table: str) -> set[str]:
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


def is_denied(before: str, after: str = "") -> bool:
    """Whether the words around a phrase deny it."""
    denials = [found for found in _denials(before) if _reaches(found[0], before[found.end() :])]
    return bool(len(denials) % 2 or fact_pattern("denied_after").match(after))


def has_denial(folded: str) -> bool:
    return bool(_denials(folded))


def without(folded: str, spans: Iterable[Span], offset: int) -> str:
    """`folded`, which starts at `offset`, with the spans blanked out."""
    for start, end in spans:
        folded = folded[: start - offset] + " " * (end - start) + folded[end - offset :]
    return folded


def _denials(folded: str) -> list[re.Match[str]]:
    return list(
        fact_pattern("denies").finditer(fact_pattern("denies_nothing").sub(lambda idiom: "_" * len(idiom[0]), folded))
    )


def _reaches(denial: str, gap: str) -> bool:
    return len(gap.strip() if is_unspaced(denial) else gap.split()) <= _DENIAL_REACH
