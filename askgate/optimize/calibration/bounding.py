"""The quietest settings that let at most a given share of wrong calls through, with 95% confidence.

The training tasks put candidates in order, strictest first. The held-out tasks test one after another, and the first
failure ends it. As the order was fixed beforehand, the 5% risk covers all the tests together.
"""

from collections.abc import Callable, Iterator
from math import ceil, exp, lgamma, log, log1p

from askgate.gate import Settings
from askgate.metrics.curves import unbeaten
from askgate.metrics.rates import Rate
from askgate.optimize.calibration.identifying import simplest
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.calibration.result import WrongCallBound
from askgate.optimize.calibration.sweeps import spread, trace

_RISK = 0.05
_STRICTER_RUNGS = 4
_MOST_LABELS = 1_000_000


def quietest(
    train: RescoredTasks, tuned: Settings, level: float, caught_under: Callable[[Settings], Rate | None]
) -> tuple[Settings, WrongCallBound]:
    """The last candidate that passes or, if none does, the strictest. `caught_under` checks the held-out tasks."""
    chosen = None
    for settings in _ladder(train, tuned):
        caught = caught_under(settings)
        missed, total = (caught.total - caught.hits, caught.total) if caught else (0, 0)
        is_met = _is_shown(missed, total, level)
        if is_met or chosen is None:
            needed = 0 if is_met else labels_needed(missed, total, level)
            bound = upper_bound(missed, total)
            chosen = (
                settings,
                WrongCallBound(met=is_met, missed=missed, total=total, at_most=bound, labels_needed=needed),
            )
        if not is_met:
            break
    assert chosen is not None
    return chosen


def upper_bound(missed: int, total: int) -> float:
    """Clopper and Pearson's, one-sided."""
    below, above = 0.0, 1.0
    for _ in range(30):
        middle = (below + above) / 2
        below, above = (below, middle) if _is_shown(missed, total, middle) else (middle, above)
    return round(above, 6)


def labels_needed(missed: int, total: int, level: float) -> int | None:
    """How many more held-out wrong calls would show the level, at the same share missed. None if no number would."""
    share, count = missed / total if total else 0.0, total
    while share < level and count < _MOST_LABELS:
        count += 1 + count // 1000
        if _is_shown(ceil(share * count - 1e-9), count, level):
            return count - total
    return None


def _is_shown(missed: int, total: int, level: float) -> bool:
    """Whether so few misses would be rare, if the true share were `level`."""
    if missed >= total * level:
        return False
    ways = lgamma(total + 1) - lgamma(missed + 1) - lgamma(total - missed + 1)
    chance = term = exp(ways + missed * log(level) + (total - missed) * log1p(-level))
    for count in range(missed, 0, -1):  # the binomial's terms fall quickly from here
        term *= count * (1 - level) / ((total - count + 1) * level)
        chance += term
        if term < 1e-12 or chance > _RISK:
            break
    return chance <= _RISK


def _ladder(train: RescoredTasks, tuned: Settings) -> Iterator[Settings]:
    points = [*trace(train, train.start), *trace(train, tuned)]
    best = unbeaten(points)
    if not best:
        yield tuned
        return
    # Those that catch no more of the training tasks, but ask more, may catch more of the others.
    top = best[0]
    stricter = {each.passed: each for each in points if each.caught == top.caught and each.passed < top.passed}
    for point in (*map(stricter.__getitem__, spread(sorted(stricter), _STRICTER_RUNGS)), *best):
        yield simplest(train, point.settings)
