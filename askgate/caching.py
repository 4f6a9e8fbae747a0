"""A cache for functions of hosts' and users' data, which may be of any size."""

import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

_MOST_SIZE = 1_000_000  # of one cache's arguments, in characters; results are taken to grow with them
_OVERHEAD = 32  # for each value, however short
_FEWEST_KEPT = 8  # so that one check's large arguments do not push each other out
CLEARERS: list[Callable[[], object]] = [re.purge]  # of all that may hold users' words; patterns are made from values


def clear_caches() -> None:
    for clear in tuple(CLEARERS):
        clear()


def sized_cache(function: Callable[P, T]) -> Callable[P, T]:
    """Starts afresh once it holds too much. Only a miss is measured, so a hit costs what one of `lru_cache` does."""
    held = 0

    @cache
    @wraps(function)
    def cached(*arguments: P.args, **named: P.kwargs) -> T:
        nonlocal held
        if held > _MOST_SIZE and cached.cache_info().currsize >= _FEWEST_KEPT:
            cached.cache_clear()
            held = 0
        held += _size((*arguments, *named.values())) + 4 * _OVERHEAD
        return function(*arguments, **named)

    CLEARERS.append(cached.cache_clear)
    return cast("Callable[P, T]", cached)


def _size(value: object) -> int:
    if isinstance(value, str):
        return _OVERHEAD + len(value)
    if isinstance(value, (tuple, frozenset)):
        return _OVERHEAD + sum(map(_size, value))
    if is_dataclass(value):
        return _OVERHEAD + sum(_size(getattr(value, field.name, None)) for field in fields(value))
    return _OVERHEAD
