"""The words of completion.toml."""

import re
from functools import cache, partial
from typing import Literal

from askgate.languages import load, pattern
from askgate.text.folding import fold

Table = Literal["done", "does", "subjects"]

_NAME_JOINT = re.compile(r"[_-]|(?<=[a-z])(?=[A-Z])")

words = partial(pattern, "completion")


def named(table: Table, folded: str) -> set[str]:
    """The names in a table whose words the text has."""
    return {name for name in _names(table) if words(table, name).search(folded)}


def as_words(text: str) -> str:
    return fold(_NAME_JOINT.sub(" ", text))


def claim_shapes() -> re.Pattern[str]:
    return words("claims", expand=_with_verbs)


@cache
def _names(table: Table) -> frozenset[str]:
    return frozenset(name for file in load("completion").values() for name in file.get(table, ()))


def _with_verbs(code: str, key: str) -> str:
    file = load("completion")[code]
    shapes = "|".join(file[key])
    for table in ("done", "does"):
        shapes = shapes.replace(f"{{{table}}}", f"(?:{'|'.join(file.get(table, {}).values()) or '(?!)'})")
    return shapes
