"""Which of an open request's labelled details a round of questions asks about.

It compares words and uses no model: a reader's own encoder would be marking its own work.
"""

from collections.abc import Sequence
from functools import cache

from askgate.languages import load
from askgate.text.folding import fold
from askgate.text.terms import terms


def count_covered(details: Sequence[str], questions: Sequence[str]) -> int:
    """The most details that can each be paired with a question of their own that shares a telling word."""
    asked = [_telling_terms(question) for question in questions]
    fitting = [[index for index, words in enumerate(asked) if words & _telling_terms(detail)] for detail in details]
    paired: dict[int, int] = {}

    def pair(detail: int, tried: set[int]) -> bool:
        for question in fitting[detail]:
            if question not in tried:
                tried.add(question)
                if question not in paired or pair(paired[question], tried):
                    paired[question] = detail
                    return True
        return False

    return sum(pair(detail, set()) for detail in range(len(details)))


def _telling_terms(text: str) -> set[str]:
    return terms(fold(text)) - _filler()


@cache
def _filler() -> set[str]:
    return terms(" ".join(file["filler"] for file in load("details").values()))
