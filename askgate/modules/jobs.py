"""Work that waits on something, written once as a generator and then run blocking or awaited.

asyncio is imported where it is used, since a blocking check has no need of it and it is slow to load.
"""

import inspect
from collections.abc import Awaitable, Callable, Generator
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

    import dspy

T = TypeVar("T")


@dataclass(slots=True)
class Job:
    """Yield one to get its result, or to have its exception raised."""

    run: Callable[[], Any]
    arun: Callable[[], Awaitable[Any]]


Steps = Generator[Job, Any, T]


def prediction(module: "dspy.Module", inputs: dict[str, Any]) -> Job:
    return Job(partial(module, **inputs), partial(module.acall, **inputs))


def blocking(work: Callable[[], T]) -> Steps[T]:
    """Work that an event loop must not wait for."""
    result: T = yield Job(work, partial(_in_thread, work))
    return result


async def _in_thread(work: Callable[[], T]) -> T:
    import asyncio

    return await asyncio.to_thread(work)


def in_background(work: Callable[[], T]) -> "Future[T]":
    """On a daemon thread, since a pool's threads would keep the process alive behind a call that hangs."""
    from concurrent.futures import Future

    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except StopIteration:  # as from next() on no rows; a future cannot carry it into a coroutine
            future.set_exception(LookupError())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=copy_context().run, args=(run,), name="askgate", daemon=True).start()
    return future


def calling(function: Callable[[], Any]) -> Job:
    """A host's function. In an event loop it may be async, or else it gets a thread."""

    async def awaited() -> Any:
        result = function() if inspect.iscoroutinefunction(function) else await _in_thread(function)
        return await result if inspect.isawaitable(result) else result

    async def wait_for(result: Awaitable[Any]) -> Any:
        return await result

    def called() -> Any:
        import asyncio

        result = function()
        return asyncio.run(wait_for(result)) if inspect.isawaitable(result) else result

    return Job(called, awaited)


def complete(steps: Steps[T]) -> T:
    try:
        job = next(steps)
        while True:
            try:
                outcome = job.run()
            except Exception as error:
                job = steps.throw(error)
            else:
                job = steps.send(outcome)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        steps.close()


async def acomplete(steps: Steps[T]) -> T:
    try:
        job = next(steps)
        while True:
            try:
                outcome = await job.arun()
            except Exception as error:
                job = steps.throw(error)
            else:
                job = steps.send(outcome)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        steps.close()  # a cancelled check leaves its contexts now, and not when it is collected


async def acomplete_in_threads(steps: Steps[T]) -> T:
    """`acomplete`, for steps that compute between their jobs: only the jobs are awaited on the event loop."""
    import asyncio

    # The steps set and reset context variables, which their jobs must see, so all run in one context.
    context, turn = copy_context(), Lock()
    loop = asyncio.get_running_loop()

    def advance(resume: Callable[[Any], Job], given: Any) -> Job | StopIteration:
        with turn:
            try:
                return context.run(resume, given)
            except StopIteration as stop:
                return stop

    def close() -> None:
        with turn:
            context.run(steps.close)

    async def awaited(job: Job) -> Any:
        return await job.arun()

    resume: Callable[[Any], Job] = steps.send
    given: Any = None
    try:
        while isinstance(job := await loop.run_in_executor(None, advance, resume, given), Job):
            try:
                resume, given = steps.send, await loop.create_task(awaited(job), context=context.copy())
            except Exception as error:
                resume, given = steps.throw, error
    except BaseException:
        if turn.acquire(blocking=False):
            context.run(steps.close)
            turn.release()
        else:  # cancelled in the middle of a step, which cannot be stopped
            in_background(close)
        raise
    result: T = job.value
    return result
