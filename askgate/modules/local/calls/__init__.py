"""Proposed calls: settles what code left open, and catches what it matched wrongly."""

from askgate.modules.local.calls.annotating import annotate, select
from askgate.modules.local.calls.fitting import fit_heads

__all__ = ["annotate", "fit_heads", "select"]
