"""What a stretch of text says, whatever the tool: its terms, cues, clauses and tone."""
