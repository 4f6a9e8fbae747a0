"""Improves a gate on labelled tasks."""
