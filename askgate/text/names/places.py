"""What a place is also called, and what it lies in, from the table that scripts/build_places.py writes."""

import gzip
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import NamedTuple

from askgate.text.names.spelling import LONGEST_NAME, common_words, key_of

TABLE = Path(__file__).with_name("places.tsv.gz")
ITSELF = "="  # among a row's names, short for its key


class _Row(NamedTuple):
    key: str
    is_name: str = ""  # empty for a mere code
    names: str = ""  # parted by "|"
    regions: str = ""  # labels of the states and countries called this
    within: str = ""  # labels of the states and countries that hold a place called this


def place_names(folded: str) -> frozenset[str]:
    row = _look_up(folded)
    return frozenset(row.key if name == ITSELF else name for name in row.names.split("|") if name)


def is_place(folded_name: str) -> bool:
    """Whether this names a country, a state or a town of 15,000 people. A code or a common word does not."""
    if len(folded_name) > LONGEST_NAME or folded_name in common_words():
        return False
    return bool(_look_up(folded_name).is_name)


def lies_in(folded_place: str, folded_region: str) -> bool:
    """Whether some place of this name lies in this state or country, which may be given by its code."""
    if max(len(folded_place), len(folded_region)) > LONGEST_NAME:
        return False
    return not set(_look_up(folded_place).within.split()).isdisjoint(_look_up(folded_region).regions.split())


def _look_up(folded: str) -> _Row:
    key, lines = key_of(folded), _sorted_lines()
    start = f"{key}\t".encode(errors="surrogatepass")
    index = bisect_left(lines, start)
    if index < len(lines) and lines[index].startswith(start):
        return _Row(*lines[index].decode().split("\t"))
    return _Row(key)


@cache
def _sorted_lines() -> list[bytes]:
    # Left unparsed: a check needs a few rows, and parsing them all would take longer than reading them.
    return gzip.decompress(TABLE.read_bytes()).split(b"\n")
