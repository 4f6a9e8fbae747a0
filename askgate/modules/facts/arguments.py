"""A call's arguments as facts. One that the agent merely guessed can count against the call, and never for it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from askgate.errors import InputError
from askgate.evidence.finding import Finding
from askgate.gate.slots import WRONG_VALUE
from askgate.modules.facts.claims import read_claims
from askgate.modules.facts.lexicon import Lexicon
from askgate.modules.open_judgements import lacks_only_support, settled
from askgate.modules.state import CheckState
from askgate.policy import FactSpec, KnownFact, Pack

_PHRASE_RULE = "pack_phrase"


def argument_facts(pack: Pack, state: CheckState) -> tuple[list[KnownFact], list[KnownFact]]:
    """The arguments that the evidence supports, and those that it does not."""
    supported: list[KnownFact] = []
    guessed: list[KnownFact] = []
    for finding in state.findings:
        if (spec := spec_for(pack, finding)) and (value := _read(pack, finding)) is not None:
            is_claim = finding.source not in ("fact", "tool", "system")
            fact = KnownFact(name=spec.name, value=value, source="argument", quote=finding.quote, claim=is_claim)
            (supported if _is_settled(finding) else guessed).append(fact)
    return supported, guessed


def with_pack_phrases(pack: Pack, lexicon: Lexicon, state: CheckState) -> CheckState:
    """Settles each argument that lacks only support, where the user gave its value by one of the pack's phrases."""
    waiting = [
        (at, spec)
        for at, finding in enumerate(state.findings)
        if _lacks_support(finding) and (spec := spec_for(pack, finding)) and spec.options
    ]
    claims = read_claims(lexicon, state.conversation) if waiting else []
    findings = list(state.findings)
    for at, spec in waiting:
        said = [claim for claim in claims if claim.name == spec.name]
        if {claim.value for claim in said} == {_read(pack, findings[at])}:
            findings[at] = settled(findings[at], "user", said[-1].quote, _PHRASE_RULE)
    return replace(state, findings=findings)


def against_facts(pack: Pack, state: CheckState, known: Sequence[KnownFact]) -> CheckState:
    """Marks each guess that differs from the fact that was judged, since the call would do something else."""
    return replace(state, findings=[_against(pack, finding, known) for finding in state.findings])


def _against(pack: Pack, finding: Finding, known: Sequence[KnownFact]) -> Finding:
    spec = spec_for(pack, finding)
    judged = [fact.value for fact in known if spec and fact.name == spec.name]
    if not judged or not finding.field.present or finding.doubt in WRONG_VALUE:
        return finding
    value = _read(pack, finding)
    if value is None:
        return replace(finding, doubt="invalid")
    others = [each for each in judged if each != value]
    if _is_settled(finding) or not others:
        return finding
    return replace(finding, doubt="conflicting", source=None, suggested=to_jsonable_python(others[0]))


def spec_for(pack: Pack, finding: Finding) -> FactSpec | None:
    return pack.facts.get(finding.field.path) or pack.facts.get(finding.field.name)


def _lacks_support(finding: Finding) -> bool:
    """Or passes as the agent's own work, as a reason may."""
    return finding.field.present and (lacks_only_support(finding) or not (finding.doubt or finding.source))


def _is_settled(finding: Finding) -> bool:
    return finding.doubt is None and finding.source not in (None, "default")


def _read(pack: Pack, finding: Finding) -> Any:
    """The value that the call would run with, or None if it is no fact or cannot be one."""
    field, spec = finding.field, spec_for(pack, finding)
    value = field.value if field.present else field.default
    try:
        return spec.read(value) if spec and value is not None else None
    except InputError:
        return None
