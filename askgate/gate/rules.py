"""The gate's arithmetic: how uncertain a call is, which slots block it, and what to do."""

from collections.abc import Sequence
from dataclasses import dataclass

from askgate.gate.paths import reading_order
from askgate.gate.settings import Settings
from askgate.gate.slots import WRONG_VALUE, Slot
from askgate.gate.verdict import Action
from askgate.inputs.hints import Kind

KEY_SEVERITY = 0.7
TRUSTED_DEFAULT = 0.8
MIN_GAIN = 0.05
QUESTIONS_PER_ROUND = 3
ROUND_COST = 3
OPEN_QUESTION_COST = 1
BUDGET = 9

# 1 - 0.7 is not 0.3 in binary, and a threshold must not turn on that.
_TOLERANCE = 1e-9
_DIGITS = 12


@dataclass(slots=True)
class Ruling:
    action: Action
    uncertainty: float
    red_line: bool
    blocking: list[Slot]


def slot_uncertainty(slot: Slot) -> float:
    trust = slot.trust if slot.default_stands_in else 0.0
    return slot.severity * (1 - slot.clarity) * (1 - trust)


def total_uncertainty(slots: Sequence[Slot], settings: Settings) -> float:
    worst: dict[Kind, float] = {}
    for slot in slots:
        worst[slot.kind] = max(worst.get(slot.kind, 0.0), slot_uncertainty(slot))
    # Over the classes present only: otherwise intent alone could never reach the threshold.
    present = sorted(kind for kind, u in worst.items() if _above(u, settings.low))
    if not present:
        return max(worst.values(), default=0.0)
    heaviest = max(settings.weights[kind] for kind in present)
    weights = {kind: settings.weights[kind] / heaviest for kind in present}  # scaled, so that no sum overflows
    mean = sum(weight * worst[kind] for kind, weight in weights.items()) / sum(weights.values())
    return max(mean, worst.get("intent", 0.0))


def crosses_red_line(slot: Slot) -> bool:
    """Whether an irreversible action must wait for this slot."""
    if slot.settled or slot.kind == "aleatoric":
        return False
    is_key = slot.required or not _above(KEY_SEVERITY, slot.severity)
    return is_key and not (slot.default_stands_in and not _above(TRUSTED_DEFAULT, slot.trust))


def must_be_asked(slot: Slot, irreversible: bool) -> bool:
    """Takes no settings, so that none can relax it."""
    if slot.kind == "aleatoric":
        return False
    lacks_value = slot.required and slot.effective_value is None
    return lacks_value or slot.doubt in WRONG_VALUE or (irreversible and crosses_red_line(slot))


def gain(slot: Slot, settings: Settings) -> float:
    amplifier = 1.0 if _above(KEY_SEVERITY, slot.severity) else settings.amplifier
    return round(slot.severity * (1 - slot.clarity) * (1 - slot.predictability) * amplifier, _DIGITS)


def worth_asking(slot: Slot, settings: Settings) -> bool:
    if slot.kind == "aleatoric":
        return False
    return _above(slot_uncertainty(slot), settings.low) and not _above(MIN_GAIN, gain(slot, settings))


def rule(slots: Sequence[Slot], irreversible: bool, settings: Settings, budget: int) -> Ruling:
    doubted = [slot for slot in slots if not slot.settled or slot.value is None]
    if not doubted:
        return Ruling("execute", 0.0, False, [])
    uncertainty = round(total_uncertainty(doubted, settings), _DIGITS)
    red_line = irreversible and any(map(crosses_red_line, doubted))
    forced: list[Slot] = []
    useful: list[Slot] = []
    for slot in doubted:
        if must_be_asked(slot, irreversible):
            forced.append(slot)
        elif worth_asking(slot, settings):
            useful.append(slot)

    if forced and budget <= 0:
        return Ruling("handoff", uncertainty, red_line, _by_gain(forced, settings))
    if forced or (useful and budget > 0 and not _above(settings.high, uncertainty)):
        return Ruling("ask", uncertainty, red_line, _by_gain(forced, settings) + _by_gain(useful, settings))
    return Ruling("assume" if _above(uncertainty, settings.low) else "execute", uncertainty, red_line, [])


def next_round(blocking: Sequence[Slot]) -> tuple[list[Slot], int]:
    """The slots to ask about now, and what that takes from the budget."""
    if blocking[0].open_ended:
        return [blocking[0]], OPEN_QUESTION_COST
    return [slot for slot in blocking if not slot.open_ended][:QUESTIONS_PER_ROUND], ROUND_COST


def _by_gain(slots: list[Slot], settings: Settings) -> list[Slot]:
    if len(slots) < 2:
        return slots
    return sorted(slots, key=lambda slot: (-gain(slot, settings), reading_order(slot.path)))


def _above(amount: float, threshold: float) -> bool:
    return amount > threshold + _TOLERANCE
