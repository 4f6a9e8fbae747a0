"""The tuned settings as one vector: the three weights, `low`, `high` and the reader's threshold."""

from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from askgate.gate import Settings
from askgate.inputs.hints import Kind

Floats = NDArray[np.float64]

KINDS: tuple[Kind, ...] = get_args(Kind)
WEIGHTS = slice(len(KINDS))
LOW, HIGH, READER = range(len(KINDS), len(KINDS) + 3)
THRESHOLDS = {LOW: "low", HIGH: "high", READER: "reader_threshold"}
NAMES = (*(f"weights.{kind}" for kind in KINDS), *THRESHOLDS.values())
LEAST_WEIGHT = 0.001


def to_vector(settings: Settings) -> Floats:
    """With the weights scaled to sum to 1."""
    weights = np.array([settings.weights[kind] for kind in KINDS])
    weights /= weights.max()  # so that the sum cannot overflow
    return np.array([*weights / weights.sum(), *(getattr(settings, name) for name in THRESHOLDS.values())])


def to_settings(vector: Floats, start: Settings) -> Settings:
    """Weights that have not moved stay exactly as they were written."""
    tuned: dict[str, Any] = {name: float(vector[axis]) for axis, name in THRESHOLDS.items()}
    if not np.array_equal(vector[WEIGHTS], to_vector(start)[WEIGHTS]):
        tuned["weights"] = {kind: float(f"{weight:.12g}") for kind, weight in zip(KINDS, vector[WEIGHTS], strict=True)}
    return Settings(**start.model_dump() | tuned)
