"""The reader for `Gate(reader=...)`. Each is imported only once it is chosen, since it loads DSPy and more."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from askgate.errors import InputError

if TYPE_CHECKING:
    from askgate.modules.reader import Reader


def choose_reader(reader: object, timeout: float | None) -> "Reader | None":
    """None for "none": code has always read first, so that needs no module."""
    if timeout is not None and (type(timeout) not in (int, float) or not 0 < timeout <= 86_400):
        raise InputError(f"timeout is {timeout!r}. Give a number of seconds above 0 and within a day, such as 30.")
    if reader is None or reader == "none":
        return None
    if isinstance(reader, str) and reader.partition(":")[0] == "local":
        return _local_reader(reader.partition(":")[2])
    from askgate.modules.readers.language_model import LanguageModelReader

    return LanguageModelReader(reader, timeout)


def _local_reader(folder: str) -> "Reader":
    if not all(find_spec(package) for package in ("torch", "transformers")):
        raise InputError('reader="local" needs the local extra. Install it with: pip install "askgate[local]"')
    from askgate.modules.local.reader import LocalReader

    return LocalReader(Path(folder).expanduser() if folder else None)
