"""Finds claims that an action has happened, which no successful call bears out. It compares words and uses no model."""

from askgate.evidence.completion.backing import unbacked_claims

__all__ = ["unbacked_claims"]
