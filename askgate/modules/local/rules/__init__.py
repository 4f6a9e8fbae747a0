"""JudgeRule with the local models."""

from askgate.modules.local.rules.fitting import fit_heads
from askgate.modules.local.rules.judging import judge

__all__ = ["fit_heads", "judge"]
