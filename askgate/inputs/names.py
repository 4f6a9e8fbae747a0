"""The names that a host gives to threads, users and calls."""

from uuid import UUID

from askgate.errors import InputError

LONGEST_NAME = 255


def read_name(what: str, name: object) -> str:
    text = str(name) if isinstance(name, str | int | UUID) and not isinstance(name, bool) else ""
    if (
        not text.strip()
        or len(text) > LONGEST_NAME
        or any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text)
    ):
        raise InputError(f"{what} is {name!r:.60}. Give a string of 1 to {LONGEST_NAME} characters, without NULs.")
    return text


def read_optional_name(what: str, name: object) -> str | None:
    return None if name is None else read_name(what, name)
