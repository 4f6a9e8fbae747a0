"""Entailment scores as the heads for calls were fitted on them."""

from collections.abc import Sequence

import numpy as np

from askgate.modules.local.models import Models, Scores

_FLOOR = -6.0  # of a log-probability; how sure a model is past that says nothing more


def entailment(models: Models, pairs: Sequence[tuple[str, str]]) -> Scores:
    return np.maximum(models.entail(pairs), _FLOOR)
