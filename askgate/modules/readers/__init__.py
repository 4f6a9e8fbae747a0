"""The language-model reader, and how a reader is chosen."""
