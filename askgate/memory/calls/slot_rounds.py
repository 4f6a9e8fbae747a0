"""Rounds of questions on slots that the host annotated, which no store keeps."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import ConfigDict, TypeAdapter
from pydantic_core import from_json

from askgate.gate import ACTION_PATH, Settings, Slot, Verdict, build_verdict
from askgate.gate.paths import assemble_arguments
from askgate.gate.rules import BUDGET
from askgate.gate.slots import WRONG_VALUE
from askgate.inputs.fields import list_fields
from askgate.inputs.messages import Message
from askgate.inputs.tools import read_tool
from askgate.memory.calls.forms import Form, yes_or_no
from askgate.modules.reply_values import text_type, value_in
from askgate.modules.thread_context import Answer
from askgate.text.dialogue import says_no
from askgate.text.doc import Doc
from askgate.text.folding import fold

_NUMBER: TypeAdapter[int | float] = TypeAdapter(int | float, config=ConfigDict(allow_inf_nan=False))


@dataclass(slots=True)
class SlotRounds:
    irreversible: bool
    settings: Settings
    budget: int = BUDGET

    def answer(self, asked: Verdict, form: Mapping[str, Any]) -> Verdict:
        """The next verdict, with a warning for each answer that gives no value. An empty form spends no round."""
        answers = Form(None, asked, None, date.today()).read(form)
        self.budget -= asked.round_cost if answers else 0
        slots = {slot.path: slot for slot in asked.slots}
        refusal, warnings = None, []
        for answer in answers:
            if answer.kind == "stop":
                refusal = answer.quote
                continue
            slot = slots[answer.path]
            try:
                changes = _changes(slot, answer)
            except ValueError:
                warnings.append(f"{answer.quote!r} gives no value for {slot.description or slot.path}.")
                # The user wants something else, so neither the old value nor a default may stand in.
                changes = {"doubt": "conflicting", "clarity": 0.0}
            slots[slot.path] = slot.model_copy(update=changes)
        return build_verdict(
            list(slots.values()),
            irreversible=self.irreversible,
            settings=self.settings,
            language=asked.card.language,
            arguments=assemble_arguments(list(slots.values())),
            plan="",
            warnings=warnings,
            refusal=refusal,
            budget=self.budget,
            id=secrets.token_hex(16),
        )

    def pass_over(self, asked: Verdict) -> Verdict:
        """The next verdict, once a round has been spent with nothing settled."""
        self.budget -= asked.round_cost
        return self.answer(asked, {})


def _changes(slot: Slot, answer: Answer) -> dict[str, Any]:
    if answer.kind == "delegated":
        return {"predictability": 1.0}
    value = True if slot.path == ACTION_PATH else _typed(slot, answer.value)
    label = slot.label if value == slot.value else None
    return {
        "value": value,
        "label": label,
        "doubt": None,
        "clarity": 1.0,
        "suggested": None,
        "source": "user",
        "quote": answer.quote,
    }


def _text(slot: Slot, given: str) -> str:
    """With no schema, only a path or an identifier is known not to be any words."""
    schema = {"type": "object", "properties": {slot.path: {"type": "string", "description": slot.description}}}
    tool = read_tool({"name": "slots", "inputSchema": schema})
    field = list_fields(tool, {slot.path: slot.value} if isinstance(slot.value, str) else {})[0]
    reply = Doc(Message("user", given), 0, date.today())
    if slot.open_ended or (text_type(field, tool) != "identifier" and not (slot.value is not None and says_no(reply))):
        return given
    if (text := value_in(reply, text_type(field, tool), tuple)) is None:
        raise ValueError(given)
    return text


def _typed(slot: Slot, given: Any) -> Any:
    """With no schema, the slot's own choices and values show its type."""
    if not isinstance(given, str) or given in slot.options:
        return given
    offered = [each for each in (slot.effective_value, slot.suggested) if each is not None]
    if offered and (agrees := yes_or_no(Doc(Message("user", given), 0, date.today()))) is not None:
        if isinstance(offered[0], bool):
            return agrees
        if agrees and len(offered) == 1 and slot.doubt not in WRONG_VALUE:
            return offered[0]
        raise ValueError(given)
    for option in slot.options:
        if fold(str(option)) == fold(given):
            return option
    if slot.options and slot.doubt != "ambiguous":  # rival readings, unlike choices, may all be wrong
        raise ValueError(given)
    given = _text(slot, given)
    known = (*slot.options, slot.suggested, slot.default, slot.value)
    example = next((each for each in known if each is not None), "")
    if isinstance(example, list | dict):
        return TypeAdapter(type(example)).validate_python(from_json(given))
    return (_NUMBER if type(example) in (int, float) else TypeAdapter(type(example))).validate_python(given)
