"""Times `askgate replay` on 1,000 and on 10,000 calls, and measures its peak memory.

Usage: python benchmarks/replay.py [LOG...]   (by default the project's sample logs)

The logs' runs are repeated with other ids, and with their identifiers' digits changed, so that caches cannot answer for
a whole run. Their wording does repeat.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from askgate.inputs.messages import read_messages

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = [ROOT / "data/rollout/log.jsonl", ROOT / "data/runs/library.jsonl"]
SIZES = (1_000, 10_000)
_SERIAL = re.compile(r"(?<=[A-Z_-])\d{4,}")


def write_log(runs: list[dict], calls: int, path: Path) -> int:
    """Gives the number of calls written, which is rounded up to a whole run."""
    written = 0
    with path.open("w", encoding="utf-8") as log:
        for number in count():
            run = runs[number % len(runs)]
            messages = _with_other_digits(run["messages"], seed=number)
            print(json.dumps(run | {"id": number, "messages": messages}), file=log)
            written += sum(len(message.calls) for message in read_messages(messages))
            if written >= calls:
                break
    return written


def _with_other_digits(messages: list, seed: int) -> list:
    digits = str.maketrans("123456789", "".join(random.Random(seed).sample("123456789", 9)))
    return json.loads(_SERIAL.sub(lambda serial: serial[0].translate(digits), json.dumps(messages, ensure_ascii=False)))


def measure(log: Path, workers: int) -> tuple[float, float, float]:
    """Process time and wall time in seconds, and the largest process's peak memory in MB."""
    command = [sys.executable, "-m", "askgate", "replay", str(log), "--workers", str(workers)]
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The replay failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, megabytes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time askgate replay, and measure its peak memory.")
    parser.add_argument("logs", nargs="*", type=Path, default=SAMPLES, help="logs with one run on each line")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    runs = [json.loads(line) for log in options.logs for line in log.read_bytes().splitlines()]
    if not any(message.calls for run in runs for message in read_messages(run["messages"])):
        parser.error("the logs hold no call")
    print(" calls  process s  wall s  peak MB")
    with TemporaryDirectory() as folder:
        for size in SIZES:
            calls = write_log(runs, size, log := Path(folder, "log.jsonl"))
            print("{:6,}  {:9.1f}  {:6.1f}  {:7.0f}".format(calls, *measure(log, options.workers)), flush=True)
