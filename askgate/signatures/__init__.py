"""What a reader is asked, and the shape of its answer: DSPy signatures, nothing else."""

from askgate.signatures.annotate_slots import AnnotateSlots, Annotation, Operand, Working
from askgate.signatures.extract_facts import ExtractFacts, Fact
from askgate.signatures.inputs import CandidateBrief, SlotBrief, Turn
from askgate.signatures.judge_rule import Citation, ClauseBrief, JudgeRule

__all__ = [
    "AnnotateSlots",
    "Annotation",
    "CandidateBrief",
    "Citation",
    "ClauseBrief",
    "ExtractFacts",
    "Fact",
    "JudgeRule",
    "Operand",
    "SlotBrief",
    "Turn",
    "Working",
]
