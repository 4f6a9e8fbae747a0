"""Many phrases as one regular expression."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter


def longest_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest phrase that fits. It branches letter by letter, since `re` tries choices in turn."""
    ordered = sorted(set(phrases))
    if len(ordered) <= 1:
        return re.escape(ordered[0]) if ordered else "(?!)"
    groups = groupby(filter(None, ordered), itemgetter(0))
    branches = [re.escape(head) + longest_of([phrase[1:] for phrase in group]) for head, group in groups]
    if not ordered[0]:
        branches.append("")
    # A group costs time to compile, so there is one only where the phrases part.
    return f"(?:{'|'.join(branches)})" if len(branches) > 1 else branches[0]
