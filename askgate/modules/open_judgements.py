"""Which doubts are judgements, which a reader may settle, and which are proofs, which it may not."""

from dataclasses import replace

from askgate.evidence.finding import Finding
from askgate.inputs.hints import Source

READER_RULE = "reader"
_OBJECTIONS = frozenset({"only_asked", "declined", "other_slot"})  # the features that leave a value unsupported


def is_open(finding: Finding) -> bool:
    """In doubt, with no proof against it."""
    return finding.doubt not in (None, "invalid", "unverified") and not finding.failed_proof


def lacks_only_support(finding: Finding) -> bool:
    """Open, and code found nothing against the value.

    A rival option or exact value is evidence for something else; rival free text may be the same thing in other words.
    """
    if finding.doubt != "unsupported":
        return finding.doubt == "missing" and is_open(finding)
    has_rival = finding.suggested is not None or len(finding.candidates) > 1
    is_opposed = finding.rule in _OBJECTIONS or (has_rival and (finding.exact or bool(finding.field.options)))
    return is_open(finding) and not finding.composed and not is_opposed


def settled(finding: Finding, source: Source | None, quote: str | None, rule: str | None = READER_RULE) -> Finding:
    """The finding with its doubt lifted, and nothing left of what spoke against it."""
    lifted = replace(finding, doubt=None, failed_proof=False, suggested=None, options=(), objection=None)
    return replace(lifted, source=source, quote=quote, confidence=None, rule=rule)
