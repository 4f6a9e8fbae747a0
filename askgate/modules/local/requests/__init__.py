"""No call yet: values for the fields that code left open. Code finds the candidates, and the models rank them."""

from askgate.modules.local.requests.choosing import extract
from askgate.modules.local.requests.fitting import fit_heads

__all__ = ["extract", "fit_heads"]
