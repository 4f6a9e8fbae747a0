"""Whether a call repeats one that has run, and whether the user wants it all the same."""

from dataclasses import replace
from typing import Any

from askgate.evidence.consent import agreed_again, asks_again
from askgate.evidence.constraints import same
from askgate.evidence.folding import fold
from askgate.evidence.messages import Message
from askgate.modules.case import Case


def essence(case: Case) -> list[tuple[str, Any]]:
    """What the call does. A retry that spells out a default, or rewords an optional note, does the same."""
    leaves = []
    for finding in case.findings:
        field = finding.field
        is_implied = finding.source != "preference" and same(field.value, field.default)
        if field.present and not is_implied and (field.required or not finding.composed):
            leaves.append((field.path, plain_value(field.value)))
    return sorted(leaves, key=lambda leaf: leaf[0])


def after_run(case: Case, since: list[Message]) -> Case:
    """The case of a call that has run before. Only what was said `since` can be consent."""
    if case.tool is None or not case.tool.irreversible:
        return case
    later = case.conversation.with_messages(since)
    consent = agreed_again(later, case.tool, case.findings)
    if consent is None and not case.tool.confirm:
        consent = asks_again(later, case.tool, case.findings)
    return replace(case, is_repeat=True, consent=consent)


def plain_value(value: Any) -> Any:
    if isinstance(value, str):
        return fold(value).strip()
    return int(value) if isinstance(value, float) and value.is_integer() else value
