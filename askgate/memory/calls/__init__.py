"""A call's way from its first check, through the user's answers, to one run."""
