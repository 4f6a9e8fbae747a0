"""A small logistic model that turns what the analysis found into one confidence."""

import json
from collections.abc import Mapping
from functools import cache
from math import exp
from operator import mul
from pathlib import Path
from typing import NamedTuple

from askgate.errors import InputError
from askgate.inputs.hints import Doubt

SHIPPED = Path(__file__).with_name("scorer.json")  # a settings file, as `askgate refit` writes it
BIAS = "bias"
NO_SUPPORT = "no_support"  # the rule where no feature speaks against a value, and too little for it


class Feature(NamedTuple):
    """Its starting weight is set by reasoning. Fitting keeps the sign, and stays near it."""

    weight: float
    doubt: Doubt = "unsupported"  # what it makes of a slot, where it is the strongest against


FEATURES = {
    BIAS: Feature(-2.0),
    # What a value rests on
    "said": Feature(4.5),  # the user's own words
    "accepted": Feature(4.5),  # the agent showed it, and the user agreed or picked it
    "went_ahead": Feature(3.2),  # the agent showed it, and the user carried on with the request
    "derived": Feature(4.5),
    "from_host": Feature(4.5),
    "in_record": Feature(1.0),
    "only_record": Feature(3.0),
    "described": Feature(3.2),  # the user's words single out its record
    "among_requested": Feature(2.5),  # the user wants each of several records
    "same_record": Feature(3.0),  # another argument identifies its record
    "own_work": Feature(3.5),  # a read's range or query, a setting, or wording that is the agent's to choose
    "left_out": Feature(4.5),  # an optional argument is absent
    "asked_for": Feature(4.5),  # the action
    # How it was said
    "paraphrased": Feature(-0.5),
    "in_passing": Feature(-1.0),
    "past": Feature(-1.0),
    "only_asked": Feature(-4.5),
    "ruled_out": Feature(-8.0, "conflicting"),
    "declined": Feature(-3.0),
    # Which slot it is for
    "other_slot": Feature(-5.0),
    "swapped": Feature(-1.5, "conflicting"),
    "better_rival": Feature(-1.6, "conflicting"),
    "operand": Feature(-6.0, "conflicting"),  # the user asked for a sum of which it is only a part
    "overruled": Feature(-5.5, "conflicting"),  # the user gave another value for this slot
    "one_of_several": Feature(-3.0, "ambiguous"),
    # What came later
    "withdrawn": Feature(-8.0, "superseded"),
    "corrected": Feature(-7.0, "superseded"),
    "restated": Feature(-4.5, "superseded"),
    "substituted": Feature(-5.0, "superseded"),
    "retracted": Feature(-5.5, "superseded"),
    "finished_request": Feature(-6.0, "superseded"),
    "moved_on": Feature(-4.0, "superseded"),  # the talk has since turned to another record
    # Records and lists
    "other_record": Feature(-4.0, "conflicting"),
    "other_parent": Feature(-4.0, "conflicting"),  # the call's other arguments point to another record
    "other_field": Feature(-4.5, "conflicting"),
    "stale_record": Feature(-6.0, "superseded"),
    "repeated_item": Feature(-6.0, "conflicting"),
    "dropped_item": Feature(-4.5, "conflicting"),
    "omitted": Feature(-5.0, "conflicting"),
    "unclaimed": Feature(-4.0, "conflicting"),  # the request has words that only this absent slot could take
    # The action
    "deferred": Feature(-5.0),
    "conditional": Feature(-4.5),
    "called_off": Feature(-6.0),
    "unrequested": Feature(-4.5),
    # What the local reader's models find. A strength of 1 brings an unsupported or a plainly said value to one half.
    "meant": Feature(2.0),
    "contradicted": Feature(-2.5, "conflicting"),
    "misplaced": Feature(-2.5, "conflicting"),
    "unasked": Feature(-2.5),
}


class Scorer:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = {name: weights.get(name, feature.weight) for name, feature in FEATURES.items()}

    def confidence(self, features: Mapping[str, float]) -> float:
        weights = self.weights
        logit = weights[BIAS] + sum(map(mul, map(weights.__getitem__, features), features.values()))
        return 1 / (1 + exp(-max(logit, -30)))

    def strongest(self, features: Mapping[str, float], *, against: bool) -> str:
        """The feature that says most for the value, or most against it."""
        best, most = NO_SUPPORT, 0.0
        for name, value in features.items():
            if (pull := self.weights[name] * (-value if against else value)) > most:
                best, most = name, pull
        return NO_SUPPORT if best == "paraphrased" else best


class Thresholds(NamedTuple):
    """The scorer, and the confidence at which a slot is settled."""

    scorer: Scorer
    irreversible: float = 0.5
    reversible: float = 0.5


@cache
def shipped_scorer() -> Scorer:
    return Scorer(json.loads(SHIPPED.read_bytes())["scorer"])


def scorer_with(weights: Mapping[str, float]) -> Scorer:
    """The shipped scorer with a host's weights in place of its own. Raises InputError for one that cannot be."""
    for name, weight in weights.items():
        if name not in FEATURES:
            raise InputError(f"Settings: 'scorer' has no feature {name!r}. Use one of: {', '.join(FEATURES)}.")
        if weight * FEATURES[name].weight < 0:
            side = "more" if weight < 0 else "less"
            raise InputError(f"Settings: 'scorer.{name}' is {weight}, but its sign is fixed. Give 0 or {side}.")
    return Scorer({**shipped_scorer().weights, **weights})
