"""Settles a call's open epistemic arguments with what lookups find."""

from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from askgate.evidence.constraints import same
from askgate.evidence.fields import list_fields, with_value
from askgate.evidence.finding import Finding
from askgate.modules.case import Case
from askgate.modules.jobs import Steps
from askgate.modules.lookups.errands import Errands, Found


def look_up_arguments(case: Case, errands: Errands) -> Steps[Case]:
    while True:
        for finding in filter(_is_open, case.findings):
            if found := errands.found.get(_name(finding, errands)):
                case = _with_found(case, finding, found)
        names = [_name(finding, errands) for finding in case.findings if _is_open(finding)]
        if not (yield from errands.fetch(names, case)):
            return case


def _is_open(finding: Finding) -> bool:
    """A value that is at odds with the conversation is for the user to settle."""
    hints = finding.field.hints
    can_be_looked_up = hints.kind == "epistemic" and (hints.sources is None or "tool" in hints.sources)
    return can_be_looked_up and finding.doubt in ("missing", "unsupported", "unverified")


def _name(finding: Finding, errands: Errands) -> str:
    """One value by a bare name cannot stand for each item of a list."""
    field = finding.field
    is_in_list = any(isinstance(key, int) for key in field.keys)
    return field.path if is_in_list or field.path in errands.provided else field.name


def _with_found(case: Case, finding: Finding, found: Found) -> Case:
    assert case.tool is not None
    value: Any = to_jsonable_python(found.value, fallback=str)
    keys = finding.field.keys
    arguments = with_value(case.arguments, keys, value)
    fields = [field for field in list_fields(case.tool, arguments) if field.keys[: len(keys)] == keys]
    if any(field.problem or (field.required and not field.present) for field in fields):
        warning = f"The value looked up for {finding.field.path} does not fit the tool's schema and was ignored."
        return case if warning in case.warnings else replace(case, warnings=(*case.warnings, warning))
    if finding.field.present and not same(finding.field.value, value):
        settled, arguments = [replace(finding, doubt="conflicting", suggested=value)], case.arguments
    else:
        settled = [Finding(each, each.value, "tool", found.quote) if each.present else Finding(each) for each in fields]
    findings = [new for old in case.findings for new in (settled if old is finding else [old])]
    return replace(case, arguments=arguments, findings=findings)
