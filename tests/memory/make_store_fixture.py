"""Writes a store in today's format to stores/. Run it once for a new format: a released one's file never changes."""

import json
from contextlib import suppress
from pathlib import Path

from payments import PAY, ask_amount, clear_payment, pay, time_out, user_says

from askgate import Gate
from askgate.memory.store.migrations import FORMAT

STORES = Path(__file__).parent / "stores"


def fill(gate):
    """Gives the ids of the verdicts, by the state that each is left in."""
    of_ann = {"user": "ann", "call_id": "c1", "now": "2026-03-02"}
    verdicts = {
        "pending": ask_amount(gate, "pending", **of_ann),
        "answered": gate.answer(ask_amount(gate, "answered", **of_ann).id, {"amount": 25}),
        "cleared": clear_payment(gate, "cleared", **of_ann),
        "finished": clear_payment(gate, "finished", **of_ann),
        "unknown": clear_payment(gate, "unknown", **of_ann),
    }
    gate.run(verdicts["finished"].id, pay)
    with suppress(TimeoutError):
        gate.run(verdicts["unknown"].id, time_out)

    long = gate.thread("long", user="ann")
    small_talk = [{"role": "assistant", "content": f"Still working on step {step}."} for step in range(200)]
    gate.check(user_says("Send Mia 60 dollars.") + small_talk, PAY, {"to": "Mia"}, thread="long", **of_ann)
    long.state = {"step": 3, "城市": "北京"}
    long.summarise(keep=2)
    gate.preferences("ann")["seat"] = {"side": "aisle"}
    return {state: verdict.id for state, verdict in verdicts.items()}


if __name__ == "__main__":
    path = STORES / f"format-{int(FORMAT)}.sqlite"
    path.unlink(missing_ok=True)
    gate = Gate(store=path)
    path.with_suffix(".json").write_text(json.dumps(fill(gate), indent=2) + "\n")
    gate.close()
