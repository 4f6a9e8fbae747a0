"""Times what a pack with 50 computed facts adds to a check, after 20 tool results."""

import json
from statistics import median
from time import process_time
from typing import Any

from askgate import Gate

FACTS = 50
ORDERS = 20
RUNS = 50
EXPRESSIONS = (
    "records.order_id.total - args.amount",
    "(now - timestamp(records.order_id.placed_at)).getHours()",
    "sum(records.order_id.items.map(item, item.price * item.quantity))",
    "size(records.order_id.items.filter(item, !item.final_sale))",
    "sum(calls.filter(c, c.tool == 'refund' && c.args.order_id == args.order_id).map(c, c.args.amount))",
)


def refund(order_id: str, amount: float) -> None:
    """Refund part of an order."""


def conversation() -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [{"role": "user", "content": "Refund 25 dollars on order A107."}]
    items = [{"sku": f"S{n}", "price": 9.99, "quantity": 2, "final_sale": False} for n in range(5)]
    for id in (f"A{100 + n}" for n in range(ORDERS)):
        call = {"id": id, "function": {"name": "get_order", "arguments": json.dumps({"order_id": id})}}
        order = {"order_id": id, "total": 99.9, "placed_at": "2027-03-08T10:00:00", "items": items}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": id, "content": json.dumps(order)},
        ]
    return messages


def pack() -> dict[str, Any]:
    facts = {f"f{n}": {"type": "number", "compute": f"{EXPRESSIONS[n % len(EXPRESSIONS)]} + {n}"} for n in range(FACTS)}
    clauses = [{"id": name, "rules": [{"require": {"fact": name, "at_least": 0}}]} for name in facts]
    return {"tools": ["refund"], "combine": "all", "facts": facts, "clauses": clauses}


def milliseconds(gate: Gate) -> float:
    messages, times = conversation(), []
    for _ in range(RUNS):
        started = process_time()
        verdict = gate.check(messages, refund, {"order_id": "A107", "amount": 25}, now="2027-03-09T12:00:00Z")
        times.append(process_time() - started)
        assert verdict.cleared, verdict.note
    return 1000 * median(times)


if __name__ == "__main__":
    plain, judged = milliseconds(Gate()), milliseconds(Gate(policy=pack()))
    print(f"median CPU time: {plain:.1f} ms without the pack, {judged:.1f} ms with it; it adds {judged - plain:.1f} ms")
