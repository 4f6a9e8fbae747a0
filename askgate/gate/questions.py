"""The question that settles a slot."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from askgate.gate.labels import SlotLabel
from askgate.gate.slots import ACTION_PATH, Slot, SlotContext
from askgate.gate.verdict import Question
from askgate.gate.wording import Wording, printable, shorten
from askgate.inputs.constraints import same

_CHOICES_IN_TEXT = 8
_BARE_IDS_IN_TEXT = 3
_BARE_ID = re.compile(r"(?=\S{6})(?:[^\s\d]*\d){4}\S*")


class _Names:
    """What people call a slot's value and its options."""

    def __init__(self, slot: Slot, context: SlotContext, wording: Wording) -> None:
        self._labels = [*([(slot.effective_value, slot.label)] if slot.label else ()), *context.labels]
        self._wording = wording

    def label(self, value: Any) -> str | None:
        label = next((label for each, label in self._labels if same(each, value)), None) if self._labels else None
        if label is None:
            return self._wording.spoken(value)
        is_shared = any(other == label and not same(each, value) for each, other in self._labels)
        return label + self._wording.words["aside"].format(value) if is_shared else label

    def plain(self, value: Any) -> str:
        text = self.label(value) or (value if isinstance(value, str) else self._wording.show_whole(value))
        return printable(shorten(text))

    def show(self, value: Any) -> str:
        label = self.label(value)
        if label is None:
            return self._wording.show(value)
        return label if label == self._wording.spoken(value) else self._wording.quote(label)

    def either(self, options: Sequence[Any]) -> str:
        """The first few options. It is empty where they are all identifiers, which would tell a person nothing."""
        first = options[: _CHOICES_IN_TEXT + 1]
        known = [each for each in first if not _BARE_ID.fullmatch(str(each)) or self.label(each)]
        shown = first if len(first) - len(known) <= _BARE_IDS_IN_TEXT else known
        return _either([self.show(each) for each in shown], len(options), self._wording) if shown else ""


def ask_about(slot: Slot, label: SlotLabel, context: SlotContext, gain: float, wording: Wording) -> Question:
    options, names = _options(slot), _Names(slot, context, wording)
    text = printable(slot.question) if slot.question else _text(slot, label, options, names, wording)
    labels = [names.plain(each) for each in options]
    return Question(slot=slot.path, text=text, options=options, labels=labels, why=why_open(slot, wording), gain=gain)


def other_choices(slot: Slot, context: SlotContext, wording: Wording) -> str:
    """What the user may have meant in place of the slot's value, if the evidence shows anything."""
    rivals = [slot.suggested] if slot.suggested is not None else slot.options if slot.doubt == "ambiguous" else []
    others = [each for each in rivals if not same(each, slot.value)]
    return _Names(slot, context, wording).either(others) if others else ""


def go_ahead(action: Slot | None, goal: str, wording: Wording) -> str:
    """Asks whether to act. `action` is the slot for that, where it is in doubt."""
    if action and action.question:
        return printable(action.question)
    question = wording.questions["consent" if goal else "consent_unnamed"].format(goal=goal)
    if action is None or action.doubt != "unsupported":
        return question
    return wording.questions["consent_doubted"].format(why=why_open(action, wording), question=question)


def ask_consent(
    slot: Slot, goal: str, arguments: Mapping[str, Any], slots: Sequence[Slot], gain: float, wording: Wording
) -> Question:
    """Shows every argument whole, even under the host's own wording: consent covers only what was shown."""
    text = go_ahead(slot, goal, wording)
    if given := {name: value for name, value in arguments.items() if value is not None}:
        labels = {each.value: each.label for each in slots if each.label and isinstance(each.value, str | int)}
        details = wording.show_whole(given, labels)
        text = wording.questions["consent_details"].format(question=text, details=details)
    options = slot.options or [wording.words["yes"], wording.words["no"]]
    names = [each if isinstance(each, str) else wording.show(each) for each in options]
    return Question(slot=slot.path, text=text, options=options, labels=names, why=why_open(slot, wording), gain=gain)


