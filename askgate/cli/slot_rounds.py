"""Rounds of questions on slots that the host annotated, which no store keeps."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import ConfigDict, TypeAdapter
from pydantic_core import from_json

from askgate.cli.terminal import show_problem
from askgate.evidence.folding import fold
from askgate.gate import ACTION_PATH, Settings, Slot, Verdict, build_verdict, decide
from askgate.gate.rules import BUDGET
from askgate.gate.slots import WRONG_VALUE

_NUMBER: TypeAdapter[int | float] = TypeAdapter(int | float, config=ConfigDict(allow_inf_nan=False))


@dataclass(slots=True)
class SlotRounds:
    irreversible: bool
    settings: Settings
    budget: int = BUDGET

    def answer(self, asked: Verdict, typed: Mapping[str, Any]) -> Verdict:
        from askgate.memory.calls.forms import Form  # late, as it loads the languages' words

        answers = Form(None, asked, None, date.today()).read(typed)
        self.budget -= asked.round_cost if answers else 0
        slots = {slot.path: slot for slot in asked.slots}
        refusal = None
        for answer in answers:
            if answer.kind == "stop":
                refusal = answer.quote
            elif answer.kind == "delegated":
                slots[answer.path] = slots[answer.path].model_copy(update={"predictability": 1.0})
            else:
                slots[answer.path] = _answered(slots[answer.path], answer.value, answer.quote)
        language = asked.card.language
        verdict = decide(slots.values(), self.irreversible, self.settings, language=language, budget=self.budget)
        if refusal is None:
            return verdict
        return build_verdict(
            verdict.slots,
            irreversible=self.irreversible,
            settings=self.settings,
            language=language,
            arguments=verdict.arguments,
            plan="",
            refusal=refusal,
            id=secrets.token_hex(16),
        )


def _answered(slot: Slot, given: Any, quote: str) -> Slot:
    try:
        value = True if slot.path == ACTION_PATH else _typed(slot, given)
    except ValueError:
        show_problem(f"{quote!r} gives no value for {slot.description or slot.path}.", "warning")
        # The user wants something else, so neither the old value nor a default may stand in.
        return slot.model_copy(update={"doubt": "conflicting", "clarity": 0.0})
    settled = {"value": value, "doubt": None, "clarity": 1.0, "suggested": None, "source": "user", "quote": quote}
    return slot.model_copy(update=settled)


def _agrees(text: str) -> bool | None:
    from askgate.evidence.messages import Message
    from askgate.evidence.reading.passage import Passage
    from askgate.memory.calls.forms import yes_or_no

    return yes_or_no(Passage(Message("user", text), 0, date.today()))


def _typed(slot: Slot, given: Any) -> Any:
    """With no schema, the slot's own choices and values show its type."""
    if not isinstance(given, str) or given in slot.options:
        return given
    offered = [each for each in (slot.effective_value, slot.suggested) if each is not None]
    if offered and (agrees := _agrees(given)) is not None:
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
    known = (*slot.options, slot.suggested, slot.default, slot.value)
    example = next((each for each in known if each is not None), "")
    if isinstance(example, list | dict):
        return TypeAdapter(type(example)).validate_python(from_json(given))
    return (_NUMBER if type(example) in (int, float) else TypeAdapter(type(example))).validate_python(given)
