"""From what the evidence shows about a field to the slot that the gate weighs."""

from typing import Any

from askgate.evidence.consent import agreed_to
from askgate.evidence.finding import ActionFinding, Finding
from askgate.gate import ACTION_PATH, Slot
from askgate.gate.slots import SlotContext
from askgate.gate.spoken import spoken
from askgate.inputs.constraints import same
from askgate.inputs.fields import Field
from askgate.inputs.tools import Tool
from askgate.languages import DEFAULT_LANGUAGE, load
from askgate.modules.state import CheckState

REQUEST_PATH = "$request"
DEFAULT_TRUST = 0.9
REJECTED = "rejected"  # the rule of a value to which the user said no
_CLEAREST_IN_DOUBT = 0.999999


def severity_of(field: Field, tool: Tool) -> float:
    if field.hints.severity is not None:
        return float(field.hints.severity)
    if field.required:
        return 1.0
    is_set = field.present and field.value not in ("", [], {}) and field.value != field.default
    return 0.7 if tool.irreversible and is_set else 0.3


def fails_proof(finding: Finding) -> bool:
    return finding.failed_proof and finding.doubt is not None


def argument_slot(finding: Finding, tool: Tool, language: str = DEFAULT_LANGUAGE) -> Slot:
    field, doubt = finding.field, finding.doubt
    if doubt is None and finding.source in ("default", "preference") and (field.present or field.required):
        # Nobody said it, so it is a guess that trust makes up for. An optional argument left out is merely unset.
        doubt = "unsupported" if field.present else "missing"
    kind = field.hints.kind or ("epistemic" if finding.findable and finding.doubt else "intent")
    severity, clarity, trust = severity_of(field, tool), 1.0, 0.0 if field.default is None else DEFAULT_TRUST
    if fails_proof(finding):
        # Neither the host's hints nor a default may excuse it.
        kind, severity, clarity, trust = "intent" if kind == "aleatoric" else kind, 1.0, 0.0, 0.0
    elif doubt:
        clarity = _clarity(finding)
    value = field.default if finding.value is None and finding.source == "default" else finding.value
    return Slot(
        path=field.path,
        description=field.description,
        value=finding.value,
        options=list(finding.options or field.options),
        source=finding.source,
        quote=finding.quote,
        doubt=doubt,
        suggested=finding.suggested,
        kind=kind,
        required=field.required,
        severity=severity,
        clarity=clarity,
        default=field.default,
        trust=trust,
        question=field.hints.question,
        confidence=finding.confidence,
        rule=finding.rule,
        label=None if value is None else _label(finding, value, language),
        secret=field.is_secret,
    )


def slot_context(finding: Finding, reply: str | None) -> SlotContext:
    """What the questions and the note about a doubted finding need, besides its slot."""
    sources = finding.field.hints.sources
    is_ruled_out = finding.rule == REJECTED or (sources is not None and "user" not in sources)
    return SlotContext(_labels(finding), reply or finding.objection, is_ruled_out, finding.field.is_forbidden)


def _clarity(doubted: Finding) -> float:
    if doubted.doubt == "ambiguous":
        most = 1 / max(len(doubted.options), 2)
        return most if doubted.confidence is None else min(doubted.confidence, most)
    return min(doubted.confidence or 0.0, _CLEAREST_IN_DOUBT) if doubted.doubt else 0.0


def _label(finding: Finding, value: Any, language: str) -> str | None:
    if finding.candidates or finding.field.labels:
        for each, label in _labels(finding):
            if same(each, value):
                return label
    return spoken(value, language)


def _labels(finding: Finding) -> list[tuple[Any, str]]:
    field = finding.field
    named = [(each.value, each.label) for each in finding.candidates if each.label]
    return [*named, *zip(field.options, field.labels, strict=False)]


def action_slot(state: CheckState, tool: Tool) -> Slot:
    """In doubt it is required and has no value, so it is asked for even where the tool is read-only."""
    description = tool.description or tool.name
    # A refused call leaves nothing to ask about.
    consent, action = state.consent, state.action if state.refusal is None else ActionFinding(rule=state.action.rule)
    if tool.confirm and consent is None and not (state.is_repeat or action.doubt):
        consent = agreed_to(state.conversation, tool, state.findings)
    if consent:
        return Slot(
            path=ACTION_PATH, description=description, required=True, value=tool.name, source="user", quote=consent
        )
    if state.is_repeat:
        question = _words("replies", state.conversation.language)["questions"]["repeat"]
        return Slot(path=ACTION_PATH, description=description, required=True, question=question)
    if tool.confirm and not action.doubt:
        return Slot(path=ACTION_PATH, description=description, required=True, rule="confirm")
    return Slot(
        path=ACTION_PATH,
        description=description,
        required=True,
        value=None if action.doubt else tool.name,
        doubt=action.doubt,
        quote=action.quote,
        confidence=action.confidence,
        rule=action.rule,
    )


def unread_request(language: str) -> Slot:
    """Code cannot tell that an open request is complete, so without a reader's word it is held back."""
    words = _words("reading", language)
    return Slot(
        path=REQUEST_PATH, description=words["request"], question=words["question"], required=True, open_ended=True
    )


def with_replies(slots: list[Slot], state: CheckState) -> list[Slot]:
    """Settles an open request's answered details, and stops asking about what the user left to the agent."""
    if not state.recalled.answers:
        return slots
    answered, delegated = state.recalled.latest("value"), state.recalled.latest("delegated")
    replied = []
    for slot in slots:
        if state.tool is None and slot.path in answered and slot.path != REQUEST_PATH:
            answer = answered[slot.path].answer
            slot = Slot(
                path=slot.path, description=slot.description, value=answer.value, source="user", quote=answer.quote
            )
        elif slot.path in delegated:
            # Its answer can be foreseen, so the question gains nothing. What must be asked is asked regardless.
            slot = slot.model_copy(update={"predictability": 1.0})
        replied.append(slot)
    return replied


def _words(part: str, language: str) -> dict[str, Any]:
    return load(part).get(language) or load(part)[DEFAULT_LANGUAGE]
