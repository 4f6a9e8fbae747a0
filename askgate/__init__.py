"""askgate stops AI agents from guessing."""
