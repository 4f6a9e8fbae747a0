"""What a reader is asked, and the shape of its answer: DSPy signatures, nothing else."""

from askgate.signatures.annotate_slots import AnnotateSlots, Annotation
from askgate.signatures.extract_facts import ExtractFacts, Fact
from askgate.signatures.inputs import SlotBrief, Turn
from askgate.signatures.judge_rule import Citation, ClauseBrief, JudgeRule

__all__ = [
    "AnnotateSlots",
    "Annotation",
    "Citation",
    "ClauseBrief",
    "ExtractFacts",
    "Fact",
    "JudgeRule",
    "SlotBrief",
    "Turn",
]
