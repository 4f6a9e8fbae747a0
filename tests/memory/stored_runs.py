"""What stores/format-1-runs.sqlite holds. askgate 0.1.0 wrote it by running this file, and it never changes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from payments import PAY, user_says

from askgate import Gate

STORE = Path(__file__).parent / "stores" / "format-1-runs.sqlite"
TEXT = {"type": "string"}
REQUEST = "Send Mia 60.50 dollars, reference march rent. Tell Omar and Lena."
SMALL_TALK = [{"role": "assistant", "content": f"Still working on step {step}."} for step in range(150)]
CALLS = {  # by thread
    "plain": {"to": "Mia", "amount": "60.50"},
    "default": {"to": "Mia", "amount": "60.50", "speed": "standard"},
    "list": {"to": "Mia", "amount": "60.50", "notify": ["Omar", "Lena"]},
    "note": {"to": "Mia", "amount": "60.50", "note": "With many thanks"},
    "reference": {"to": "Mia", "amount": "60.50", "reference": "march rent"},
    "both": {"to": "Mia", "amount": "60.50", "note": "With many thanks", "reference": "march rent"},
    "erased": {"to": "Mia", "amount": "60.50", "note": "With many thanks", "reference": "march rent"},
}


def transfer(**composed):
    """The tool, with hints that say which of its texts are composed."""
    properties = {"to": TEXT, "amount": TEXT, "note": TEXT, "reference": TEXT}
    properties |= {"speed": TEXT | {"default": "standard"}, "notify": {"type": "array", "items": TEXT}}
    properties |= {name: TEXT | {"x-askgate": {"composed": flag}} for name, flag in composed.items()}
    return PAY | {"inputSchema": PAY["inputSchema"] | {"properties": properties}}


def fill(gate):
    """Gives the id of a verdict that is cleared and has not run."""
    for thread, arguments in CALLS.items():
        said = [{"role": "user", "content": "Hello.", "id": "hello"}, *user_says(REQUEST)]
        gate.run(gate.check(said, transfer(), arguments, thread=thread).id, dict)
    gate.thread("erased").delete("hello")
    corrected = [*user_says("Send Mia 60 dollars."), *SMALL_TALK, *user_says("Sorry, make it 45."), *SMALL_TALK]
    gate.check(corrected + user_says("Thanks.") * 8, {"name": "ping", "parameters": {}}, {}, thread="long")
    return gate.check(user_says(REQUEST), transfer(), CALLS["both"], thread="waiting", call_id="c1").id


def fingerprints(path):
    query = "SELECT name, fingerprint FROM askgate_verdicts JOIN askgate_threads ON thread = askgate_threads.key"
    with closing(sqlite3.connect(path)) as store:
        return dict(store.execute(f"{query} WHERE status = 'done'"))


if __name__ == "__main__":
    assert not STORE.exists()
    with closing(Gate(store=STORE)) as gate:
        waiting = fill(gate)
    golden = {"waiting": waiting, "fingerprints": fingerprints(STORE)}
    STORE.with_suffix(".json").write_text(json.dumps(golden, indent=2) + "\n")
