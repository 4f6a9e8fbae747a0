"""Slots as they may be shown, where some of them are secret."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from askgate.gate.slots import NO_CONTEXT, Slot, SlotContext
from askgate.inputs.masking import MASK, NO_SECRETS, Secrets


class Shown(NamedTuple):
    """`kept` are the verdict's slots, which still have their values. The rest is masked, to write text from."""

    kept: list[Slot]
    slots: list[Slot]
    arguments: dict[str, Any]
    contexts: dict[str, SlotContext]


def for_showing(
    slots: Sequence[Slot], arguments: Mapping[str, Any], contexts: Mapping[str, SlotContext], secrets: Secrets
) -> Shown:
    # What the agent made up is not masked in other arguments, or it could hide them from the user.
    known = secrets - Secrets([slot.value for slot in slots if slot.secret and slot.doubt and not slot.source])
    kept = [_without_evidence(slot, secrets) for slot in slots]
    masked = [masked_slot(slot, known) for slot in kept]
    around = {
        slot.path: _masked_context(contexts.get(slot.path, NO_CONTEXT), slot, shown, secrets)
        for slot, shown in zip(slots, masked, strict=True)
    }
    return Shown(kept, masked, masked_call(arguments, kept, known), around)


def secrets_in_slots(slots: Sequence[Slot]) -> Secrets:
    held = [(slot.value, slot.suggested, slot.options, slot.default) for slot in slots if slot.secret]
    return Secrets(held) if held else NO_SECRETS


def _without_evidence(slot: Slot, secrets: Secrets) -> Slot:
    """The slot with no secret but its own value. A masked rival could not be chosen, so it is left out."""
    if slot.secret:
        return slot.model_copy(update={"suggested": None, "options": [], "quote": None, "label": None})
    update = {
        "suggested": slot.suggested if secrets.mask(slot.suggested) == slot.suggested else None,
        "options": [each for each in slot.options if secrets.mask(each) == each],
        "quote": secrets.mask(slot.quote),
        "label": secrets.mask(slot.label),
    }
    return slot.model_copy(update=update)


def masked_slot(slot: Slot, secrets: Secrets) -> Slot:
    values = {"value": slot.value, "default": slot.default}
    return slot.model_copy(update={name: _masked(value, slot.secret, secrets) for name, value in values.items()})


def masked_call(arguments: Mapping[str, Any], slots: Sequence[Slot], secrets: Secrets) -> dict[str, Any]:
    paths = {slot.path for slot in slots if slot.secret}

    def visit(value: Any, path: str) -> Any:
        if path not in paths and isinstance(value, Mapping):
            return {key: visit(item, f"{path}.{key}") for key, item in value.items()}
        if path not in paths and isinstance(value, list):
            return [visit(item, f"{path}[{index}]") for index, item in enumerate(value)]
        return _masked(value, path in paths, secrets)

    return {name: visit(value, name) for name, value in arguments.items()}


def _masked_context(context: SlotContext, slot: Slot, shown: Slot, secrets: Secrets) -> SlotContext:
    if slot.secret or slot.value != shown.value:  # the user cannot say yes to what they are not shown
        return SlotContext(is_ruled_out=True)
    labels = [(value, secrets.mask(label)) for value, label in context.labels]
    return replace(context, labels=labels, objection=secrets.mask(context.objection))


def as_asked(slot: Slot) -> Slot:
    """A secret in doubt is asked for afresh."""
    if not slot.secret or slot.doubt == "invalid":
        return slot
    return slot.model_copy(update={"value": None, "default": None, "doubt": "missing"})


def _masked(value: Any, is_secret: bool, secrets: Secrets) -> Any:
    """An amount stays in sight, even if it happens to equal a PIN."""
    if value is None or (isinstance(value, int | float) and not is_secret):
        return value
    return MASK if is_secret else secrets.mask(value)
