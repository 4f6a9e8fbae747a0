"""Messages and tool schemas in; which words or data support a value."""
