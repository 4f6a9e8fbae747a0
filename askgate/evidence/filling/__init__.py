"""The arguments that code can read from a conversation, when the agent has proposed none."""

from askgate.evidence.filling.rounds import fill

__all__ = ["fill"]
