"""Tables of scores and of settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from askgate.metrics.rates import Rate

Cell = Rate | str | None


@dataclass(frozen=True, slots=True)
class Table:
    """`rows` gives each row's name and its cells, one a column. A rate shows with its interval, None as a dash."""

    caption: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[Cell]]
    folded: bool = False  # detail that the reader opens


def percent(share: float) -> str:
    """To one decimal, and never rounded to all or none: one wrong action in 5,000 is not 100%."""
    return f"{100 * share if share in (0, 1) else min(max(100 * share, 0.1), 99.9):.1f}"
