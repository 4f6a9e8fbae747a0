"""A run in an event loop, which may be cancelled at any await. The journal must still say what happened."""

import asyncio
import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from askgate.errors import AskgateError
from askgate.modules.jobs import in_background

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Claim:
    """A call that is the holder's to make, and the ways to end it."""

    call: Callable[[], Any]
    irreversible: bool
    finish: Callable[[Any], Any]  # stores the result, and gives it back
    release: Callable[[], None]  # lets the call be tried again


@dataclass(frozen=True, slots=True)
class Finished:
    result: Any


async def run_claimed(claim: Callable[[], Claim | Finished]) -> Any:
    def undo(claimed: Claim | Finished) -> None:
        if isinstance(claimed, Claim):
            claimed.release()

    claimed = await _uninterrupted(claim, undo)
    if isinstance(claimed, Finished):
        return claimed.result
    attempt = _Attempt(claimed)
    try:
        result = claimed.call() if attempt.starts_in_loop() else await asyncio.to_thread(attempt.in_thread)
        if isinstance(result, Finished):
            return result.result
        result = await result
    except asyncio.CancelledError:
        with suppress(AskgateError):  # the outcome then stays unknown, and the cancellation goes on
            await _uninterrupted(attempt.give_up)
        raise
    return await _uninterrupted(partial(claimed.finish, result))


@dataclass(slots=True)
class _Attempt:
    """A thread cannot be stopped, so it stores its own result, whether or not anyone still waits for it."""

    claim: Claim
    has_started: bool = False
    is_over: bool = False
    lock: Lock = field(default_factory=Lock)

    def starts_in_loop(self) -> bool:
        self.has_started = inspect.iscoroutinefunction(self.claim.call)
        return self.has_started

    def in_thread(self) -> Any:
        """`Finished`, or what is still to be awaited."""
        with self.lock:
            if self.is_over:
                return None
            self.has_started = True
        result = self.claim.call()
        if inspect.isawaitable(result):
            return result
        with self.lock:
            if self.is_over:
                return None
            self.is_over = True
            return Finished(self.claim.finish(result))

    def give_up(self) -> None:
        with self.lock:
            if not self.is_over and not (self.has_started and self.claim.irreversible):
                self.is_over = True
                self.claim.release()


async def _uninterrupted(write: Callable[[], T], undo: Callable[[T], None] | None = None) -> T:
    """A cancellation waits for the write, so that whoever tries again finds the journal settled."""
    future = asyncio.wrap_future(in_background(write))
    cancellation = None
    while not future.done():
        try:
            await asyncio.wait([future])
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation is None:
        return future.result()
    if future.exception() is None and undo:
        with suppress(AskgateError):
            await _uninterrupted(partial(undo, future.result()))
    raise cancellation
