"""Whether a call repeats one that has run, and whether the user wants it all the same."""

import re
from dataclasses import replace
from typing import Any

from askgate.evidence.consent import agreed_again, asks_again
from askgate.inputs.constraints import same
from askgate.inputs.fields import Keys
from askgate.inputs.messages import Message
from askgate.modules.state import CheckState
from askgate.text.folding import fold


def essence(state: CheckState) -> list[tuple[str, Any]]:
    """What the call does. A retry that spells out a default, reorders a list or rewords a note does the same."""
    leaves: list[tuple[Keys, Any]] = []
    for finding in state.findings:
        field = finding.field
        is_implied = finding.source != "preference" and same(field.value, field.default)
        if field.present and not is_implied and (field.required or not finding.composed):
            value = plain_value(field.value)
            is_decimal = isinstance(value, str) and re.fullmatch(r"\d+\.\d+", value)
            leaves.append((field.keys, value.rstrip("0").rstrip(".") if is_decimal else value))
    return _in_any_order(leaves)


def after_run(state: CheckState, since: list[Message]) -> CheckState:
    """The case of a call that has run before. Only what was said `since` can be consent."""
    if state.tool is None or not state.tool.irreversible:
        return state
    later = state.conversation.with_messages(since)
    consent = agreed_again(later, state.tool, state.findings)
    if consent is None and not state.tool.confirm:
        consent = asks_again(later, state.tool, state.findings)
    return replace(state, is_repeat=True, consent=consent)


def plain_value(value: Any) -> Any:
    if isinstance(value, str):
        return fold(value).strip()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _in_any_order(leaves: list[tuple[Keys, Any]]) -> list[tuple[str, Any]]:
    """Each value under its name. A list's items lose their positions, but each keeps its own values together."""
    named: list[tuple[str, Any]] = []
    items: dict[Keys, list[tuple[Keys, Any]]] = {}
    for keys, value in leaves:
        at = next((depth for depth, key in enumerate(keys) if isinstance(key, int)), None)
        if at is None:
            named.append((".".join(map(str, keys)), value))
        else:
            items.setdefault(keys[: at + 1], []).append((keys[at + 1 :], value))
    named += [(".".join(map(str, keys[:-1])), _in_any_order(item)) for keys, item in items.items()]
    return sorted(named, key=lambda each: (each[0], repr(each[1])))