def ask_for_fact(description: str, choices: list[str] | None, wording: Wording) -> str:
    """The question for a policy's fact. Without `choices` it is a yes-or-no, which its description states."""
    phrases = wording.questions
    subject, form = _subject(printable(description).rstrip(".。"), wording) if description.strip() else ("", "quoted")
    if form == "question":
        text = printable(description)
    elif choices is None and form != "clause":
        text = phrases["whether"].format(statement=printable(description).rstrip(".。"))
    else:
        text = (phrases.get(f"missing_{form}") or phrases["missing"]).format(subject=subject)
    if not choices:
        return text
    shown = [wording.show(each) for each in choices[: _CHOICES_IN_TEXT + 1]]
    return phrases["with_choices"].format(question=text, choices=_either(shown, len(choices), wording))


def why_open(slot: Slot, wording: Wording) -> str:
    if slot.kind == "aleatoric":
        return wording.why["aleatoric"]
    if slot.path == ACTION_PATH:
        if slot.doubt != "unsupported":
            return wording.why["consent"]
        why = wording.action.get(slot.rule or "") or wording.action["unrequested"]
        return (
            wording.why["quoted"].format(quote=wording.quote(slot.quote.rstrip(".。")), why=why) if slot.quote else why
        )
    if slot.kind == "epistemic" and slot.doubt == "missing":
        return wording.why["unknown_fact"]
    return wording.why[slot.doubt or "unclear"]


def _options(slot: Slot) -> list[Any]:
    if slot.options or slot.open_ended or slot.suggested is None:
        return slot.options
    can_keep_value = slot.value is not None and slot.doubt != "invalid" and slot.value != slot.suggested
    return [slot.suggested, slot.value] if can_keep_value else [slot.suggested]


def _text(slot: Slot, label: SlotLabel, options: list[Any], names: _Names, wording: Wording) -> str:
    subject, form = _subject(label.gist, wording)
    value = slot.effective_value
    choices = names.either(options) if slot.options and slot.suggested is None else ""
    phrase = _phrase(slot, value, options)
    if phrase == "choose" and not choices:
        phrase = "ambiguous"
    phrases = wording.questions
    if phrase == "missing" and form == "question":
        text = label.title
    else:
        template = phrases.get(f"{phrase}_{form}") or phrases[phrase]
        text = template.format(
            subject=subject + label.place,
            value=names.show(value),
            suggested="" if slot.suggested is None else names.show(slot.suggested),
            choices=choices,
        )
    if choices and phrase != "choose":
        return phrases["with_choices"].format(question=text, choices=choices)
    return text


def _phrase(slot: Slot, value: Any, options: list[Any]) -> str:
    if slot.doubt == "invalid" and value is not None:
        return "invalid" if slot.suggested is None else "invalid_suggested"
    if slot.suggested is not None:
        if value is None:
            return "suggested"
        if slot.doubt == "superseded":
            return "superseded_suggested"
        return "you_said" if slot.source == "user" else "differs"
    if slot.doubt in ("superseded", "conflicting"):
        return "left_out" if value is None else slot.doubt
    if slot.doubt in ("ambiguous", None) and len(options) > 1:
        return "choose"
    if value is None:
        return "open" if slot.open_ended else "ambiguous" if slot.doubt == "ambiguous" else "missing"
    if slot.default_stands_in:
        return "default"
    return "unverified" if slot.doubt == "unverified" else "confirm"


@lru_cache(maxsize=1024)  # without the label's place, which can hold a user's words
def _subject(gist: str, wording: Wording) -> tuple[str, str]:
    """A label's gist as part of a sentence, and its grammatical form. What would not read as a noun is quoted."""
    grammar = wording.grammar
    if gist.endswith(("?", "？")):
        return f"“{gist}”", "question"
    if condition := grammar["condition"].match(gist):
        return wording.words["whether"] + gist[condition.end() :], "clause"
    if not grammar["native"].match(gist) or grammar["statement"].search(gist):
        return f"“{gist}”", "quoted"
    lowered = gist[0].lower() + gist[1:]
    if grammar["clause"].search(gist):
        return lowered, "clause"
    first, _, rest = gist.partition(" ")
    is_plain = first[1:] == first[1:].lower()  # not IBAN
    if grammar["determined"].match(gist):
        noun = lowered if is_plain else gist
    else:
        noun = wording.words["article"] + (lowered if is_plain and not rest[:1].isupper() else gist)
    return noun, "amount" if grammar["amount"].search(gist) else "noun"


def _either(shown: list[str], total: int, wording: Wording) -> str:
    if total > len(shown):
        shown = shown[:_CHOICES_IN_TEXT]
        shown.append(wording.words["more"].format(count=total - len(shown)))
    return wording.either(shown)
