"""The size limits, past which input gets a quick error instead of a slow check."""

from askgate.errors import LimitExceeded

MAX_TEXT_BYTES = 5_000_000
MAX_RESULT_BYTES = 50_000_000
MAX_MESSAGES = 10_000
MAX_SLOTS = 1_000
MAX_DEPTH = 32
MAX_DIGITS = 600  # Python may refuse to print a whole number that has more
_TOO_LARGE = 10**MAX_DIGITS


def size_of(text: str) -> int:
    """The length of `text` in UTF-8."""
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))


def is_too_large(value: object) -> bool:
    return type(value) is int and abs(value) >= _TOO_LARGE


def too_many_digits(where: str) -> LimitExceeded:
    return LimitExceeded(f"{where}: a number is past the limit of {MAX_DIGITS} digits. Pass it as text.")


def too_much_text(where: str) -> LimitExceeded:
    return LimitExceeded(f"{where}: past the limit of 5 MB of text. Shorten or leave out the longest texts.")


def too_many_results(where: str) -> LimitExceeded:
    return LimitExceeded(f"{where}: past the limit of 50 MB of tool results. Shorten or leave out the longest ones.")


def too_many_messages() -> LimitExceeded:
    return LimitExceeded(f"messages: past the limit of {MAX_MESSAGES:,} messages. Pass only the latest ones.")


def too_many_slots(where: str) -> LimitExceeded:
    return LimitExceeded(f"{where}: past the limit of {MAX_SLOTS:,} slots. Split the call into smaller ones.")


def too_deep(where: str) -> LimitExceeded:
    return LimitExceeded(f"{where}: past the limit of {MAX_DEPTH} levels of nesting. Flatten it, or break its cycle.")
