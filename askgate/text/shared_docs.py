"""Messages as `Doc`s. The checks of one recorded run share them, so that its history is analysed once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from itertools import pairwise

from askgate.inputs.messages import Message
from askgate.text.doc import Doc

# The parts of `Doc.memo` that no check changes. Mentions are not among them: each call's analysis writes on its own.
_LASTING = ("data", "cells", "is error", "sounds", "spoken codes", "by value", "scopes")
_shared: ContextVar["SharedDocs | None"] = ContextVar("askgate_shared_docs", default=None)


class SharedDocs:
    """The docs of the last check that was made `in_use`. For checks that are made one after another."""

    def __init__(self) -> None:
        self._docs: list[Doc] = []

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _shared.set(self)
        try:
            yield
        finally:
            _shared.reset(token)

    def extended(self, docs: list[Doc]) -> list[Doc]:
        """`docs`, with the last check's in their place for as long as the two conversations agree."""
        for index, (new, old) in enumerate(zip(docs, self._docs, strict=False)):
            if (new.today, new.dated) != (old.today, old.dated) or new.message is not old.message:
                break
            old.memo = {key: each for key, each in old.memo.items() if _name_of(key) in _LASTING}
            docs[index] = old
        self._docs = docs
        return docs


def read_docs(messages: Sequence[Message], today: date, dated: bool) -> list[Doc]:
    docs = [Doc(each, index, each.said_on or today, dated) for index, each in enumerate(messages)]
    if shared := _shared.get():
        _shared.set(None)  # a check's later conversations are variants of its first, and are read afresh
        docs = shared.extended(docs)
    for earlier, later in pairwise(docs):
        later.previous = earlier
    return docs


def _name_of(key: object) -> object:
    return key[0] if isinstance(key, tuple) else key
