"""The gate inside an agent's loop. `Guard` knows no framework; each adapter is a module here, with its own extra."""

from askgate.integrations.guard import Guard
from askgate.integrations.pause import CallQuestion, Pause
from askgate.integrations.turn import Call, Decision, Outcome, Review

__all__ = ["Call", "CallQuestion", "Decision", "Guard", "Outcome", "Pause", "Review"]
