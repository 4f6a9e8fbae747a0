"""Filter, search each part of the question, merge, rerank, and keep whole clauses."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from askgate.policy.pack import Clause
from askgate.policy.retrieval.inquiry import RetrievalQuery
from askgate.policy.retrieval.keywords import KeywordIndex, Scores, keywords_of
from askgate.policy.retrieval.phrases import split_at

Embed = Callable[[Sequence[str]], Scores]
Rows = NDArray[np.intp]

MOST_RETRIEVED = 8
TOKEN_BUDGET = 4_000
_SHORTLIST = 20  # clauses that are reranked
_SMALL_PACK = 200  # clauses in force; up to here all are compared by meaning, which also crosses languages
_LEAST_SIMILARITY = 0.3  # for a clause that shares no keyword with the question
_BACKGROUND_WEIGHT = 0.5  # of what the user told or asked before, against the question itself
_MOST_PARTS = 4
_MOST_TERMS = 64  # in one search
_TOKEN = re.compile(r"[A-Za-z]{1,6}|\d{1,3}|\S")


class Retriever:
    """`allowed` may look only at a clause's dates, scope and access: it is asked once for all that share them."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses
        self.keywords = KeywordIndex(map(_searchable, clauses))
        numbers: dict[object, int] = {}
        labels = ((each.valid_from, each.valid_to, frozenset(each.scope.items()), each.access) for each in clauses)
        self.groups = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)
        self.specimens = [clauses[row] for row in np.unique(self.groups, return_index=True)[1]]
        self.vectors: dict[int, Scores] = {}

    def search(
        self, inquiry: RetrievalQuery, allowed: Callable[[Clause], bool], embed: Embed | None = None
    ) -> list[Clause]:
        """Best first. With `embed`, the best by keywords are reranked by meaning."""
        sieve = _Sieve(self.groups, self.specimens, allowed)
        asked = [exchange.question for exchange in inquiry.exchanges]
        scores = self._scores(inquiry.questions) + self._scores(asked)
        scores += _BACKGROUND_WEIGHT * self._scores(inquiry.earlier + inquiry.statements)
        rows = sieve.best(scores, _SHORTLIST)
        if embed and inquiry.questions:
            gist = " ".join(inquiry.questions[-_MOST_PARTS:] + asked[-8:] + inquiry.statements[-8:])
            rows = self._rerank(sieve.few() or rows, scores, gist, embed)
        # A question in several parts must not lose its smallest to the others.
        parts = [part for question in inquiry.questions for part in split_at("conjunction", question)][-_MOST_PARTS:]
        bests = [row for part in parts if len(parts) > 1 for row in sieve.best(self._scores([part]), 1)]
        merged = list(dict.fromkeys(rows[: MOST_RETRIEVED - _MOST_PARTS] + bests + rows))[:MOST_RETRIEVED]
        return [self.clauses[row] for row in merged if allowed(self.clauses[row])]

    def _scores(self, texts: Sequence[str]) -> Scores:
        """By the latest terms that the pack has at all."""
        terms: dict[str, None] = {}
        for text in reversed(texts):
            terms |= dict.fromkeys(term for term in keywords_of(text) if term in self.keywords.vocabulary)
            if len(terms) >= _MOST_TERMS:
                break
        return self.keywords.scores(list(terms)[:_MOST_TERMS])

    def _rerank(self, rows: list[int], scores: Scores, gist: str, embed: Embed) -> list[int]:
        if not rows:
            return rows
        new = [row for row in rows if row not in self.vectors]
        vectors = embed([gist, *(_searchable(self.clauses[row]) for row in new)])
        self.vectors.update(zip(new, vectors[1:], strict=True))
        similarity = np.array([self.vectors[row] for row in rows]) @ vectors[0]
        by_keywords = scores[rows] / (scores[rows].max() or 1)
        order = np.argsort(-(by_keywords + similarity), kind="stable")
        return [rows[at] for at in order if by_keywords[at] or similarity[at] >= _LEAST_SIMILARITY]


class _Sieve:
    """One caller's filter, worked out only as far down the ranking as it is needed."""

    def __init__(self, groups: Rows, specimens: Sequence[Clause], allowed: Callable[[Clause], bool]) -> None:
        self.groups, self.specimens, self.allowed = groups, specimens, allowed
        self.tested = np.zeros(len(specimens), bool)
        self.passed = np.zeros(len(specimens), bool)

    def best(self, scores: Scores, most: int) -> list[int]:
        matching, width = np.flatnonzero(scores > 0), most * 8
        found = scores[matching]
        while True:
            rows = matching if width >= len(matching) else matching[found >= np.partition(found, -width)[-width]]
            kept = self._keep(rows)
            if len(kept) >= most or len(rows) == len(matching):
                return [int(row) for row in kept[np.argsort(-scores[kept], kind="stable")[:most]]]
            width *= 8

    def few(self) -> list[int]:
        """All the clauses in force, if they are few."""
        kept = self._keep(np.arange(len(self.groups)))
        return [int(row) for row in kept] if len(kept) <= _SMALL_PACK else []

    def _keep(self, rows: Rows) -> Rows:
        groups = self.groups[rows]
        new = np.unique(groups[~self.tested[groups]])
        self.passed[new] = [self.allowed(self.specimens[group]) for group in new.tolist()]
        self.tested[new] = True
        return rows[self.passed[groups]]


def within_budget(clauses: Iterable[Clause], tokens: int = TOKEN_BUDGET) -> list[Clause]:
    """The clauses that fit, each whole or not at all: a cut could part a rule from its exception."""
    kept = []
    for clause in clauses:
        # Near enough for any tokenizer: a short word, a few digits or one other character make a token.
        cost = len(_TOKEN.findall(f"{clause.id} {clause.title} {clause.text}"))
        if cost <= tokens:
            kept.append(clause)
            tokens -= cost
    return kept


def _searchable(clause: Clause) -> str:
    return f"{clause.title}\n{clause.text}" if clause.title else clause.text
