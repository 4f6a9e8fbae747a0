"""Clause packs, and judging a request by them."""

from askgate.gate.verdict import Judgement, KnownFact
from askgate.policy.filtering import in_force, version_date
from askgate.policy.judging import judge_rules
from askgate.policy.pack import Clause, FactSpec, Pack
from askgate.policy.reading import load_pack

__all__ = [
    "Clause",
    "FactSpec",
    "Judgement",
    "KnownFact",
    "Pack",
    "in_force",
    "judge_rules",
    "load_pack",
    "version_date",
]
