"""One call as the page shows it: JSON data whose texts are bounded, with what cannot be seen spelt out."""

from collections.abc import Iterator
from typing import Any

from askgate.gate import ACTION_PATH, Slot, Verdict
from askgate.inputs.messages import Message, read_messages
from askgate.metrics.scores import top_level
from askgate.metrics.text import as_json, shortened
from askgate.rollout.review.candidates import Candidate
from askgate.rollout.review.ordering import QueuedCall

_LONGEST_TEXT = 50_000


def call_view(queued: QueuedCall) -> dict[str, Any]:
    call, verdict = queued.call, queued.call.verdict
    context = {name: call.inputs[name] for name in ("now", "user", "facts") if name in call.inputs}
    return {
        "id": call.id,
        "run": shortened(call.run),
        "reason": queued.reason,
        "random": queued.is_random,
        "tool": shortened(call.tool),
        "description": shortened(call.inputs["tool"]["description"]),
        "context": [f"{name}: {_long(_as_text(value))}" for name, value in context.items()],
        "messages": [turn for message in read_messages(call.inputs["messages"]) for turn in _turns(message)],
        "arguments": list(_arguments(call)),
        "action": verdict.action,
        "cleared": verdict.cleared,
        "outcome": _long(verdict.prompt or ("" if verdict.cleared else verdict.card.plan)),
        "warnings": [shortened(warning) for warning in verdict.warnings],
    }


def _long(text: str) -> str:
    return shortened(text, _LONGEST_TEXT)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) and value.strip() else as_json(value)


def _turns(message: Message) -> Iterator[dict[str, str]]:
    if message.text or message.role == "tool":
        name = shortened(message.answers.name) if message.answers else ""
        yield {"role": message.role, "name": name, "text": _long(message.text)}
    for made in message.calls:
        yield {"role": "call", "name": shortened(made.name), "text": _long(_as_text(made.arguments))}


def _arguments(call: Candidate) -> Iterator[dict[str, Any]]:
    names, given, verdict = call.argument_names, call.inputs["arguments"], call.verdict
    quoted: set[str | None] = set()
    for name in [*names, ACTION_PATH]:
        slots = [slot for slot in verdict.slots if top_level(slot.path, names) == name]
        evidence = []
        for slot in (slot for slot in slots if slot.doubt or slot.value is not None):
            evidence.append(_evidence(slot, name, verdict) | {"repeated": slot.quote in quoted})
            quoted.add(slot.quote)
        yield {
            "name": name,
            "title": shortened(name),
            "value": _long(_as_text(given[name])) if name in given else None,
            "evidence": evidence,
        }


def _evidence(slot: Slot, argument: str, verdict: Verdict) -> dict[str, Any]:
    return {
        "path": "" if slot.path == argument else shortened(slot.path),
        "value": "" if slot.value is None or slot.path == ACTION_PATH else shortened(_as_text(slot.value)),
        "label": shortened(slot.label or ""),
        "holds": slot.path in verdict.unresolved,
        "doubt": slot.doubt,
        "source": slot.source,
        "quote": shortened(slot.quote or ""),
        "suggested": "" if slot.suggested is None else shortened(_as_text(slot.suggested)),
        "rule": slot.rule,
        "confidence": slot.confidence,
    }
