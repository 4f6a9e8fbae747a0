"""The tuned settings by name, and the unit cube in which the sampler looks for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from askgate.gate import Settings
from askgate.inputs.hints import Kind

KINDS: tuple[Kind, ...] = get_args(Kind)
WEIGHTS = {f"weights.{kind}": kind for kind in KINDS}
ACCEPTS = ("accept_irreversible", "accept_reversible")
THRESHOLDS = ("low", "high", "reader_threshold", *ACCEPTS)
NAMES = (*WEIGHTS, *THRESHOLDS)
LEAST_HIGH = 0.001
_WEIGHT_RANGE = 50  # of the heaviest class over the lightest


def value_of(settings: Settings, name: str) -> float:
    return settings.weights[WEIGHTS[name]] if name in WEIGHTS else float(getattr(settings, name))


def moved(settings: Settings, values: Mapping[str, float]) -> Settings:
    """With these values by name. `low` gives way to `high`."""
    update: dict[str, Any] = {name: value for name, value in values.items() if name not in WEIGHTS}
    update["weights"] = settings.weights | {WEIGHTS[name]: values[name] for name in values if name in WEIGHTS}
    changed = settings.model_copy(update=update)
    return changed if changed.low < changed.high else changed.model_copy(update={"low": changed.high / 2})


def reweighted(start: Settings, ratios: Mapping[Kind, float]) -> dict[Kind, float]:
    """Weights that sum to 1. The classes in `ratios` divide what they had between them, and others keep their share."""
    heaviest = max(start.weights.values())  # so that the sum cannot overflow
    total = sum(weight / heaviest for weight in start.weights.values())
    shares = {kind: weight / heaviest / total for kind, weight in start.weights.items()}
    scale = sum(shares[kind] for kind in ratios) / sum(ratios.values())
    return shares | {kind: ratio * scale for kind, ratio in ratios.items()}


@dataclass(frozen=True)
class Space:
    """Has an axis for `low`, `high`, each of `kinds`, and each setting in `steps`."""

    start: Settings
    kinds: Sequence[Kind]  # none, or two or more: only their ratios count
    steps: Mapping[str, Sequence[float]]  # for a setting that acts in steps, one value from each, in rising order

    @property
    def axes(self) -> list[str]:
        return [*(f"weights.{kind}" for kind in self.kinds), "low", "high", *self.steps]

    def settings_at(self, point: Mapping[str, float]) -> Settings:
        """Steps are equally wide in the cube, so confidences that lie close together are told apart."""
        update: dict[str, Any] = {
            name: steps[min(int(point[name] * len(steps)), len(steps) - 1)] for name, steps in self.steps.items()
        }
        # Squared, as a confident slot has little uncertainty, and only a small `high` asks about it.
        update["high"] = high = max(point["high"] ** 2, LEAST_HIGH)
        update["low"] = high * min(point["low"], 0.999)
        if self.kinds:
            ratios = {kind: _WEIGHT_RANGE ** point[f"weights.{kind}"] for kind in self.kinds}
            update["weights"] = reweighted(self.start, ratios)
        return self.start.model_copy(update=update)
