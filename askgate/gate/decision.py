"""From slots to a verdict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from secrets import token_hex
from typing import Any

from askgate.caching import sized_cache
from askgate.errors import InputError
from askgate.gate.card import write_card, write_handoff
from askgate.gate.labels import gist_of, label_slots
from askgate.gate.notes import write_note
from askgate.gate.paths import assemble_arguments
from askgate.gate.prompt import can_be_confirmed, list_questions, show_call
from askgate.gate.questions import ask_about, ask_consent
from askgate.gate.rules import BUDGET, gain, next_round, rule
from askgate.gate.secret_slots import (
    as_asked,
    for_showing,
    secrets_in_slots,
)
from askgate.gate.settings import Settings
from askgate.gate.slots import ACTION_PATH, NO_CONTEXT, Slot, SlotContext, read_slots
from askgate.gate.verdict import Action, Objection, Usage, Verdict
from askgate.gate.wording import Wording, humanise, wording_for
from askgate.inputs.masking import NO_SECRETS, Secrets
from askgate.languages import detect_language

_DEFAULT_SETTINGS = Settings()
_NO_USAGE = Usage()
_humanised = sized_cache(humanise)  # tools' names


def decide(
    slots: Iterable[Slot | Mapping[str, Any]],
    irreversible: bool = True,
    settings: Settings | None = None,
    *,
    language: str | None = None,
    budget: int = BUDGET,
    plan: str = "",
) -> Verdict:
    """The verdict on slots that the host annotated itself.

    `budget` is what is left of the request's budget for questions: subtract `verdict.round_cost` after each round.
    `plan` names the action on the card. `language` defaults to that of the descriptions and the user's quotes.
    """
    settings = _DEFAULT_SETTINGS if settings is None else settings
    _expect("irreversible", irreversible, bool, "True or False")
    _expect("settings", settings, Settings, "Settings(...) or Settings.load(path)")
    _expect("budget", budget, int, "a whole number")
    _expect("plan", plan, str, "a few words that name the action")
    checked = read_slots(slots)
    return build_verdict(
        checked,
        irreversible=irreversible,
        settings=settings,
        language=_language_of(checked, plan) if language is None else language,
        arguments=assemble_arguments(checked),
        plan=plan,
        budget=budget,
        id=token_hex(16),
    )


def build_verdict(
    slots: Sequence[Slot],
    *,
    irreversible: bool,
    settings: Settings,
    language: str,
    arguments: Mapping[str, Any],
    plan: str,
    warnings: Iterable[str] = (),
    usage: Usage = _NO_USAGE,
    refusal: str | None = None,
    objection: Objection | None = None,
    budget: int = BUDGET,
    id: str,
    contexts: Mapping[str, SlotContext] | None = None,
    secrets: Secrets = NO_SECRETS,
) -> Verdict:
    """The verdict on a call. `plan` is the tool's description or name; `refusal` is the user's words to stop."""
    wording = wording_for(language)
    ruling = rule(slots, irreversible, settings, budget)
    action = overruled(ruling.action, objection) if refusal is None else "refuse"
    kept, call, contexts = list(slots), arguments, contexts or {}
    if secrets := secrets | secrets_in_slots(slots):
        kept, slots, call, contexts = for_showing(slots, arguments, contexts, secrets)
        shown = {slot.path: slot for slot in slots}
        ruling = replace(ruling, blocking=[shown[slot.path] for slot in ruling.blocking])
        refusal, warnings = secrets.mask(refusal), secrets.mask(list(warnings))
        if objection:
            facts = for_showing(objection.known, {}, {}, secrets).slots
            texts = {name: secrets.mask(getattr(objection, name)) for name in ("reason", "to_user", "to_agent")}
            objection = replace(objection, known=facts, **texts)
    labels = label_slots(slots, wording)
    goal = _goal(plan or next((slot.description for slot in slots if slot.path == ACTION_PATH), ""))
    plan = _plan(action, goal, refusal, wording)
    if objection and objection.action != "ask":
        plan = wording.plans["with_reason"].format(plan=plan, reason=objection.to_user or objection.reason)
    card = write_card(slots, ruling.blocking, labels, plan, wording)
    handoff = write_handoff(slots, ruling.blocking, labels, goal, wording, objection) if action == "handoff" else None
    questions, round_cost, prompt = [], 0, ""
    if action == "ask":
        asked, round_cost = next_round(ruling.blocking)
        questions = [
            ask_consent(slot, goal, call, slots, gain(slot, settings), wording)
            if slot.path == ACTION_PATH
            else ask_about(
                as_asked(slot), labels[slot.path], contexts.get(slot.path, NO_CONTEXT), gain(slot, settings), wording
            )
            for slot in asked
        ]
        if objection is None and can_be_confirmed(ruling.blocking, contexts):
            prompt = show_call(slots, ruling.blocking, labels, contexts, goal, wording)
        else:
            prompt = list_questions(questions)
    return Verdict(
        id=id,
        action=action,
        unresolved=[slot.path for slot in ruling.blocking],
        questions=questions,
        slots=kept,
        arguments=dict(arguments),
        uncertainty=ruling.uncertainty,
        red_line=ruling.red_line,
        card=card,
        round_cost=round_cost,
        handoff=handoff,
        warnings=list(warnings),
        usage=usage,
        prompt=prompt,
        note=""
        if action in ("execute", "assume")
        else write_note(action, ruling.blocking, contexts, plan, handoff, objection),
    )


def overruled(action: Action, objection: Objection | None) -> Action:
    """An objection never lets the call run: with no question left to ask, a person takes over."""
    if objection is None:
        return action
    return "handoff" if objection.action == "ask" != action else objection.action


def _expect(name: str, value: object, wanted: type, advice: str) -> None:
    if not isinstance(value, wanted):
        raise InputError(f"{name} is a {type(value).__name__}. Pass {advice}.")


def _language_of(slots: Sequence[Slot], plan: str) -> str:
    said = [slot.quote for slot in slots if slot.quote and slot.source == "user"]
    text = " ".join([plan, *said, *(slot.question or slot.description for slot in slots)])
    return detect_language(text)


def _goal(plan: str) -> str:
    gist = gist_of(plan)
    return gist if " " in gist else _humanised(gist)


def _plan(action: Action, goal: str, refusal: str | None, wording: Wording) -> str:
    plans = wording.plans
    status = plans["stopped"].format(quote=wording.quote(refusal)) if refusal else plans[action]
    return plans["with_goal"].format(goal=goal, status=status) if goal else status
