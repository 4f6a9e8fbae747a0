"""Finds the parts of a conversation that matter, so that no model is handed more than its window."""

from collections.abc import Sequence

import numpy as np

from askgate.modules.local.models import Models
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.terms import terms

LONGEST_PIECE = 240  # characters; even at a token each, a piece and a hypothesis fit a window
_MOST_EMBEDDED = 200  # pieces in one search


def pieces_of(docs: Sequence[Doc]) -> list[Mention]:
    """The sentences, with a long one cut into overlapping stretches."""
    return [
        Mention(doc, at, min(end, at + LONGEST_PIECE))
        for doc in docs
        for start, end in doc.sentences()
        for at in range(start, max(start + 1, end - 40), LONGEST_PIECE - 40)
    ]


def nearest(models: Models, pieces: Sequence[Mention], queries: Sequence[str], most: int) -> list[list[Mention]]:
    """For each query, the pieces closest to it in meaning, best first."""
    if len(pieces) <= 1:
        return [list(pieces) for _ in queries]
    shortlist = _shortlist(pieces, queries)
    vectors = models.embed([*queries, *(piece.text.strip() for piece in shortlist)])
    similarity = vectors[: len(queries)] @ vectors[len(queries) :].T
    return [[shortlist[index] for index in np.argsort(-row, kind="stable")[:most]] for row in similarity]


def around(mention: Mention) -> Mention:
    """The mention with as much of its message as fits a piece."""
    start = max(0, min(mention.start - LONGEST_PIECE // 3, len(mention.doc.text) - LONGEST_PIECE))
    return Mention(mention.doc, start, min(len(mention.doc.text), start + LONGEST_PIECE))


def _shortlist(pieces: Sequence[Mention], queries: Sequence[str]) -> list[Mention]:
    """Of a long conversation, the latest pieces and those that share the most words with a query."""
    distinct = list({piece.text.strip(): piece for piece in pieces}.values())
    if len(distinct) <= _MOST_EMBEDDED:
        return distinct
    wanted, half = terms(fold(" ".join(queries))), _MOST_EMBEDDED // 2
    earlier = sorted(distinct[:-half], key=lambda piece: len(wanted & terms(fold(piece.text))))
    return earlier[-half:] + distinct[-half:]
