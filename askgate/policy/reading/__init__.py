"""Reads a pack from YAML, JSON, JSON Lines or Markdown, and refuses a faulty one."""

from askgate.policy.reading.files import load_pack

__all__ = ["load_pack"]
