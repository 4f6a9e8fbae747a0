"""A bound on the work of one call, which would otherwise grow as its arguments times its text."""

# A step is about one look at a short message. Steps are counted and not timed, so a verdict is the same anywhere.
MOST_STEPS = 1_000_000
_CHARACTERS_PER_STEP = 1_000


class BudgetSpent(Exception):
    """What is left unread might speak against any value."""


class WorkBudget:
    __slots__ = ("_left",)

    def __init__(self) -> None:
        self._left = MOST_STEPS

    def spend(self, steps: int = 1, text: str = "") -> None:
        self._left -= steps + len(text) // _CHARACTERS_PER_STEP if text else steps
        if self._left < 0:
            raise BudgetSpent
