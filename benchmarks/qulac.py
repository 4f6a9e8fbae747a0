"""The Qulac back-test: which queries are asked about as `high` moves, where n readings give a clarity of 1/n.

python benchmarks/qulac.py QULAC.jsonl

Each line of the file is a query, with its readings under "facets". Qulac is by Aliannejadi et al., under MIT.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from askgate import Settings, Slot, decide


def is_asked(readings, high):
    slot = Slot(path="meaning", value="the first reading", clarity=1 / readings)
    return decide([slot], irreversible=False, settings=Settings(high=high)).action == "ask"


def main(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    counts = [len(json.loads(line)["facets"]) for line in lines if line.strip()]
    ambiguous, clear = [count for count in counts if count > 1], [count for count in counts if count == 1]
    print(f"{len(counts)} queries: {len(ambiguous)} with two or more readings, {len(clear)} with one")
    for high in (percent / 100 for percent in range(30, 85, 5)):
        missed = Counter(count for count in ambiguous if not is_asked(count, high))
        needless = sum(is_asked(count, high) for count in clear)
        which = ", ".join(f"{missed[count]} with {count} readings" for count in sorted(missed)) or "none"
        print(f"high {high:.2f}  asked {len(ambiguous) - missed.total():3}  needless {needless}  missed: {which}")


if __name__ == "__main__":
    main(*sys.argv[1:])
