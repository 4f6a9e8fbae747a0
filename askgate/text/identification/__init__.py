"""Which language a message is in."""

from askgate.text.identification.identifying import identify, is_readable

__all__ = ["identify", "is_readable"]
