"""How common a word is in English and in the other languages that are written in Latin letters.

The table has a sorted line for each word, such as `bitte deb en4`: each language, with twice the word's Zipf frequency
as one hexadecimal digit. It is searched as it is, since parsing it would take longer than a check.
"""

import gzip
from bisect import bisect_left
from functools import cache
from pathlib import Path

from askgate.caching import sized_cache

TABLE = Path(__file__).with_name("frequencies.txt.gz")


@sized_cache
def frequencies(word: str) -> dict[str, float]:
    """By language, on the Zipf scale: 3 is once in a million words, and 6 once in a thousand."""
    table, wanted = _table(), word.encode() + b" "

    def line_after(position: int) -> bytes:
        start = table.index(b"\n", position) + 1
        return table[start : table.find(b"\n", start)] or b"\xff"

    line = line_after(bisect_left(range(len(table) - 1), wanted, key=line_after))
    entries = line.decode().split()[1:] if line.startswith(wanted) else ()
    return {entry[:-1]: int(entry[-1], 16) / 2 for entry in entries}


@cache
def _table() -> bytes:
    return gzip.decompress(TABLE.read_bytes())
