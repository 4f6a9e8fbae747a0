"""What the agent's model is told about a call that is held. Values and users' words stand in it as JSON, so they
stay data. It names no value but the call's own: a model obeys a note, and the gate may be wrong."""

import json
from collections.abc import Mapping, Sequence

from askgate.gate.slots import ACTION_PATH, NO_CONTEXT, RECORDS_PATH, Slot, SlotContext
from askgate.gate.verdict import Action, Handoff, Objection
from askgate.gate.wording import printable, shorten
from askgate.inputs.messages import NOTE_MARK

MOST_DOUBTS = 10  # in one note
# Hosts keep notes in their histories, where adapters look for these words and `doubt_line`'s: they must never change.
IN_DOUBT = "Not run: the call is in doubt."
MUST_FETCH = "Not run: the rules need records that have not been fetched."

_DOUBTS = {
    "missing": "has not been given by the user",
    "unsupported": "is not backed by the conversation",
    "superseded": "may have been replaced later",
    "conflicting": "may not match what the user said",
    "ambiguous": "is one of several that fit",
    "unverified": "comes from text that the user has not confirmed",
    "invalid": "is not allowed by the tool",
    None: "may not be what the user meant",
}
_ACTION_DOUBTS = {
    "unreviewed": "the call could not be reviewed, so the user must confirm it",
    "other_language": "the gate cannot read the user's language, so the user must confirm the call",
    "only_asked": "the user may only have asked about this action",
    "deferred": "the user may have put this action off",
    "conditional": "the user made this action wait on a condition",
    "called_off": "the user may have called this action off",
}
_WAY_ON = "Change the call only if you find it wrong. The same call, sent again, goes to the user."
_FETCH = "Fetch them with your tools, and then make the call again. Do not ask the user for them."
_DROP = "Make the call again without the arguments that the tool does not take."

as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def write_note(
    action: Action,
    blocking: Sequence[Slot],
    contexts: Mapping[str, SlotContext],
    plan: str,
    handoff: Handoff | None,
    objection: Objection | None = None,
) -> str:
    """The note for a verdict that is not cleared. Its mark keeps it from counting as evidence."""
    grounds = objection.to_agent if objection else {}
    if action == "refuse" and grounds:
        return f"{NOTE_MARK}Not run: refused. Do not try it again; {_how_to_tell(grounds)}.\n{as_json(grounds)}"
    if action == "refuse":
        return f"{NOTE_MARK}Not run: refused. Do not try it again; tell the user why.\n{as_json(plan)}"
    if handoff:
        record = {"reason": handoff.reason, "open": [line.text for line in handoff.open], "checks": handoff.checks}
        tell = _how_to_tell(grounds) if "tell_user" in grounds else "tell the user"
        details = as_json({**record, **grounds})
        return f"{NOTE_MARK}Not run: a person must take over. Do not try it again; {tell}.\n{details}"
    if objection and objection.to_fetch:
        lines = [NOTE_MARK + MUST_FETCH, *(f"- {each}" for each in objection.to_fetch[:MOST_DOUBTS]), _FETCH]
        others = [slot for slot in blocking if slot.path != RECORDS_PATH]
        return "\n".join([*lines, write_note(action, others, contexts, plan, None)] if others else lines)
    doubts = [_doubt(slot, contexts.get(slot.path, NO_CONTEXT)) for slot in blocking[:MOST_DOUBTS]]
    must_drop = any(contexts.get(slot.path, NO_CONTEXT).is_forbidden for slot in blocking)
    return "\n".join([NOTE_MARK + IN_DOUBT, *doubts, _DROP if must_drop else _WAY_ON])


def _how_to_tell(grounds: Mapping[str, object]) -> str:
    return "tell the user only what tell_user says" if "tell_user" in grounds else "tell the user why"


def doubt_line(path: str) -> str:
    """How the line for a slot's doubt opens."""
    return f"- {printable(shorten(path))}: "


def _doubt(slot: Slot, context: SlotContext) -> str:
    if context.is_forbidden:
        return f"{doubt_line(slot.path)}the tool takes no such argument. Drop it."
    if slot.path == ACTION_PATH:
        usual = "nothing asks for this action" if slot.doubt == "unsupported" else "it needs the user's consent"
        doubt = _ACTION_DOUBTS.get(slot.rule or "", usual)
    elif slot.value is None:
        doubt = "the call has no value" + (
            "" if slot.doubt in ("missing", None) else ", but the user may have given one"
        )
    else:
        doubt = f"{shorten(as_json(slot.value))} {_DOUBTS[slot.doubt]}"
    line = f"{doubt_line(slot.path)}{doubt}."
    if quote := context.objection or slot.quote:
        line += f" The evidence: {as_json(shorten(quote))}."
    if slot.kind == "epistemic":
        line += " Look it up with your tools before the user is asked."
    return line
