"""Dates and times as one says them."""

import re
from datetime import date, datetime, time

from askgate.caching import sized_cache
from askgate.languages import load

_CLOCK = r"\d\d:\d\d(?::\d\d(?:\.0+)?)?(?:Z|[+-]\d\d:\d\d)?"
_ISO = re.compile(rf"\d{{4}}-\d\d-\d\d(?:[T ]{_CLOCK})?|{_CLOCK}")


def spoken(value: object, language: str) -> str | None:
    """An ISO date or time in words, with nothing left out. None for any other value."""
    return _in_words(value, language) if isinstance(value, str) and _ISO.fullmatch(value) else None


@sized_cache
def _in_words(text: str, language: str) -> str | None:
    from babel.dates import format_date, format_time  # late, as it takes as long as dozens of checks

    words = load("wording")[language]["words"]
    has_day = text[4] == "-"
    written = text[len("YYYY-MM-DDT") :] if has_day else text
    try:
        day = format_date(date.fromisoformat(text[:10]), "full", language) if has_day else ""
        clock = time.fromisoformat(written) if written else None
    except ValueError:
        return None
    if clock is None:
        return day
    pattern = words["clock_with_seconds" if clock.second else "clock"]
    said = format_time(datetime.combine(date.min, clock, None), pattern, locale=language)
    if zone := clock.tzname():
        said = f"{said} {zone}"
    return str(words["day_and_clock"]).format(day=day, clock=said) if day else said
