"""Types of identifier that a host adds."""

import re
from collections.abc import Callable, Hashable, Iterable
from fnmatch import fnmatchcase
from typing import Any

from askgate.errors import InputError
from askgate.evidence.argument import Argument, Recognizer
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.patterns import stands_whole

Finder = Callable[[str], Iterable[tuple[int, int]]]


class Added(Recognizer):
    """To the rest of the analysis, its values are identifiers like any other."""

    type = "code"
    respells = True

    def __init__(self, name: str, finder: Finder, normalize: Callable[[str], str | None], fields: list[str]) -> None:
        self.name, self._finder, self._normalize, self._fields = name, finder, normalize, fields

    def takes(self, argument: Argument) -> bool:
        """Whether the field is named as one of the type."""
        return any(fnmatchcase(argument.field.name, each) for each in self._fields)

    def read(self, argument: Argument) -> str | None:
        return self._whole(argument.raw) if self.takes(argument) or not self._fields else None

    def is_exact(self, argument: Argument) -> bool:
        return True

    def shape(self, argument: Argument) -> Hashable:
        return self

    def key(self, argument: Argument, cell: Any) -> Hashable:
        return self._whole(cell) or fold(str(cell)).strip()

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        return [Mention(doc, *span, argument.raw) for span, value in self._found(doc) if value == argument.value]

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        return [Mention(doc, *span, value) for span, value in self._found(doc)]

    def _whole(self, value: Any) -> str | None:
        text = value.strip() if isinstance(value, str) else str(value) if type(value) is int else ""
        return next((found for span, found in self._values(text) if span == (0, len(text))), None) if text else None

    def _found(self, doc: Doc) -> list[tuple[tuple[int, int], str]]:
        if self not in doc.memo:
            doc.memo[self] = [each for each in self._values(doc.text) if stands_whole(doc.folded, *each[0], code=True)]
        found: list[tuple[tuple[int, int], str]] = doc.memo[self]
        return found

    def _values(self, text: str) -> list[tuple[tuple[int, int], str]]:
        try:
            spans = sorted((start, end) for start, end in self._finder(text) if 0 <= start < end <= len(text))
            values = [(span, self._normalize(text[slice(*span)])) for span in spans]
        except Exception as error:
            raise InputError(f"The recognizer {self.name!r} raised {type(error).__name__}.") from error
        return [(span, str(value)) for span, value in values if value]


ADDED: dict[str, Added] = {}


def add_recognizer(
    name: str,
    find: str | re.Pattern[str] | Finder,
    *,
    normalize: Callable[[str], str | None] = str,
    fields: str | Iterable[str] = (),
) -> None:
    """Teaches every gate in the process a type of identifier. A second one of the same name replaces the first.

    Args:
        name: What errors call it.
        find: A regular expression for a value, or a function from a text to the start and end of each value in it.
        normalize: Gives one spelling for all that are the same value, or None for a match that is no value.
        fields: The names of the arguments that take the type, with `*` as a wildcard. With none, any argument is of
            the type if `find` matches the whole of it.

    Raises:
        InputError: for an argument that cannot be used.
    """
    if not isinstance(name, str) or not name:
        raise InputError(f"A recognizer's name must be text, not {name!r}.")
    names = [fields] if isinstance(fields, str) else list(fields) if isinstance(fields, Iterable) else [fields]
    if not all(isinstance(each, str) for each in names):
        raise InputError(f"The recognizer {name!r}: fields must be the names of arguments, not {fields!r}.")
    if not callable(normalize):
        raise InputError(f"The recognizer {name!r}: normalize must be a function, not {normalize!r}.")
    ADDED[name] = Added(name, find if callable(find) else _spans_of(name, find), normalize, names)


def added_for(argument: Argument) -> tuple[Added, str | None] | None:
    """The added recognizer that takes the argument, with its value. The newest comes first."""
    for each in reversed(list(ADDED.values())):
        if argument.raw is None and each.takes(argument) and argument.field.type == "string":
            return each, None
        if value := each.read(argument):
            return each, value
    return None


def _spans_of(name: str, source: str | re.Pattern[str]) -> Finder:
    try:
        pattern = re.compile(source)
    except (re.error, TypeError) as error:
        raise InputError(f"The recognizer {name!r}: find is no regular expression or function ({error}).") from None
    return lambda text: (match.span() for match in pattern.finditer(text))
