"""Threads, preferences and the execution journal, in one store."""
