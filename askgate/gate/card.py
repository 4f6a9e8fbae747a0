"""The card that shows a user where a call stands, and the record for a person who takes over."""

from collections.abc import Mapping, Sequence
from typing import Any

from askgate.gate.labels import SlotLabel, label_slots
from askgate.gate.questions import why_open
from askgate.gate.slots import ACTION_PATH, Slot
from askgate.gate.verdict import Card, CardLine, Handoff, Objection
from askgate.gate.wording import Wording, printable

_FALLBACKS = ("default", "preference")


def write_card(
    slots: Sequence[Slot], blocking: Sequence[Slot], labels: Mapping[str, SlotLabel], plan: str, wording: Wording
) -> Card:
    blocked = {slot.path for slot in blocking}
    read, guessed = [], []
    unsure = [_unsure(slot, labels[slot.path], wording) for slot in blocking]
    for slot in slots:
        if slot.path in blocked:
            continue
        label = labels[slot.path]
        settled = slot.settled
        if settled and slot.path == ACTION_PATH:
            if slot.quote:
                read.append(_line(slot, wording.card["agreed"].format(quote=wording.quote(slot.quote))))
        elif settled and slot.value is not None and slot.source not in _FALLBACKS:
            read.append(_read(slot, label, wording))
        elif not settled and (slot.kind == "aleatoric" or slot.path == ACTION_PATH):
            unsure.append(_unsure(slot, label, wording))
        elif not settled or slot.effective_value is not None:
            guessed.append(_guessed(slot, label, wording))
    return Card(read=read, guessed=guessed, plan=plan, unsure=unsure, language=wording.language)


def write_handoff(
    slots: Sequence[Slot],
    blocking: Sequence[Slot],
    labels: Mapping[str, SlotLabel],
    goal: str,
    wording: Wording,
    objection: Objection | None,
) -> Handoff:
    phrases, card = wording.handoff, write_card(slots, blocking, labels, goal, wording)
    checks = [phrases[slot.kind].format(label=_title(slot, labels[slot.path], wording)) for slot in blocking]
    reason, known = phrases["reason"], card.read
    if objection:
        reason = objection.reason
        shown = [(line.slot, line.value, line.source) for line in known]
        facts = [fact for fact in objection.known if (fact.path, fact.value, fact.source) not in shown]
        known = known + [_read(fact, label_slots([fact], wording)[fact.path], wording) for fact in facts]
        if objection.action == "handoff" and all(slot.kind != "epistemic" for slot in blocking):
            cited = printable(wording.words["comma"].join(objection.clauses))
            checks.append(phrases["clauses"].format(clauses=cited) if cited else phrases["uncovered"])
    return Handoff(goal=goal, reason=reason, known=known, open=card.unsure + card.guessed, checks=checks)


def _read(slot: Slot, label: SlotLabel, wording: Wording) -> CardLine:
    origin = wording.sources[slot.source] if slot.source else ""
    if slot.quote:
        quote = wording.quote(slot.quote)
        origin = wording.card["quoted"].format(origin=origin, quote=quote) if origin else quote
    text = wording.words["entry"].format(name=label.title, value=_value(slot, slot.value, wording))
    return _line(slot, text + wording.words["aside"].format(origin) if origin else text)


def _guessed(slot: Slot, label: SlotLabel, wording: Wording) -> CardLine:
    value = slot.effective_value
    if value is None:
        return _line(slot, wording.card["left_open"].format(label=label.title))
    if slot.source in _FALLBACKS:
        origin = str(slot.source)
    else:
        origin = "default" if slot.default_stands_in else "unverified" if slot.doubt == "unverified" else "guess"
    shown = _value(slot, value, wording)
    return _line(slot, wording.card["guessed"].format(label=label.title, value=shown, origin=wording.sources[origin]))


def _unsure(slot: Slot, label: SlotLabel, wording: Wording) -> CardLine:
    value = None if slot.path == ACTION_PATH else slot.effective_value
    title, why = _title(slot, label, wording), why_open(slot, wording)
    if value is None:
        return _line(slot, wording.card["unsure"].format(label=title, why=why))
    return _line(slot, wording.card["unsure_value"].format(label=title, value=_value(slot, value, wording), why=why))


def _value(slot: Slot, value: Any, wording: Wording) -> str:
    shown = wording.show(value)
    return shown if slot.label is None else wording.with_label(slot.label, value, shown)


def _title(slot: Slot, label: SlotLabel, wording: Wording) -> str:
    return wording.card["action"] if slot.path == ACTION_PATH else label.title


def _line(slot: Slot, text: str) -> CardLine:
    value = slot.effective_value if slot.value is None else slot.value
    return CardLine(slot=slot.path, text=text, value=value, source=slot.source, quote=slot.quote)
