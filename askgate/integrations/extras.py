"""An adapter's framework is optional."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'This adapter needs {error.name}. Install it with: pip install "askgate[{extra}]"'
        raise ModuleNotFoundError(advice, name=error.name) from error
