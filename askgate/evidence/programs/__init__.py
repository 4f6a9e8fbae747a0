"""SQL, shell commands and search queries, parsed into what they would change. Nothing here runs one."""
