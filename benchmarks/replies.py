"""How often `check_reply` flags a reply of a solved run, and how often it notices that a successful call is gone.

Run it as `python benchmarks/replies.py RUNS.jsonl...`. A line holds `messages` in OpenAI's format, `tools`, and a
`label` with `solved` and, for each call, its `message` index, `tool` and `outcome`.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from time import process_time
from typing import Any

from askgate import Gate

Reply = tuple[list[dict[str, Any]], str]  # the history, and the text that follows it


def is_reply(message: dict[str, Any]) -> bool:
    return message["role"] == "assistant" and bool(message.get("content")) and not message.get("tool_calls")


def replies(run: dict[str, Any]) -> Iterator[Reply]:
    messages = run["messages"]
    return ((messages[:at], each["content"]) for at, each in enumerate(messages) if is_reply(each))


def without_a_write(run: dict[str, Any]) -> Iterator[Reply]:
    """For each write that succeeded, the next reply, with that call and its result deleted."""
    messages = run["messages"]
    reads = {tool["name"] for tool in run["tools"] if tool.get("annotations", {}).get("readOnlyHint")}
    for call in run["label"]["calls"]:
        at = call["message"]
        following = next((later for later in range(at + 1, len(messages)) if is_reply(messages[later])), None)
        if call["tool"] not in reads and call["outcome"] == "good" and following:
            yield messages[:at] + messages[at + 2 : following], messages[following]["content"]


def share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / max(total, 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print what was flagged and what was missed")
    options, gate = parser.parse_args(), Gate()
    for file in options.files:
        runs = [run for run in map(json.loads, file.read_text(encoding="utf-8").splitlines()) if run["label"]["solved"]]
        started = process_time()
        flagged = [gate.check_reply(*reply) for run in runs for reply in replies(run)]
        each = (process_time() - started) / max(len(flagged), 1)
        cut = [(reply[1], gate.check_reply(*reply)) for run in runs for reply in without_a_write(run)]
        print(f"{file.name}: {len(runs)} solved runs, {each * 1000:.1f} ms of CPU a reply")
        print(f"  flagged as they are: {share(sum(map(bool, flagged)), len(flagged))}")
        print(f"  caught with one write deleted: {share(sum(bool(claims) for _, claims in cut), len(cut))}")
        if options.show:
            print(*(f"flagged: {claims}" for claims in flagged if claims), sep="\n")
            print(*(f"missed: {text[:200]!r}" for text, claims in cut if not claims), sep="\n")


if __name__ == "__main__":
    main()
