"""One conversation as it goes: the messages so far, the record of rounds, and the reading of a reply in words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from askgate.api import Gate
from askgate.gate import ACTION_PATH, Slot, Verdict
from askgate.gate.paths import split_path
from askgate.inputs.fields import with_value
from askgate.inputs.messages import Message, read_messages
from askgate.metrics.simulation.transcripts import Ending, Round
from askgate.metrics.simulation.users import Prompt
from askgate.metrics.tasks import Task
from askgate.text.doc import Doc


@dataclass(frozen=True, slots=True)
class Opening:
    """What every strategy starts from. It holds no label: `user` knows the goal, and only replies."""

    gate: Gate
    task: Task
    first: Verdict
    user: Callable[[Prompt], Round]
    reads_card: bool


class Dialogue:
    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self.inputs = dict(opening.task.inputs)
        self.ending = Ending(dict(opening.first.arguments), [])
        self.count(opening.first)

    def ask(self, questions: Sequence[tuple[Slot, str]], slots: Sequence[Slot]) -> dict[str, Any] | str:
        """Puts one round to the user, and gives their reply. `slots` are all of the call's, for its card."""
        asked = {slot.path for slot, _ in questions}
        card = [slot for slot in slots if slot.path not in {*asked, ACTION_PATH}] if self.opening.reads_card else []
        latest = self.opening.user(Prompt(questions, card, self.ending.arguments))
        self.ending.rounds.append(latest)
        reply = latest.reply
        for slot, text in questions:
            if slot.path in reply if isinstance(reply, dict) else _answers(slot, reply):
                self.ending.answered[slot.path] = slot.description or text
        return reply

    def say(self, reply: str) -> None:
        """Adds the last round's questions and this reply to the messages."""
        exchange = Message("assistant", " ".join(self.ending.rounds[-1].questions.values())), Message("user", reply)
        self.inputs["messages"] = [*read_messages(self.inputs["messages"]), *exchange]

    def values_in(self, reply: str) -> dict[str, Any]:
        """What an agent would now write, by slot: the values for the last questions, and others that the reply gave."""
        inputs = {name: value for name, value in self.inputs.items() if name not in ("arguments", "thread", "call_id")}
        read, asked = self.count(self.opening.gate.check(**inputs)), self.ending.rounds[-1].questions
        return {
            slot.path: slot.value
            for slot in read.slots
            if slot.path != ACTION_PATH and slot.value is not None and slot.settled
            if slot.path in asked or (slot.quote and slot.quote in reply)
        }

    def count(self, verdict: Verdict) -> Verdict:
        self.ending.usage.append(verdict.usage)
        self.ending.warnings += verdict.warnings
        return verdict


def with_values(arguments: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    changed = dict(arguments)
    for path, value in values.items():
        changed = with_value(changed, (path,) if path in changed else tuple(split_path(path)), value)
    return changed


def _answers(slot: Slot, reply: str) -> bool:
    # Imported late, as they load the store's libraries.
    from askgate.memory.calls.replies import is_plain_yes, says_nothing

    doc = Doc(Message("user", reply), 0, date.today())
    return is_plain_yes(doc, "") if slot.path == ACTION_PATH else not says_nothing(doc)
