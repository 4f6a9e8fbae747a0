"""A user's preferences, as trusted defaults for what nobody said this time."""

from dataclasses import replace
from typing import Any

from askgate.evidence.finding import Finding
from askgate.evidence.support import examine
from askgate.inputs.constraints import find_problem, same
from askgate.inputs.fields import Field, value_at, with_value
from askgate.modules.state import CheckState


def with_preferences(state: CheckState) -> CheckState:
    if state.tool is None or not state.recalled.preferences:
        return state
    arguments = state.arguments
    for finding in state.findings:
        is_unsaid = not finding.field.present and finding.doubt in (None, "missing") and finding.suggested is None
        if is_unsaid and (value := _preferred(state, finding.field)) is not None:
            arguments = with_value(arguments, finding.field.keys, value)
    findings = state.findings
    if arguments is not state.arguments:
        # Examined like the agent's own, since the user may have ruled the value out this time.
        known = {
            each.field.keys: each for each in findings if same(each.field.value, value_at(arguments, each.field.keys))
        }
        findings = [known.get(each.field.keys, each) for each in examine(state.conversation, state.tool, arguments)]
    state = replace(state, arguments=arguments)
    return replace(state, findings=[_weigh(state, finding) for finding in findings])


def _weigh(state: CheckState, finding: Finding) -> Finding:
    field = finding.field
    is_guess = finding.source == "default" or (finding.doubt == "unsupported" and finding.suggested is None)
    value = _preferred(state, field) if field.present and (is_guess or not (finding.doubt or finding.source)) else None
    if value is None:
        return finding
    is_item = isinstance(field.keys[-1], int) and isinstance(value, list)
    if same(value, field.value) or (is_item and field.value in value):
        return Finding(replace(field, default=field.value), field.value, "preference")
    return Finding(field, field.value, doubt="unsupported", suggested=value) if is_guess and not is_item else finding


def _preferred(state: CheckState, field: Field) -> Any:
    assert state.tool is not None
    if field.hints.remember is False or "preference" not in (field.hints.sources or ["preference"]):
        return None
    preferences, name = state.recalled.preferences, field.column_name
    value = preferences.get(f"{state.tool.name}.{name}", preferences.get(name))
    is_whole_list = isinstance(field.keys[-1], int) and isinstance(value, list)
    return value if value is None or is_whole_list or not find_problem(value, field.schema) else None
