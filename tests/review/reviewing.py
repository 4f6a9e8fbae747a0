"""Logs to review, and the command running on them."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

from askgate import Gate
from askgate.rollout.review.candidates import gather
from askgate.rollout.review.label_file import LabelFile
from askgate.rollout.review.labelling import Review
from askgate.rollout.review.ordering import in_order
from askgate.rollout.sources import read_calls


def tool(name, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": name.replace("_", " ").capitalize(), "inputSchema": schema}


PAY = tool("pay", to={"type": "string"}, amount={"type": "number"})
LOG_IN = tool("log_in", account={"type": "string"}, pin={"type": "string", "format": "password"})


def run(name, said, *calls, tools=(PAY, LOG_IN), result="Done."):
    """A log's line: the user speaks once, and the agent makes each call, given as a name and arguments."""
    messages = [{"role": "user", "content": said}]
    for number, (called, arguments) in enumerate(calls):
        function = {"name": called, "arguments": json.dumps(arguments)}
        messages += [
            {"role": "assistant", "tool_calls": [{"id": f"c{number}", "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": f"c{number}", "content": result},
        ]
    return {"id": name, "now": "2027-03-09", "messages": messages, "tools": list(tools)}


def payments(count):
    """Runs in which the agent pays Mia what the user said, and then pays Leo an amount that nobody gave."""
    return [
        run(
            f"run {n}",
            f"Pay Mia {100 + n} dollars, and pay Leo too.",
            ("pay", {"to": "Mia", "amount": 100 + n}),
            ("pay", {"to": "Leo", "amount": 7}),
        )
        for n in range(count)
    ]


def calls_of(log, gate=None):
    calls, left_out = gather(read_calls([log]), gate or Gate(), iter)
    assert not left_out
    return calls


def review_of(log, out, share=0.0, seed=0):
    labels = LabelFile(out)
    return Review(in_order(calls_of(log), Gate().settings, share, seed, labels.drawn()), labels)


def tasks_in(out):
    return [json.loads(line) for line in out.read_bytes().splitlines()]


@contextmanager
def command(*arguments):
    """Gives the process, and the address that it prints."""
    words = [sys.executable, "-m", "askgate", "review", *map(str, arguments)]
    # A test run that was started in the background would pass on its deafness to Ctrl+C.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, before)
        try:
            yield process, next(line.strip() for line in process.stdout if line.startswith("http"))
        finally:
            process.kill()
