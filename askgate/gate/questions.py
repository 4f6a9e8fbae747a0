"""The question that settles a slot."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from askgate.gate.labels import Label
from askgate.gate.slots import ACTION_PATH, Slot
from askgate.gate.verdict import Question
from askgate.gate.wording import Wording, printable

_CHOICES_IN_TEXT = 8


def ask_about(slot: Slot, label: Label, gain: float, wording: Wording) -> Question:
    options = _options(slot)
    text = printable(slot.question) if slot.question else _text(slot, label, options, wording)
    return Question(slot=slot.path, text=text, options=options, why=why_open(slot, wording), gain=gain)


def ask_consent(slot: Slot, goal: str, arguments: Mapping[str, Any], gain: float, wording: Wording) -> Question:
    """Shows every argument whole, even under the host's own wording: consent covers only what was shown."""
    phrases = wording.questions
    text = printable(slot.question or "") or phrases["consent" if goal else "consent_unnamed"].format(goal=goal)
    if given := {name: value for name, value in arguments.items() if value is not None}:
        text = phrases["consent_details"].format(question=text, details=wording.show_whole(given))
    options = slot.options or [wording.words["yes"], wording.words["no"]]
    return Question(slot=slot.path, text=text, options=options, why=why_open(slot, wording), gain=gain)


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
    return phrases["with_choices"].format(question=text, choices=_choices(choices, wording)) if choices else text


def why_open(slot: Slot, wording: Wording) -> str:
    if slot.kind == "aleatoric":
        return wording.why["aleatoric"]
    if slot.path == ACTION_PATH:
        return wording.why["consent"]
    if slot.kind == "epistemic" and slot.doubt == "missing":
        return wording.why["unknown_fact"]
    return wording.why[slot.doubt or "unclear"]


def _options(slot: Slot) -> list[Any]:
    if slot.options or slot.open_ended or slot.suggested is None:
        return slot.options
    can_keep_value = slot.value is not None and slot.doubt != "invalid" and slot.value != slot.suggested
    return [slot.suggested, slot.value] if can_keep_value else [slot.suggested]


def _text(slot: Slot, label: Label, options: list[Any], wording: Wording) -> str:
    subject, form = _subject(label.gist, wording)
    value = slot.effective_value
    phrase = _phrase(slot, value, options)
    phrases = wording.questions
    if phrase == "missing" and form == "question":
        text = label.title
    else:
        template = phrases.get(f"{phrase}_{form}") or phrases[phrase]
        text = template.format(
            subject=subject + label.place,
            value=wording.show(value),
            suggested=wording.show(slot.suggested),
            choices=_choices(options, wording) if phrase == "choose" else "",
        )
    if slot.options and phrase != "choose" and slot.suggested is None:
        return phrases["with_choices"].format(question=text, choices=_choices(options, wording))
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


def _choices(options: list[Any], wording: Wording) -> str:
    shown = [wording.show(option) for option in options[: _CHOICES_IN_TEXT + 1]]
    if len(options) > len(shown):
        shown[_CHOICES_IN_TEXT:] = [wording.words["more"].format(count=len(options) - _CHOICES_IN_TEXT)]
    return wording.either(shown)
