"""What the evidence says about one field of a call."""

from dataclasses import dataclass
from typing import Any, Literal

from askgate.evidence.fields import Field

Source = Literal["user", "system", "tool", "fact", "preference", "default"]
Doubt = Literal["missing", "unsupported", "superseded", "conflicting", "ambiguous", "unverified", "invalid"]


@dataclass(slots=True)
class Finding:
    field: Field
    value: Any = None
    source: Source | None = None  # none, with no doubt: an unset optional argument, or composed text
    quote: str | None = None
    doubt: Doubt | None = None
    suggested: Any = None
    options: tuple[Any, ...] = ()  # the rival readings or records, when ambiguous
    composed: bool = False
    exact: bool = False  # an identifier, address, amount or date: only code can settle it
    contested: bool = False  # settled, but with a rival value nearby

    @property
    def can_be_settled(self) -> bool:
        """Whether a verified quote may clear the doubt: only where code found nothing, never against what it found.

        A `suggested` option or exact value is evidence for something else; suggested free text may be the same
        thing in other words. Composed text is in doubt for a figure inside it, which no quote can vouch for.
        """
        is_choice = bool(self.field.options) and not self.exact
        if self.doubt == "unsupported":
            return not self.composed and (self.suggested is None or not (self.exact or is_choice))
        return self.doubt == "missing"
