"""BM25 over stems and character pairs."""

import logging
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from askgate.text.folding import fold
from askgate.text.terms import character_terms, term_list

Scores = NDArray[np.float32]


def keywords_of(text: str) -> list[str]:
    """Single characters too: "能退吗" shares no pair with "退货"."""
    folded = fold(text)
    return term_list(folded) + sorted(character_terms(folded))


class KeywordIndex:
    def __init__(self, texts: Iterable[str]) -> None:
        import bm25s  # late: it takes longer to import than a thousand checks take to run

        logging.getLogger("bm25s").setLevel(logging.NOTSET)  # it turns its own debug messages on
        self.vocabulary: dict[str, int] = {"": 0}  # bm25s needs a term even where no text has one
        documents = [
            [self.vocabulary.setdefault(term, len(self.vocabulary)) for term in keywords_of(text)] or [0]
            for text in texts
        ]
        self.size = len(documents)
        self.bm25 = bm25s.BM25(k1=0.9, b=0.4)  # the usual values for short passages
        self.bm25.index((documents, self.vocabulary), show_progress=False)

    def scores(self, terms: Iterable[str]) -> Scores:
        """For each text, in the order given; 0 where it has none of the terms."""
        known = [self.vocabulary[term] for term in terms if term in self.vocabulary]
        scores: Scores = self.bm25.get_scores_from_ids(known) if known else np.zeros(self.size, np.float32)
        return scores
