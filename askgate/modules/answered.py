"""The user's answers, laid over what code found. An answer is exact, and yields only to what the user says later."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.support import examine
from askgate.gate import Slot
from askgate.gate.wording import humanise
from askgate.inputs.constraints import same
from askgate.inputs.fields import Field, Keys, value_at, with_value
from askgate.inputs.messages import Message
from askgate.inputs.tools import Tool
from askgate.modules.open_judgements import settled
from askgate.modules.reply_values import as_a_value, text_type, value_in
from askgate.modules.slots import REJECTED
from askgate.modules.state import CheckState
from askgate.modules.thread_context import Given, ThreadContext
from askgate.text.doc import Doc
from askgate.text.folding import fold

_MOST_ELSEWHERE = 3  # earlier answers that are tried for one value
_MOST_REPLIES = 5
_LONGEST_LEAD_IN = 30  # characters


def with_answers_written(
    conversation: Conversation, tool: Tool, call: dict[str, Any], recalled: ThreadContext
) -> dict[str, Any]:
    for given in _for_arguments(recalled):
        keys, value = given.answer.keys, given.answer.value
        current = value_at(call, keys)
        if same(current, value):
            continue
        if current in (None, "") or (
            recalled.overrule and not _said_since(conversation, tool, call, keys, given.after)
        ):
            call = with_value(call, keys, value)
    return call


def with_answers_weighed(state: CheckState) -> CheckState:
    """Safe to repeat after any step that examines the call anew."""
    recalled, tool = state.recalled, state.tool
    if tool is None:
        return state
    if not (recalled.answers or recalled.elsewhere or recalled.settled):
        return _without_echoes(state, tool)
    before = {slot.path: slot for slot in recalled.settled if slot.settled and slot.quote}
    findings = {each.field.keys: _as_before(state, tool, each, before) for each in state.findings}
    for given in _for_arguments(recalled):
        findings |= {each.field.keys: each for each in _weigh(state, tool, given)}
    rejected = recalled.latest("rejected")
    weighed = [_unless_rejected(state, tool, each, rejected.get(each.field.path)) for each in findings.values()]
    return _without_echoes(replace(state, findings=weighed), tool)


def taken_back(
    conversation: Conversation, tool: Tool, call: dict[str, Any], fields: Iterable[Field], since: int
) -> dict[Keys, Finding]:
    """Supposing that the user gave these values just before message `since`: the ones that they then changed."""
    if not conversation.user or conversation.user[-1].index < since:
        return {}
    fields = list(fields)
    statement, wanted = _statement(fields), {field.keys for field in fields}
    alone = examine(conversation.with_messages([statement]), tool, call)
    then = examine(conversation.with_messages([statement, *conversation.messages[since:]]), tool, call)
    return {
        later.field.keys: later
        for earlier, later in zip(alone, then, strict=True)
        if later.field.keys in wanted and later.doubt in ("superseded", "conflicting") and later.doubt != earlier.doubt
    }


def _for_arguments(recalled: ThreadContext) -> list[Given]:
    return [given for given in recalled.latest("value").values() if given.answer.keys]


def _weigh(state: CheckState, tool: Tool, given: Given) -> list[Finding]:
    answer = given.answer
    leaves = [each for each in _under(answer.keys, state.findings) if each.doubt != "invalid"]
    if not same(value_at(state.arguments, answer.keys), answer.value):
        return _said_since(state.conversation, tool, state.arguments, answer.keys, given.after) or [
            _against(each, value_at(answer.value, each.field.keys[len(answer.keys) :]), answer.quote) for each in leaves
        ]
    fields = [each.field for each in leaves if each.field.present and _takes_users_word(each.field)]
    changed = taken_back(state.conversation, tool, state.arguments, fields, given.after)
    return [changed.get(field.keys) or Finding(field, field.value, "user", answer.quote) for field in fields]


def _unless_rejected(state: CheckState, tool: Tool, finding: Finding, given: Given | None) -> Finding:
    if given is None or finding.doubt == "invalid" or not same(given.answer.value, finding.value):
        return finding
    if _said_since(state.conversation, tool, state.arguments, finding.field.keys, given.after):
        return finding
    return Finding(
        finding.field,
        finding.value,
        doubt="conflicting",
        options=tuple(each for each in finding.options if not same(each, finding.value)),
        rule=REJECTED,
        objection=given.answer.quote,
        candidates=finding.candidates,
    )


def _without_echoes(state: CheckState, tool: Tool) -> CheckState:
    """Doubts a value that is just the words of a reply, such as a directory called "talk to a human"."""
    users = state.conversation.user
    replies = users[1:][-_MOST_REPLIES:]
    if not replies:
        return state
    answered = [given.answer for given in (*state.recalled.elsewhere, *_for_arguments(state.recalled))]
    passed_on = [given.answer.value for given in state.recalled.answers if given.answer.kind == "reply"]

    def is_echo(finding: Finding, reply: Doc) -> bool:
        value, field = str(finding.value), finding.field
        spelling = fold(value).strip(" .!。")
        if field.options or spelling not in reply.folded or spelling not in as_a_value(reply):
            return False
        if any(
            each.kind == "value" and value in (each.value, value_at(each.value, field.keys[len(each.keys) :]))
            for each in answered
        ):
            return False
        wanted = text_type(field, tool)
        # A name may be any words, so it is doubted only where the gate itself declined to take them.
        if wanted != "identifier" and reply.text not in passed_on:
            return False
        return value_in(reply.with_text(value), wanted, lambda: state.conversation.messages) != value

    echoes = {
        place: Finding(each.field, each.value, doubt="unsupported", rule="reply", failed_proof=True)
        for place, each in enumerate(state.findings)
        if isinstance(each.value, str) and each.source == "user" and each.doubt is None
        for reply in replies
        if len(reply.text) <= len(each.value) + _LONGEST_LEAD_IN
        and len(each.value) <= len(reply.text)
        and is_echo(each, reply)
    }
    return replace(state, findings=[echoes.get(place, each) for place, each in enumerate(state.findings)])


def _against(finding: Finding, answered: Any, quote: str) -> Finding:
    if same(finding.value, answered):
        return finding
    return Finding(finding.field, finding.value, doubt="superseded", suggested=answered, objection=quote)


def _said_since(conversation: Conversation, tool: Tool, call: dict[str, Any], keys: Keys, since: int) -> list[Finding]:
    """The findings for an answered value, if the user has since given the call's own instead."""
    later = conversation.with_messages(conversation.messages[since:])
    found = _under(keys, examine(later, tool, call)) if later.user else []
    is_users = any(each.source == "user" for each in found) and not any(each.doubt for each in found)
    return found if is_users else []


def _as_before(state: CheckState, tool: Tool, finding: Finding, before: Mapping[str, Slot]) -> Finding:
    """Settles what a reader settled a moment ago, or what the user answered for an earlier call."""
    field = finding.field
    if finding.doubt != "unsupported" or finding.suggested is not None:
        return finding
    if (slot := before.get(field.path)) and same(slot.value, finding.value):
        return settled(finding, slot.source, slot.quote, slot.rule)
    alike = [
        given
        for given in state.recalled.elsewhere
        if given.answer.keys[-1:] == field.keys[-1:] and same(given.answer.value, field.value)
    ]
    for given in alike[-_MOST_ELSEWHERE:] if _takes_users_word(field) else ():
        if not taken_back(state.conversation, tool, state.arguments, [field], given.after):
            return settled(finding, "user", given.answer.quote, rule=None)
    return finding


def _under(keys: Keys, findings: Iterable[Finding]) -> list[Finding]:
    return [each for each in findings if each.field.keys[: len(keys)] == keys]


def _takes_users_word(field: Field) -> bool:
    return field.hints.sources is None or "user" in field.hints.sources


def _statement(fields: Iterable[Field]) -> Message:
    return Message("user", "\n".join(f"{humanise(field.name)}: {field.value}" for field in fields))
