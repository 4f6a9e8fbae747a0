"""A round of questions as one message."""

from collections.abc import Mapping, Sequence

from askgate.gate.labels import SlotLabel
from askgate.gate.questions import go_ahead, other_choices, why_open
from askgate.gate.slots import ACTION_PATH, NO_CONTEXT, Slot, SlotContext
from askgate.gate.verdict import Question, Verdict
from askgate.gate.wording import Wording


def list_questions(questions: Sequence[Question]) -> str:
    return "\n".join([question.text for question in questions])


def shows_call(verdict: Verdict) -> bool:
    """Whether `verdict.prompt` is the call, which a plain yes confirms, and not the questions one by one."""
    return verdict.prompt not in ("", list_questions(verdict.questions))


def can_be_confirmed(blocking: Sequence[Slot], contexts: Mapping[str, SlotContext]) -> bool:
    """Whether some value blocks the call, and the user's yes is all that each such value lacks."""
    values = [slot for slot in blocking if slot.path != ACTION_PATH]
    return bool(values) and all(
        slot.value is not None
        and slot.doubt != "invalid"
        and not (slot.open_ended or slot.question)  # the host's own question may want more than a yes
        and not contexts.get(slot.path, NO_CONTEXT).is_ruled_out
        for slot in values
    )


def show_call(
    slots: Sequence[Slot],
    blocking: Sequence[Slot],
    labels: Mapping[str, SlotLabel],
    contexts: Mapping[str, SlotContext],
    goal: str,
    wording: Wording,
) -> str:
    """Asks whether to go ahead, with a line for each value. None is cut short: a yes covers only what was shown."""
    blocked = {slot.path: slot for slot in blocking}
    lines = [go_ahead(blocked.get(ACTION_PATH), goal, wording)]
    for slot in slots:
        if slot.path == ACTION_PATH or slot.value is None:
            continue
        line = wording.words["entry"].format(name=labels[slot.path].title, value=show_in_full(slot, wording))
        if slot.path in blocked:
            line = wording.prompt["doubted"].format(
                entry=line, why=_doubt(slot, contexts.get(slot.path, NO_CONTEXT), wording)
            )
        lines.append(f"  - {line}")
    return "\n".join(lines)


def show_in_full(slot: Slot, wording: Wording) -> str:
    return wording.with_label(slot.label, slot.value, wording.show_whole(slot.value))


def _doubt(slot: Slot, context: SlotContext, wording: Wording) -> str:
    why = wording.prompt.get(slot.doubt or "") or why_open(slot, wording)
    others = other_choices(slot, context, wording)
    return wording.prompt["or_else"].format(why=why, choices=others) if others else why
