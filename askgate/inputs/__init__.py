"""Vendors' messages, tools, schemas and hints, read into one shape. Nothing here knows a language."""
