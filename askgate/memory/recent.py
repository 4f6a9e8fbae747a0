"""Checks that named no thread. With the default store they wait here, since most are never answered or run."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from threading import Lock
from time import time
from typing import Self

from askgate.gate import Verdict
from askgate.modules.request import Request

_MOST_CHECKS = 1_000
_MOST_CHARACTERS = 32_000_000


@dataclass(slots=True)
class Checked:
    request: Request
    id: str
    packed: Verdict | str
    today: date
    size: int
    made_at: float

    @classmethod
    def of(cls, request: Request, verdict: Verdict, today: date) -> Self:
        packed = _pack(verdict)
        size = len(str(packed)) + sum(len(message.text) for message in request.messages)
        return cls(request, verdict.id, packed, today, size, time())

    @property
    def verdict(self) -> Verdict:
        return Verdict.model_validate_json(self.packed) if isinstance(self.packed, str) else self.packed


def _pack(verdict: Verdict) -> Verdict | str:
    """A copy, since the host may change its own. It is text, as live objects would slow garbage collection."""
    try:
        return verdict.model_dump_json()
    except ValueError:  # half a character, which UTF-8 cannot hold
        return verdict.model_copy(deep=True)


class Recent:
    def __init__(self) -> None:
        self._checks: OrderedDict[str, Checked] = OrderedDict()
        self._size = 0
        self._lock = Lock()

    def add(self, checked: Checked) -> None:
        with self._lock:
            self._checks[checked.id] = checked
            self._size += checked.size
            while len(self._checks) > _MOST_CHECKS or self._size > _MOST_CHARACTERS:
                self._size -= self._checks.popitem(last=False)[1].size

    def take(self, verdict_id: str) -> Checked | None:
        with self._lock:
            checked = self._checks.pop(verdict_id, None)
            self._size -= checked.size if checked else 0
            return checked

    def drop(self, is_unwanted: Callable[[Checked], bool]) -> int:
        with self._lock:
            unwanted = [id for id, checked in self._checks.items() if is_unwanted(checked)]
        return sum(self.take(id) is not None for id in unwanted)
