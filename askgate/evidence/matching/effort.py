"""A bound on the work of matching one call, which would otherwise grow as its fields times its text."""

from askgate.text.doc import Doc, Mention

# A step is about one look at a short message. Steps are counted and not timed, so a verdict is the same anywhere.
MOST_STEPS = 500_000
_CHARACTERS_PER_SEARCH_STEP = 1_000
_CHARACTERS_PER_READING_STEP = 100
_CHARACTERS_PER_CLAUSE_STEP = 4
_ITEMS_PER_STEP = 8
_SHORT_MESSAGE = 200  # characters; its clauses are not worth measuring
_STEPS_PER_SHORT_CLAUSE = 10


class Effort:
    """Each method takes the steps for a piece of work, and says whether it may be done.

    Once they are spent, searches come back empty. What is found from then on proves nothing, so the call is held.
    """

    __slots__ = ("_left",)

    def __init__(self) -> None:
        self._left = MOST_STEPS

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def take(self, steps: int) -> bool:
        self._left -= steps
        return self._left >= 0

    def scan(self, items: int) -> bool:
        """A plain comparison with each of so many things."""
        self._left -= 1 + items // _ITEMS_PER_STEP
        return self._left >= 0

    def search(self, text: str) -> bool:
        self._left -= 1 + len(text) // _CHARACTERS_PER_SEARCH_STEP
        return self._left >= 0

    def read(self, doc: Doc, times: int = 1) -> bool:
        self._left -= times * (1 + len(doc.text) // _CHARACTERS_PER_READING_STEP)
        return self._left >= 0

    def weigh(self, mention: Mention) -> bool:
        """A close reading of the clause around a mention."""
        if len(mention.doc.text) <= _SHORT_MESSAGE:
            return self.take(_STEPS_PER_SHORT_CLAUSE)
        start, end = mention.doc.clause(mention.start, mention.end)
        return self.take(1 + (end - start) // _CHARACTERS_PER_CLAUSE_STEP)
