"""Times `import askgate` with a first code-only check, each in a new process.

Usage: python benchmarks/start_up.py [CHECKOUT...]   (other copies of the project, to time in turn with this one)
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HEAVY_IMPORTS = ("asyncio", "dspy", "litellm", "numpy", "optuna", "sqlalchemy", "torch")
PROGRAM = f"""
import sys, time
start = time.process_time()
import askgate
properties = {{"to": {{"type": "string"}}, "amount": {{"type": "number"}}}}
pay = {{"name": "pay", "parameters": {{"type": "object", "properties": properties}}}}
assert askgate.Gate().check("Send Mia 60 dollars", pay, {{"to": "Mia", "amount": 60}}).cleared
print(1000 * (time.process_time() - start), *sorted(set({HEAVY_IMPORTS}) & set(sys.modules)))
"""


def first_check(checkout: Path, cache: str) -> tuple[float, list[str]]:
    """Its process time in ms, and the heavy libraries that it loaded. Bytecode is cached, as it is once installed."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-c", PROGRAM]
    taken, *loaded = subprocess.check_output(command, cwd=checkout, env=environment, text=True).split()
    return float(taken), loaded


def time_start_up(rounds: int, others: tuple[Path, ...] = ()) -> None:
    checkouts = [Path(__file__).resolve().parents[1], *others]
    with TemporaryDirectory() as cache:
        _, *timed = ([first_check(checkout, cache) for checkout in checkouts] for _ in range(1 + rounds))
    print("\nImport with a first check, best process time")
    for checkout, runs in zip(checkouts, zip(*timed, strict=True), strict=True):
        taken, loaded = min(runs)
        print(f"{taken:6.0f} ms  {checkout}; of the heavy libraries it loads {', '.join(loaded) or 'none'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the import of askgate with a first check.")
    parser.add_argument("checkouts", nargs="*", type=Path, help="other copies of the project, to compare with")
    parser.add_argument("--rounds", type=int, default=9, help="timed rounds, of which the best counts (default: 9)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    time_start_up(options.rounds, tuple(options.checkouts))
