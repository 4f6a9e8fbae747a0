"""Times one check on inputs of awkward shapes, at two sizes, to show how the time grows."""

import json
from collections.abc import Callable
from time import process_time
from typing import Any

from askgate import Gate

SIZES = (200, 2_000)
ENGLISH = "No, sorry, not from Oslo to Rome on March 9, 2 seats or 3, ann@example.com, half of $50. Paris is wrong. "
CHINESE = "不要从北京到上海三月九号两张票五十元改成六十"
BOOKING = {"origin": "Oslo", "destination": "Rome", "date": "2027-03-09", "seats": 2, "email": "ann@example.com"}

Case = tuple[list[dict[str, str]], dict[str, Any]]  # messages and arguments


def say(role: str, text: str) -> dict[str, str]:
    return {"role": role, "content": text}


def many_records(size: int) -> Case:
    records = [{"email": f"{name}@example.com", "seats": 2} for name in ("ann", *range(size))]
    return [say("user", "The first one"), say("tool", json.dumps(records))], BOOKING


def many_items(size: int) -> Case:
    items = [{"sku": f"AB-{1000 + number}", "quantity": number + 2} for number in range(size // 5)]
    return [say("user", ", ".join(f"{item['quantity']} of {item['sku']}" for item in items))], {"items": items}


def closed_tickets(size: int) -> Case:
    """Half of the tickets are closed, and the call names each of those."""
    tickets = [{"id": f"T-{1000 + n}", "status": "closed" if n % 2 else "open"} for n in range(size)]
    said = [say("user", "Archive all my closed tickets"), say("tool", json.dumps(tickets))]
    return said, {"ticket_ids": [each["id"] for each in tickets[1::2]]}


CASES: dict[str, Callable[[int], Case]] = {
    "many messages": lambda size: ([say("user", ENGLISH), say("assistant", ENGLISH)] * (size // 2), BOOKING),
    "one long message": lambda size: ([say("user", ENGLISH * size)], BOOKING),
    "one long offer": lambda size: ([say("assistant", ENGLISH * size), say("user", "Yes")], BOOKING),
    "a long system prompt": lambda size: ([say("system", ENGLISH * size), say("user", "Go")], BOOKING),
    "Chinese, no punctuation": lambda size: ([say("user", CHINESE * size)], BOOKING),
    "one long word": lambda size: ([say("user", "a" * 100 * size)], BOOKING),
    "many records": many_records,
    "many list items": many_items,
    "100 ids from one result": closed_tickets,
}


def time_large_inputs(gate: Gate) -> None:
    tool = {"name": "book", "inputSchema": {"type": "object"}}
    print(f"\n{'ms per call':34}{'1x':>7}{'10x':>12}{'growth':>12}")
    for name, build in CASES.items():
        times = []
        for size in (SIZES[0], *SIZES):  # the first is a warm-up
            messages, arguments = build(size)
            start = process_time()
            verdict = gate.check(messages, tool, arguments, now="2027-03-01")
            times.append(1000 * (process_time() - start))
        _, small, large = times
        growth = f"{large / small:.1f}x" if small else "-"
        print(f"{name:34}{small:7.0f}{large:12.0f}{growth:>12}  {verdict.action}")
