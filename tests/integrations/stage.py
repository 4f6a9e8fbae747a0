"""What the one suite gives each framework's driver, and what it expects of it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pydantic import SecretStr

from askgate import Gate, hints
from askgate.integrations import Pause

THREAD, USER = "t1", "ana"


@dataclass
class Stage:
    """`script` is the model's turns: each is a list of (tool, arguments). After the last, the model says "Done."."""

    folder: Path
    script: list = field(default_factory=list)
    shadow: bool = False
    policy: dict | None = None
    hints: dict | None = None  # by tool
    reuses_ids: bool = False  # the model numbers its calls afresh in each turn
    actions: list = field(default_factory=list)  # append each verdict's action, from on_verdict
    seen: list = field(default_factory=list)  # set to the tool results in the model's latest prompt, as text
    _gates: list = field(default_factory=list)

    def gate(self):
        """A new gate on the same store, as after a restart."""
        self._gates.append(Gate(store=self.folder / "askgate.db", policy=self.policy, hints={"tools": self.hints}))
        return self._gates[-1]

    def close(self):
        for gate in self._gates:
            gate.close()

    def turn(self, results_so_far):
        """The model's next calls as (id, tool, arguments), or none. Only the history counts, so it can replay."""
        done = 0
        for calls in self.script:
            if done == results_so_far:
                first = 1 if self.reuses_ids else done + 1
                return [(f"call_{number}", *call) for number, call in enumerate(calls, first)]
            done += len(calls)
        return []

    @property
    def tools(self):
        return tools_logging_to(self.folder / "runs.jsonl")

    @property
    def runs(self):
        log = self.folder / "runs.jsonl"
        return [tuple(json.loads(line)) for line in log.read_text().splitlines()] if log.exists() else []


def tools_logging_to(log):
    """A file, so that a tool in a server's process is seen too."""

    def ran(*what):
        with Path(log).open("a") as file:
            print(json.dumps(what), file=file)
        return {"status": "done"}

    def pay(to: str, amount: float) -> dict:
        """Send money to a saved contact."""
        return ran("pay", to, amount)

    @hints(confirm=True)
    def close_account(account: str) -> dict:
        """Close an account."""
        return ran("close_account", account)

    @hints(irreversible=False)
    def find_hotels(city: str, area: str = "all") -> dict:
        """Search for hotels."""
        return ran("find_hotels", city, area)

    @hints(irreversible=False)
    def list_orders() -> dict:
        """List the user's orders."""
        return {"orders": [{"order_id": "W-5521", "item": "Kettle"}, {"order_id": "W-7730", "item": "Desk lamp"}]}

    def cancel_order(order_id: str) -> dict:
        """Cancel an order."""
        return ran("cancel_order", order_id)

    def log_in(account: str, password: SecretStr) -> dict:
        """Log in to an account."""
        return ran("log_in", account, password if isinstance(password, str) else password.get_secret_value())

    return [pay, close_account, find_hotels, list_orders, cancel_order, log_in]


class Driver(Protocol):
    """Runs the real framework with its adapter and a scripted model, on THREAD for USER. Made with (stage, mode)."""

    modes: tuple[str, ...]  # "sync", "async"
    cannot: dict[str, str]  # why the framework rules out "parallel", "edit", "summary" or "reuse"; so do the docs

    def say(self, text: str, summary: str | None = None) -> Pause | None:
        """The user speaks, after a summary in the framework's own form if one is given. Runs to a pause or the end."""

    def resume(self, reply: object) -> Pause | None:
        """Goes on from the pause, with a reply that `Guard.answer` takes."""

    def resume_again(self, reply: object) -> Pause | None:
        """Resumes the last pause once more from its saved state, as a second worker would."""

    def restart(self) -> None:
        """Makes a new gate, adapter and agent, keeping only what the framework lets a host serialise."""

    def edit(self, call_id: str, arguments: dict) -> None:
        """Changes a waiting call, in the framework's own way."""
