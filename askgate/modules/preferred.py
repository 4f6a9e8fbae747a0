"""A user's preferences, as trusted defaults for what nobody said this time."""

from dataclasses import replace
from typing import Any

from askgate.evidence.constraints import find_problem, same
from askgate.evidence.fields import Field, value_at, with_value
from askgate.evidence.finding import Finding
from askgate.evidence.support import examine
from askgate.modules.case import Case


def preference_name(field: Field) -> str:
    """The path without its list positions, so that one preference serves every item."""
    return ".".join(key for key in field.keys if isinstance(key, str))


def with_preferences(case: Case) -> Case:
    if case.tool is None or not case.recalled.preferences:
        return case
    arguments = case.arguments
    for finding in case.findings:
        is_unsaid = not finding.field.present and finding.doubt in (None, "missing") and finding.suggested is None
        if is_unsaid and (value := _preferred(case, finding.field)) is not None:
            arguments = with_value(arguments, finding.field.keys, value)
    findings = case.findings
    if arguments is not case.arguments:
        # Examined like the agent's own, since the user may have ruled the value out this time.
        known = {
            each.field.keys: each for each in findings if same(each.field.value, value_at(arguments, each.field.keys))
        }
        findings = [known.get(each.field.keys, each) for each in examine(case.conversation, case.tool, arguments)]
    case = replace(case, arguments=arguments)
    return replace(case, findings=[_weigh(case, finding) for finding in findings])


def _weigh(case: Case, finding: Finding) -> Finding:
    field = finding.field
    is_guess = finding.source == "default" or (finding.doubt == "unsupported" and finding.suggested is None)
    value = _preferred(case, field) if field.present and (is_guess or not (finding.doubt or finding.source)) else None
    if value is None:
        return finding
    is_item = isinstance(field.keys[-1], int) and isinstance(value, list)
    if same(value, field.value) or (is_item and field.value in value):
        return Finding(replace(field, default=field.value), field.value, "preference")
    return Finding(field, field.value, doubt="unsupported", suggested=value) if is_guess and not is_item else finding


def _preferred(case: Case, field: Field) -> Any:
    assert case.tool is not None
    if field.hints.remember is False or "preference" not in (field.hints.sources or ["preference"]):
        return None
    preferences, name = case.recalled.preferences, preference_name(field)
    value = preferences.get(f"{case.tool.name}.{name}", preferences.get(name))
    is_whole_list = isinstance(field.keys[-1], int) and isinstance(value, list)
    return value if value is None or is_whole_list or not find_problem(value, field.schema) else None
