"""The small fitted models on top of the pretrained ones, and their file."""

import json
from collections.abc import Mapping, Sequence
from math import exp
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from askgate.errors import InputError
from askgate.modules.threshold_shift import ThresholdShift

VERSION = 1
SHIPPED = Path(__file__).with_name("fitted")
_WEIGHT_WIDTH = 0.3  # the standard deviation of a prior, as a share of its starting weight
_BIAS_WIDTH = 1.0

Features = Mapping[str, float]
Label = TypeVar("Label", bool, str)


class Head(BaseModel):
    """A logistic regression over named features. It says yes from `threshold` up."""

    model_config = ConfigDict(frozen=True)

    weights: dict[str, FiniteFloat]
    bias: FiniteFloat
    threshold: float = Field(default=0.5, ge=0, le=1)

    def chance(self, features: Features) -> float:
        score = self.bias + sum(self.weights.get(name, 0.0) * float(value) for name, value in features.items())
        return 1 / (1 + exp(-max(-50.0, min(50.0, score))))

    def strength(self, features: Features, threshold_shift: ThresholdShift, *, against: bool) -> float:
        return threshold_shift.strength(self.chance(features), self.threshold, against=against)

    def suspects(self, features: Features, threshold_shift: ThresholdShift) -> bool:
        return threshold_shift.suspects(self.chance(features), self.threshold)


def fit_logistic(
    rows: Sequence[Features],
    labels: Sequence[Label],
    *,
    penalty: float,
    balanced: bool = True,
    standardised: bool = True,
    weights: Sequence[float] | None = None,
) -> dict[Label, Head]:
    """A ridge regression, as a head for each label. Of yes and no, only yes has one; of one label, none has."""
    from sklearn.linear_model import LogisticRegression

    if len(set(labels)) < 2:
        return {}
    names = sorted({name for row in rows for name in row})
    table = np.array([[float(row.get(name, 0.0)) for name in names] for row in rows])
    mean, spread = table.mean(0) * standardised, np.where(table.std(0) * standardised > 0, table.std(0), 1)
    model = LogisticRegression(C=1 / penalty, class_weight="balanced" if balanced else None, max_iter=2000)
    model.fit((table - mean) / spread, labels, weights)
    fitted = zip(model.classes_.tolist()[-len(model.coef_) :], model.coef_ / spread, model.intercept_, strict=True)
    return {
        label: Head(
            weights={name: float(f"{weight:.5g}") for name, weight in zip(names, scaled, strict=True)},
            bias=round(float(bias - scaled @ mean), 5),
        )
        for label, scaled, bias in fitted
    }


def fit_near(start: Head, rows: Sequence[Features], labels: Sequence[bool]) -> Head:
    """Each weight keeps its sign and has a Gaussian prior around `start`. Yes and no weigh the same in all."""
    from scipy.optimize import minimize

    prior = np.array([*start.weights.values(), start.bias])
    widths = np.array([*np.abs(prior[:-1]) * _WEIGHT_WIDTH, _BIAS_WIDTH])
    table = np.array([[*(row.get(name, 0.0) for name in start.weights), 1.0] for row in rows])
    signed = table * np.where(labels, 1, -1)[:, None]
    counts = np.array([len(labels) / 2 / labels.count(label) for label in labels])

    def loss(moves: NDArray[np.float64]) -> float:
        return float(counts @ np.logaddexp(0, -signed @ (prior + moves * widths)) + moves @ moves / 2)

    bounds = [(-1 / _WEIGHT_WIDTH, None) if each > 0 else (None, 1 / _WEIGHT_WIDTH) for each in prior[:-1]]
    moves = minimize(loss, np.zeros_like(prior), method="L-BFGS-B", bounds=[*bounds, (None, None)]).x
    *weights, bias = (round(float(each), 3) + 0.0 for each in prior + moves * widths)
    return Head(weights=dict(zip(start.weights, weights, strict=True)), bias=bias)


class _File(BaseModel):
    version: int = VERSION
    heads: dict[str, Head]


def load_heads(job: str, folder: Path | None) -> dict[str, Head]:
    """The heads for one job, such as "calls": from the user's folder if it has them, else those that ship."""
    own = folder / f"{job}.json" if folder else None
    path = own if own and own.exists() else SHIPPED / f"{job}.json"
    try:
        file = _File.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, ValidationError) as error:
        reason = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise InputError(
            f"{path} is not a file of fitted heads ({reason}). Write it again with `askgate fit`."
        ) from None
    if file.version > VERSION:
        raise InputError(f"{path} has version {file.version}, from a newer askgate. Upgrade askgate to use it.")
    return file.heads if path.parent == SHIPPED else load_heads(job, None) | file.heads


def unknown_features(job: str, heads: Mapping[str, Head]) -> list[str]:
    """Those that the heads weigh and nothing computes. Between them, a job's shipped heads name all that are."""
    known = {name for head in load_heads(job, None).values() for name in head.weights}
    return sorted({name for head in heads.values() for name, weight in head.weights.items() if weight} - known)


def save_heads(job: str, heads: Mapping[str, Head], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{job}.json"
    path.write_text(json.dumps(_File(heads=dict(heads)).model_dump(), indent=1) + "\n", encoding="utf-8")
    return path
