"""Code's check of the facts that a reader extracted. Only a fact that passes becomes an argument."""

from dataclasses import dataclass, replace
from typing import Any

from askgate.evidence.finding import Finding
from askgate.evidence.quotes import is_said, verify
from askgate.evidence.support import examine
from askgate.inputs.fields import Field, Keys, with_value
from askgate.modules.open_judgements import settled
from askgate.modules.reader import Reader
from askgate.modules.rechecks import with_hunches
from askgate.modules.state import CheckState
from askgate.modules.values import coerce
from askgate.signatures import Fact


class Hunch(Fact):
    """No claim: a filled value that may be wrong, or an unset one that the user may have given. Likeliest first."""


@dataclass(slots=True)
class _Claim:
    field: Field
    value: Any
    quote: str


def accept_facts(state: CheckState, reader: Reader, asked: list[Finding], facts: list[Fact]) -> CheckState:
    fields = {finding.field.path: finding.field for finding in asked}
    hunches = [fact for fact in facts if isinstance(fact, Hunch)]
    # Models say "not found" with an empty fact, although they are asked to leave it out.
    facts = [fact for fact in facts if fact.value.strip() and not isinstance(fact, Hunch)]
    claims = {
        field.keys: _Claim(field, value, fact.quote)
        for fact in facts
        if (field := fields.get(fact.path)) and (value := coerce(fact.value, field)) is not None
        if is_said(state.conversation, fact.quote)
    }
    filled = state
    # Values are judged together, as a call is. Dropping one can change what code makes of the others.
    while claims:
        trial, failed = _try(state, reader, claims)
        if not failed:
            filled = trial
            break
        claims = {keys: claim for keys, claim in claims.items() if keys not in failed}
    ignored = {fact.path for fact in facts} - {claim.field.path for claim in claims.values()}
    return replace(with_hunches(filled, hunches), warnings=state.warnings + ignored_claims(ignored, set(fields)))


def ignored_claims(paths: set[str], asked: set[str]) -> tuple[str, ...]:
    """The warnings for claims that failed. A path that the reader made up is its own text, so it is not repeated."""
    warnings = [
        f"The reader's claim about {path} does not follow from the evidence and was ignored."
        for path in sorted(paths & asked)
    ]
    if paths - asked:
        warnings.append("The reader answered about slots that it was not asked about, which was ignored.")
    return tuple(warnings)


def _try(state: CheckState, reader: Reader, claims: dict[Keys, _Claim]) -> tuple[CheckState, set[Keys]]:
    """The state with every claim written into its arguments, and the claims that do not hold up there."""
    assert state.tool is not None
    arguments = state.arguments
    for keys, claimed in claims.items():
        arguments = with_value(arguments, keys, claimed.value)
    findings, failed = [], set()
    for finding in examine(state.conversation, state.tool, arguments):
        path = finding.field.keys
        # A list or an object has become several leaves, and each must hold.
        claim = next((claims[path[:n]] for n in range(1, len(path) + 1) if path[:n] in claims), None)
        if claim and finding.field.present and (finding.doubt or finding.source in (None, "default")):
            may_settle = reader.may_settle(finding) or finding.doubt is None
            if may_settle and (source := verify(state.conversation, finding, finding.field.value, claim.quote)):
                finding = settled(finding, source, claim.quote)
            else:
                failed.add(claim.field.keys)
        findings.append(finding)
    return replace(state, arguments=arguments, findings=findings), failed
