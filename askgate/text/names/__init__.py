"""Other names for places, currencies, languages and time zones. Each index is built when it is first needed."""

from typing import Literal

from askgate.text.folding import fold
from askgate.text.names.codes import currency_names, language_names, time_zone_names
from askgate.text.names.places import is_place, lies_in, place_names
from askgate.text.names.spelling import LONGEST_NAME

__all__ = ["is_place", "lies_in", "other_names"]

_NAMES = {"place": place_names, "currency": currency_names, "language": language_names, "timezone": time_zone_names}


def other_names(value: str, kind: Literal["place", "currency", "language", "timezone"]) -> frozenset[str]:
    """The other spellings of `value`, folded. None is a common word but "us", which counts only in capitals."""
    if len(value) > LONGEST_NAME:
        return frozenset()
    folded = fold(value).strip()
    return _NAMES[kind](folded) - {folded}
