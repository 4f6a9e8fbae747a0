"""Requests without a tool: whether one is vague, what it leaves unsaid, and what nobody can know."""

from askgate.modules.local.open_requests.annotating import annotate
from askgate.modules.local.open_requests.fitting import fit_heads

__all__ = ["annotate", "fit_heads"]
