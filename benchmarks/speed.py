"""Times askgate's code-only check against saidso on the same calls, in one process.

Usage: python benchmarks/speed.py [--quick] TASKS...   (needs the `bench` extra)
"""

import argparse
import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any
from unittest.mock import patch

from large_inputs import time_large_inputs
from saidso import DEFAULT_THRESHOLDS, CallContext, Policy, Transcript
from saidso._matching import fuzz, matcher
from start_up import time_start_up

from askgate import Gate
from askgate.errors import InputError
from askgate.inputs.messages import read_messages
from askgate.inputs.tools import read_arguments, read_tool
from askgate.metrics.task_files import read_task_file
from askgate.metrics.tasks import BadTask, Task

SCALING_SAMPLE = 100


@dataclass(frozen=True)
class Call:
    """One task. saidso reads no message or tool format, so its input is laid out before the clock starts."""

    task: Task
    turns: list[tuple[str, str]]
    required_values: list[Any]


Checker = Callable[[Sequence[Call]], None]


def read_calls(path: str) -> list[Call]:
    calls = []
    for task in read_task_file(path):
        if isinstance(task, BadTask):
            raise InputError(task.error)
        if "tool" in task.inputs and "arguments" in task.inputs:
            arguments = read_arguments(task.inputs["arguments"])
            required = read_tool(task.inputs["tool"]).schema.get("required", ())
            turns = [(message.role, message.text) for message in read_messages(task.inputs["messages"])]
            calls.append(Call(task, turns, [arguments.get(name) for name in required]))
    if not calls:
        raise InputError(f'{path} has no proposed call. Give tasks with "tool" and "arguments".')
    return calls


def check_with_askgate(gate: Gate, calls: Sequence[Call]) -> None:
    for call in calls:
        call.task.run(gate)


def check_with_saidso(calls: Sequence[Call]) -> None:
    for call in calls:
        transcript = Transcript()
        for role, text in call.turns:
            if role == "user":
                transcript.add_user(text)
            elif role == "assistant" and text:
                transcript.add_agent(text)
        context = CallContext(transcript=transcript)
        for value in call.required_values:
            for policy in (Policy.SPOKEN, Policy.CONFIRMED):
                if matcher.check(value, policy, transcript, context, DEFAULT_THRESHOLDS[policy]).grounded:
                    break


def check_with_plain_saidso(calls: Sequence[Call]) -> None:
    """saidso as `pip install saidso` leaves it: without rapidfuzz, it falls back on difflib."""
    with patch.multiple(fuzz, _HAVE_RAPIDFUZZ=False, difflib=difflib, create=True):
        check_with_saidso(calls)


def milliseconds_per_call(checkers: Sequence[Checker], calls: Sequence[Call], rounds: int) -> list[float]:
    """Each checker's mean CPU time in its best round, after a warm-up. They take turns, to meet the same noise."""
    times: list[list[float]] = [[] for _ in checkers]
    for _ in range(1 + rounds):
        for checker, taken in zip(checkers, times, strict=True):
            start = process_time()
            checker(calls)
            taken.append(process_time() - start)
    return [1000 * min(taken[1:]) / len(calls) for taken in times]


def compare(askgate: Checker, files: dict[str, list[Call]], rounds: int) -> None:
    checkers = {"askgate": askgate, "saidso": check_with_plain_saidso, "+rapidfuzz": check_with_saidso}
    print(f"{'ms per call':34}{'calls':>7}" + "".join(f"{name:>12}" for name in checkers))
    totals = [0.0] * len(checkers)
    for name, calls in files.items():
        means = milliseconds_per_call(list(checkers.values()), calls, rounds)
        totals = [total + mean * len(calls) for total, mean in zip(totals, means, strict=True)]
        print(f"{Path(name).name:34}{len(calls):7}" + "".join(f"{mean:12.3f}" for mean in means))
    count = sum(map(len, files.values()))
    print(f"{'all':34}{count:7}" + "".join(f"{total / count:12.3f}" for total in totals))
    print(f"{'askgate takes, by comparison':53}" + "".join(f"{totals[0] / total:11.2f}x" for total in totals[1:]))


def lengthened(call: Call, times: int) -> Call:
    messages = call.task.inputs["messages"]
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    return replace(call, task=replace(call.task, inputs={**call.task.inputs, "messages": messages * times}))


def scale(askgate: Checker, calls: list[Call], rounds: int) -> None:
    sample = calls[:: max(1, len(calls) // SCALING_SAMPLE)]
    print(f"\nEach conversation repeated, on {len(sample)} calls")
    previous = None
    for times in (1, 10, 100):
        [mean] = milliseconds_per_call([askgate], [lengthened(call, times) for call in sample], rounds)
        growth = f", {mean / previous:.1f} times the row above" if previous else ""
        print(f"{times:5}x the messages: {mean:8.3f} ms{growth}")
        previous = mean


def main() -> None:
    parser = argparse.ArgumentParser(description="Time askgate's code-only check against saidso.")
    parser.add_argument("tasks", nargs="+", help="task files; those tasks that propose a call are timed")
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds, of which the best counts (default: 3)")
    parser.add_argument("--quick", action="store_true", help="only compare: no large inputs and no start-up")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not fuzz._HAVE_RAPIDFUZZ:
        parser.error('rapidfuzz is missing. Run: pip install ".[bench]"')
    askgate = partial(check_with_askgate, Gate(reader="none"))
    try:
        files = {path: read_calls(path) for path in options.tasks}
        compare(askgate, files, options.rounds)
        if options.quick:
            return
        scale(askgate, [call for calls in files.values() for call in calls], options.rounds)
    except InputError as error:
        parser.error(str(error))
    time_large_inputs(Gate(reader="none"))
    time_start_up(options.rounds)


if __name__ == "__main__":
    main()
