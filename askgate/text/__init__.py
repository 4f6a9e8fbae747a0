"""What a message says, whatever the tool: its terms, clauses, cue scopes, dialogue act and quantities."""
