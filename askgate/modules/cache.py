"""A reader for checking one task again and again, which does no model's work twice."""

from collections.abc import Callable
from copy import copy, deepcopy
from functools import singledispatch
from typing import Any

from askgate.modules.reader import Reader


class Cached:
    """A function that runs once for each input. A failure is remembered too, or two checks could differ by luck."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._results: dict[str, Any] = {}

    def __call__(self, *inputs: Any, **named: Any) -> Any:
        key = repr((inputs, named))
        if key not in self._results:
            try:
                self._results[key] = self._function(*inputs, **named)
            except Exception as error:
                self._results[key] = error
        if isinstance(result := self._results[key], Exception):
            raise result
        return deepcopy(result)

    async def acall(self, **named: Any) -> Any:
        return self(**named)


@singledispatch
def cached(reader: Reader) -> Reader:
    """A copy of the reader. One whose answers turn on more than its modules' inputs registers its own way."""
    twin = copy(reader)
    twin.extract, twin.annotate, twin.judge = map(Cached, (reader.extract, reader.annotate, reader.judge))
    return twin
