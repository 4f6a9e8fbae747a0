"""The gate, and the three ways of asking that it is compared with. Each takes a conversation to its end."""

from collections.abc import Callable, Sequence
from typing import Any

from askgate.gate import ACTION_PATH, Slot, Verdict, decide
from askgate.gate.rules import BUDGET
from askgate.languages import DEFAULT_LANGUAGE, load
from askgate.memory.calls.slot_rounds import SlotRounds
from askgate.metrics.scores import top_level
from askgate.metrics.simulation.dialogue import Dialogue, Opening, with_values
from askgate.metrics.simulation.transcripts import Ending

_MOST_ROUNDS = BUDGET + 1  # the budget ends a conversation first, unless a round fails to spend it


def use_gate(opening: Opening) -> Ending:
    """Asks the gate's questions until it clears the call, refuses it or hands it off."""
    dialogue, verdict = Dialogue(opening), opening.first
    respond = _on_slots(opening) if "slots" in opening.task.inputs else _in_thread(dialogue)
    while verdict.action == "ask" and len(dialogue.ending.rounds) < _MOST_ROUNDS:
        slots = {slot.path: slot for slot in verdict.slots}
        reply = dialogue.ask([(slots[each.slot], each.text) for each in verdict.questions], verdict.slots)
        verdict = dialogue.count(respond(verdict, reply))
        dialogue.ending.arguments = verdict.arguments
    dialogue.ending.ran = verdict.cleared
    return dialogue.ending


def never_ask(opening: Opening) -> Ending:
    """Runs the first reading as it is."""
    ending = Dialogue(opening).ending
    ending.ran = True
    return ending


def ask_everything(opening: Opening) -> Ending:
    """One round, with a question for every argument, stated or not."""
    first = opening.first
    slots = [slot for slot in first.slots if slot.path != ACTION_PATH and slot.kind != "aleatoric"]
    consent = [slot for slot in first.slots if slot.path == ACTION_PATH and slot.path in first.unresolved]
    return _ask_in_turn(opening, [slots, consent])  # consent is to the call as it then stands


def one_at_a_time(opening: Opening) -> Ending:
    """A round for each slot that the first reading leaves open, and for no other."""
    slots = {slot.path: slot for slot in opening.first.slots}
    paths = sorted(opening.first.unresolved, key=lambda path: path == ACTION_PATH)
    return _ask_in_turn(opening, [[slots[path]] for path in paths])


STRATEGIES: dict[str, Callable[[Opening], Ending]] = {
    "askgate": use_gate,
    "never-ask": never_ask,
    "ask-everything": ask_everything,
    "one-at-a-time": one_at_a_time,
}

_Respond = Callable[[Verdict, dict[str, Any] | str], Verdict]


def _on_slots(opening: Opening) -> _Respond:
    rounds = SlotRounds(opening.task.inputs.get("irreversible", True), opening.gate.settings)

    def respond(asked: Verdict, reply: dict[str, Any] | str) -> Verdict:
        assert isinstance(reply, dict)
        form = {slot.path: reply[slot.path] for slot in asked.slots if slot.path in reply}
        return rounds.answer(asked, form) if form else rounds.pass_over(asked)

    return respond


def _in_thread(dialogue: Dialogue) -> _Respond:
    gate, inputs = dialogue.opening.gate, dialogue.inputs

    def respond(asked: Verdict, reply: dict[str, Any] | str) -> Verdict:
        if isinstance(reply, dict) and reply:
            return gate.answer(asked.id, reply)
        # A blank form spends no round, so a user who knows none of it says so.
        words = load("simulation").get(asked.card.language) or load("simulation")[DEFAULT_LANGUAGE]
        dialogue.say(reply if isinstance(reply, str) else words["does_not_know"])
        if isinstance(reply, str) and "arguments" in inputs:
            inputs["arguments"] = with_values(asked.arguments, dialogue.values_in(reply))
        return gate.check(**inputs)

    return respond


def _ask_in_turn(opening: Opening, rounds: Sequence[Sequence[Slot]]) -> Ending:
    """Takes each answer as it comes, with no second check. It runs unless the user lacks something required."""
    dialogue, first = Dialogue(opening), opening.first
    ending = dialogue.ending
    if first.action in ("refuse", "handoff"):
        return ending
    given: dict[str, Any] = {}
    for planned in rounds:
        if not (slots := [slot for slot in planned if slot.path not in given]):
            continue
        card = [slot for slot in first.slots if slot.path not in given]
        reply = dialogue.ask([(slot, _question(slot, first, ending.arguments)) for slot in slots], card)
        if isinstance(reply, str):
            dialogue.say(reply)
            reply = dialogue.values_in(reply) if "tool" in dialogue.inputs else {}
        given |= {path: value for path, value in reply.items() if path != ACTION_PATH}
        if opening.task.has_call:
            left_blank = [slot.path for slot in slots if not slot.required and slot.path not in reply]
            kept = {name: value for name, value in ending.arguments.items() if name not in left_blank}
            ending.arguments = with_values(kept, given)
    needed = [slot.path for slot in first.slots if slot.required and slot.path in first.unresolved]
    known = {*given, *ending.answered.keys() & {ACTION_PATH}} if opening.task.has_call else ending.answered
    ending.ran = all(top_level(path, list(known)) in known for path in needed)
    return ending


def _question(slot: Slot, first: Verdict, arguments: dict[str, Any]) -> str:
    """In the gate's own wording, but offering no guess."""
    blank = Slot(
        path=slot.path, description=slot.description, options=slot.options, question=slot.question, required=True
    )
    shown = [Slot(path=name, value=value, doubt=None) for name, value in arguments.items() if slot.path == ACTION_PATH]
    return decide([blank, *shown], language=first.card.language).questions[0].text
