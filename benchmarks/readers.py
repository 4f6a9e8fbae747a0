"""Accuracy, time and memory of one reader on a seeded sample of each task file.

Usage: python benchmarks/readers.py READER TASKS... [--sample N]
Run it once for each reader, since memory is the peak of the whole process.
"""

import argparse
import json
import random
import resource
from pathlib import Path
from time import perf_counter

from askgate import Gate, evaluate
from askgate.metrics.rates import Rate

WARM_UP = 10  # tasks, so that loading a model is not timed as a check


def percent(rate: Rate | None) -> str:
    return "-" if rate is None else f"{100 * rate.value:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=10**9)
    parser.add_argument("--warm-up", type=int, default=WARM_UP)
    options = parser.parse_args()
    gate = Gate(options.reader, timeout=300)
    for file in options.files:
        tasks = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line.strip()]
        tasks = random.Random(0).sample(tasks, min(options.sample, len(tasks)))
        if options.warm_up:
            evaluate(gate, tasks[: options.warm_up])
        started = perf_counter()
        result = evaluate(gate, tasks)
        seconds = (perf_counter() - started) / len(tasks)
        print(
            f"{file.parent.name}/{file.stem}: {len(tasks)} tasks, caught {percent(result.caught)}, "
            f"passed {percent(result.passed)}, values {percent(result.stated_values)}, {seconds:.3f} s a check, "
            f"{result.model_calls} model calls, {sum(result.warnings.values())} warnings",
            flush=True,
        )
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
