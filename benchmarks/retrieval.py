"""Times a keyword search of 100,000 prose clauses, filter included. Exits with 1 if a median reaches 50 ms."""

import random
import sys
from datetime import date
from itertools import accumulate, product
from statistics import median
from time import perf_counter

from askgate.evidence.conversation import Conversation
from askgate.policy import Clause, Pack, in_force
from askgate.policy.retrieval import Retriever, read_inquiry

CLAUSES, STORES, SEARCHES, TARGET_MS = 100_000, 1_000, 50, 50
TODAY = date(2027, 3, 9)
ENGLISH = ["".join(letters) for letters in product("bdfgklmnpr", "aeiou", "bdfgklmnpr", "aiou", "bdfgkmnprt")]
CHINESE = [chr(0x4E00 + first) + chr(0x5E00 + second) for first, second in product(range(200), range(100))]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(ENGLISH) + 1)))
chance = random.Random(0)


def sentence(words: list[str], length: int) -> str:
    """Made-up words, a few of them very common, as in real text."""
    return (" " if words is ENGLISH else "").join(chance.choices(words, cum_weights=ZIPF, k=length))


def clause(number: int) -> Clause:
    return Clause(
        id=str(number),
        text=sentence(CHINESE if number % 4 == 0 else ENGLISH, 40),
        valid_to=chance.choice([None, date(2026, 12, 31), date(2027, 12, 31)]),
        scope={"store": frozenset([str(chance.randrange(STORES))])},
        access=frozenset(["staff"] if chance.random() < 0.1 else []),
    )


def main() -> int:
    pack = Pack("benchmark", clauses=tuple(map(clause, range(CLAUSES))))
    started = perf_counter()
    retriever = Retriever(pack.clauses)
    print(f"Indexed {CLAUSES:,} clauses in {perf_counter() - started:.1f} s")
    callers = {"every store": {"store": list(range(STORES))}, "one store": {"store": 7}, "no store": None}
    medians = []
    for (caller, scope), (language, words) in product(callers.items(), {"en": ENGLISH, "zh": CHINESE}.items()):
        allowed, times = in_force(pack, TODAY, scope), []
        for _ in range(SEARCHES):
            message = f"{sentence(words, 15)}. {sentence(words, 6)} and {sentence(words, 6)}?"
            started = perf_counter()
            retriever.search(read_inquiry(Conversation.open(message)), allowed)
            times.append((perf_counter() - started) * 1000)
        medians.append(median(times))
        print(f"{caller:<12} {language}  median {medians[-1]:5.1f} ms  slowest {max(times):5.1f} ms")
    return int(max(medians) >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
