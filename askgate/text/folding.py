"""One spelling for text that differs only in case, width, accents or the style of its quotes."""

import unicodedata


class _Folds(dict[int, str]):
    def __missing__(self, point: int) -> str:
        char = chr(point)
        plain = "".join(c for c in unicodedata.normalize("NFKD", char) if not unicodedata.combining(c)).lower()
        self[point] = plain if len(plain) == 1 else char
        return self[point]


# The wide comma stays: it parts clauses, and "100，200" is two numbers.
_FOLDS = _Folds(str.maketrans(dict(zip("‘’“”‐‑–−，", "''\"\"----，", strict=True))))


def fold(text: str) -> str:
    """`text` in its plain spelling, at the same length, so that a span in one is a span in the other."""
    return text.lower() if text.isascii() else text.translate(_FOLDS)
