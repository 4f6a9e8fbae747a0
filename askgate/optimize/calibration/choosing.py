"""From tasks that were read to a `Calibration`'s fields: tunes on some, and lets the others choose."""

from collections.abc import Callable, Sequence
from typing import Any

from askgate.api import Gate
from askgate.gate import Settings
from askgate.metrics.curves import unbeaten
from askgate.metrics.readings import Reading
from askgate.metrics.scores import caught
from askgate.modules.threshold_shift import step_of
from askgate.optimize.calibration import scoring
from askgate.optimize.calibration.bounding import quietest
from askgate.optimize.calibration.conclusion import SettingsComparison, on_bound
from askgate.optimize.calibration.diagnosis import why_no_gain
from askgate.optimize.calibration.identifying import unidentified
from askgate.optimize.calibration.objective import MISSED
from askgate.optimize.calibration.options import Options
from askgate.optimize.calibration.reading import HeldOutTasks
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.calibration.study import Study
from askgate.optimize.calibration.sweeps import trace
from askgate.optimize.calibration.tuning import tune
from askgate.optimize.refitting.examples import example_of
from askgate.optimize.refitting.regression import SourceMatrix, fit_weights


def choose(
    gate: Gate, train: Sequence[Reading], others: Sequence[Reading], options: Options, study: Callable[[str], Study]
) -> dict[str, Any]:
    """`study` opens the study whose name has the given ending."""
    start, held_out, ratio = gate.settings, HeldOutTasks(gate, others), options.cost_ratio
    plain = RescoredTasks(train, start, start, gate.policy)
    tuned, bound = tune(plain, options, study("")), None
    if options.max_wrong is not None:
        tuned, bound = quietest(
            plain, tuned, options.max_wrong, lambda each: scoring.rate(caught, held_out.under(each), each)
        )

    def compare(tasks: RescoredTasks, settings: Settings) -> SettingsComparison:
        checked = held_out.under(settings)
        return SettingsComparison(
            before=scoring.score(others, start, ratio),
            after=scoring.score(checked, settings, ratio),
            saving=scoring.mean(scoring.costs(others, start, ratio) - scoring.costs(checked, settings, ratio)),
            tasks=len(others),
            min_caught=options.min_caught,
            bound=bound,
            trained_before=_caught(plain, start),
            trained_after=_caught(tasks, settings),
        )

    tasks, contest = plain, compare(plain, tuned)
    # A bound holds only if the held-out tasks have chosen nothing else.
    if bound is None and (refitted := _refitted(gate, train)):
        rescored = RescoredTasks(train, start, refitted, gate.policy)
        rival = compare(rescored, tune(rescored, options, study("-refitted")))
        if rival.beaten and (not contest.beaten or rival.beats(contest)):
            tasks, contest = rescored, rival
    settings = contest.after.settings if contest.beaten else start
    left = unidentified(tasks, contest.after.settings)
    if bound is not None:
        reasons = on_bound(bound, options)
    else:
        reasons = iter(()) if contest.beaten else why_no_gain(plain, options, won_in_training=tuned != start)
    checked = held_out.under(settings)
    return {
        "settings": settings,
        "beaten": contest.beaten,
        "refitted": settings.scorer != start.scorer,
        "before": contest.before,
        "after": contest.after,
        "saving": contest.saving,
        "bound": bound,
        "unidentified": left,
        "conclusion": list(contest.sentences(reasons, left)),
        "curve": unbeaten(trace(RescoredTasks(checked, settings, settings, gate.policy), settings)),
        "failures": list(scoring.failures(checked, settings)),
    }


def _caught(tasks: RescoredTasks, settings: Settings) -> float | None:
    return (tasks.to_hold - tasks.mistakes(settings).count(MISSED)) / tasks.to_hold if tasks.to_hold else None


def _refitted(gate: Gate, train: Sequence[Reading]) -> Settings | None:
    """The gate's settings with a scorer fitted on these tasks, if they can teach it both to pass and to hold."""
    step = step_of(gate.settings.reader_threshold)
    calls = [
        example_of(gate.pipeline, state, reading.label)
        for reading in train
        if "arguments" in reading.task.inputs and (state := reading.records[step].state)
    ]
    if len({call.must_hold for call in calls if call.slots}) < 2:
        return None
    return gate.settings.model_copy(update={"scorer": fit_weights([SourceMatrix(calls)]).weights})
