"""Whether the evidence supports one value for one field."""
