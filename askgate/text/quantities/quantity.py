"""What the scanner finds."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(slots=True)
class Quantity:
    kind: Literal["number", "ordinal", "date", "time", "period"]
    start: int
    end: int
    # The readings, likeliest first: Decimals, dates, times, or for a period (first date, last date).
    values: tuple[Any, ...]
    unit: str | None = None
    yearless: bool = False  # the year was not said, and does not follow from today
    relative: bool = False  # counted from today
    ambiguous: bool = False  # the readings are rivals (03/04/2027), not all acceptable ("at 7")
    # The number inside a date, time or period, where a field may want just that: "in 3 days", "at 7", "the 2nd".
    number: "Quantity | None" = None
