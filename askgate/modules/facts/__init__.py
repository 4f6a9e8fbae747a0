"""Where a pack's facts come from: the host's records, the user's words, and the call."""
