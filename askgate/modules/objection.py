"""What a judgement means for a call, and for the person who takes over."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from askgate.gate import Handoff, Objection, Slot
from askgate.gate.card import write_handoff
from askgate.gate.labels import label_slots
from askgate.gate.questions import ask_for_fact
from askgate.gate.slots import RECORDS_PATH
from askgate.gate.verdict import Judgement, KnownFact
from askgate.gate.wording import wording_for
from askgate.languages import DEFAULT_LANGUAGE, detect_language, load
from askgate.modules.state import CheckState

if TYPE_CHECKING:  # a gate without a policy does not load the package
    from askgate.policy import FactSpec, Pack

_RANK_STEP = 0.001


def object_to(judgement: Judgement, pack: "Pack", language: str) -> Objection | None:
    if judgement.decision == "eligible":
        return None
    if judgement.decision == "ineligible":
        return Objection("refuse", judgement.reason, **_two_voices(judgement, language))
    known = [_known_slot(fact, pack, language) for fact in judgement.facts]
    cited = [id for id in judgement.evidence if id not in pack.secret_clauses]
    if judgement.to_fetch or (judgement.missing_fields and not judgement.needs_person):
        return Objection("ask", judgement.reason, known, cited, to_fetch=judgement.to_fetch)
    voices = _two_voices(judgement, language) if judgement.clause_texts or judgement.customer_text else {}
    return Objection("handoff", judgement.reason, known, cited, **voices)


def _two_voices(judgement: Judgement, language: str) -> dict[str, Any]:
    """The agent gets the reason and the clauses' words. So does the user, unless a clause has other words for them."""
    quoted = [f"“{text}”" for text in judgement.clause_texts]
    why = [judgement.customer_text] if judgement.customer_text else [judgement.reason, *quoted]
    space = phrases_for(language)["words"]["space"]
    to_agent = {
        "reason": judgement.reason,
        "clauses": judgement.clause_texts,
        "next_step": judgement.next_step,
        "tell_user": judgement.customer_text,
    }
    return {"to_user": space.join([*why, judgement.next_step]), "to_agent": {k: v for k, v in to_agent.items() if v}}


def with_open_facts(slots: Sequence[Slot], judgement: Judgement, pack: "Pack", language: str) -> list[Slot]:
    """The call's slots, and a blocking one for each missing fact. One that is an argument already is made to block."""
    by_path = {slot.path: slot for slot in slots}
    if judgement.to_fetch:
        by_path[RECORDS_PATH] = _records_slot(language)
    for rank, name in enumerate(judgement.missing_fields):
        spec = pack.facts.get(name)
        if spec and spec.verified and not judgement.needs_person:
            continue  # the user is asked first, since their answers may make the check needless
        wanted = _open_slot(name, judgement, pack, language)
        if (own := by_path.get(name)) and own.value is not None:
            doubt = own.doubt or ("unverified" if wanted.kind == "epistemic" else "conflicting")
            wanted = own.model_copy(
                update={"doubt": doubt, "kind": wanted.kind, "severity": 1.0, "clarity": 0.0, "trust": 0.0}
            )
        # The gate asks by gain, so a sliver less of it keeps the judgement's order: what chooses the rule first.
        by_path[name] = wanted.model_copy(update={"predictability": min(rank * _RANK_STEP, 0.5)})
    return list(by_path.values())


def handoff_for(judgement: Judgement, pack: "Pack", state: CheckState) -> Handoff | None:
    """The record for a question that was judged by itself."""
    conversation = state.conversation
    objection = object_to(judgement, pack, conversation.language)
    if objection is None or objection.action != "handoff":
        return None
    wording = wording_for(conversation.language)
    blocking = with_open_facts([], judgement, pack, conversation.language)
    goal = wording.quote(conversation.user[0].text) if conversation.user else pack.name
    return write_handoff(blocking, blocking, label_slots(blocking, wording), goal, wording, objection)


def phrases_for(language: str) -> Any:
    return load("policy").get(language) or load("policy")[DEFAULT_LANGUAGE]


def _records_slot(language: str) -> Slot:
    description = phrases_for(language)["words"]["records"]
    return Slot(
        path=RECORDS_PATH,
        description=description,
        kind="epistemic",
        required=True,
        question=phrases_for(language)["next"]["fetch"],
    )


def _open_slot(name: str, judgement: Judgement, pack: "Pack", language: str) -> Slot:
    wording, spec = wording_for(language), pack.facts.get(name)
    if spec is None:  # a prose clause's condition, as the clause words it
        question = wording.questions["condition"].format(condition=wording.show_whole(name))
        return Slot(path=name, description=name, required=True, question=question)
    values = {repr(fact.value) for fact in judgement.facts if fact.name == name}
    description = spec.describe(language)
    choices = [_option_name(spec, value, language) for value in spec.options]
    return Slot(
        path=name,
        description=description,
        options=[True, False] if spec.type == "boolean" else to_jsonable_python(list(spec.options)),
        doubt="conflicting" if len(values) > 1 else "unverified" if values and spec.verified else "missing",
        kind="epistemic" if spec.verified else "intent",
        required=True,
        question=ask_for_fact(description, None if spec.type == "boolean" else choices, wording),
    )


def _option_name(spec: "FactSpec", value: object, language: str) -> str:
    """The pack's first phrase for it in the user's language, which is also one that an answer is read by."""
    return next((phrase for phrase in spec.options[value] if detect_language(phrase) == language), str(value))


def _known_slot(fact: KnownFact, pack: "Pack", language: str) -> Slot:
    source = ("user" if fact.claim else "fact") if fact.source == "argument" else fact.source
    description = pack.facts[fact.name].describe(language)
    value = to_jsonable_python(fact.value)
    return Slot(path=fact.name, description=description, value=value, source=source, quote=fact.quote)
