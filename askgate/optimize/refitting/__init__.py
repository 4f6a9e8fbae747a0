"""Refits the scorer's weights on labelled tasks and runs."""

from askgate.optimize.refitting.refit import FileScores, Refit, refit

__all__ = ["FileScores", "Refit", "refit"]
