"""The tables of commands and of SQL's functions, loaded on first use."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def names(name: str, key: str) -> frozenset[str]:
    """One list of a table. Its names are parted by commas where a name may hold a space."""
    entry: str = table(name)[key]
    return frozenset(map(str.strip, entry.split(",")) if "," in entry else entry.split())
