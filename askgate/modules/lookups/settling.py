"""Settles a call's open epistemic arguments with what lookups find."""

from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from askgate.evidence.finding import Finding
from askgate.inputs.constraints import same
from askgate.inputs.fields import list_fields, with_value
from askgate.modules.jobs import Steps
from askgate.modules.lookups.runner import Found, LookupRunner
from askgate.modules.state import CheckState


def look_up_arguments(state: CheckState, runner: LookupRunner) -> Steps[CheckState]:
    while True:
        for finding in filter(_is_open, state.findings):
            if found := runner.found.get(_name(finding, runner)):
                state = _with_found(state, finding, found)
        names = [_name(finding, runner) for finding in state.findings if _is_open(finding)]
        if not (yield from runner.fetch(names, state)):
            return state


def _is_open(finding: Finding) -> bool:
    """A value that is at odds with the conversation is for the user to settle."""
    hints = finding.field.hints
    can_be_looked_up = hints.kind == "epistemic" and (hints.sources is None or "tool" in hints.sources)
    return can_be_looked_up and finding.doubt in ("missing", "unsupported", "unverified")


def _name(finding: Finding, runner: LookupRunner) -> str:
    """One value by a bare name cannot stand for each item of a list."""
    field = finding.field
    is_in_list = any(isinstance(key, int) for key in field.keys)
    return field.path if is_in_list or field.path in runner.provided else field.name


def _with_found(state: CheckState, finding: Finding, found: Found) -> CheckState:
    assert state.tool is not None
    value: Any = to_jsonable_python(found.value, fallback=str)
    keys = finding.field.keys
    arguments = with_value(state.arguments, keys, value)
    fields = [field for field in list_fields(state.tool, arguments) if field.keys[: len(keys)] == keys]
    if any(field.problem or (field.required and not field.present) for field in fields):
        warning = f"The value looked up for {finding.field.path} does not fit the tool's schema and was ignored."
        return state if warning in state.warnings else state.warned([warning])
    if finding.field.present and not same(finding.field.value, value):
        # The host's own lookup gave another value, which no reader may argue with.
        contradicted = replace(finding, doubt="conflicting", suggested=value, failed_proof=True, rule="lookup")
        settled, arguments = [contradicted], state.arguments
    else:
        settled = [Finding(each, each.value, "tool", found.quote) if each.present else Finding(each) for each in fields]
    findings = [new for old in state.findings for new in (settled if old is finding else [old])]
    return replace(state, arguments=arguments, findings=findings)
