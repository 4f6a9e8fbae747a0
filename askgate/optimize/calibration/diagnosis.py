"""Why no settings did better, and what to try."""

from collections.abc import Iterator

from askgate.optimize.calibration.objective import RIGHT
from askgate.optimize.calibration.options import TRIALS, Options
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.calibration.sweeps import around


def why_no_gain(train: RescoredTasks, options: Options, *, won_in_training: bool) -> Iterator[str]:
    if won_in_training:
        yield "The gain on the training tasks did not carry over. Label more tasks, from more conversations."
        return
    mistakes = train.mistakes(train.start)
    wrong = {index for index, sort in enumerate(mistakes) if sort != RIGHT}
    if not wrong:
        yield "They make no mistake on the training tasks. Add tasks that the gate gets wrong."
        return
    stuck = set(wrong)
    for settings in around(train.space, train.start):
        stuck -= {index for index, sort in enumerate(train.mistakes(settings)) if sort == RIGHT}
    yield f"They get {len(wrong):,} of the {len(mistakes):,} training tasks wrong."
    if stuck:
        yield (
            f"No threshold puts {len(stuck):,} of those right, as a proof or a fixed rule decides them. Check their "
            "labels with `askgate eval --failures`, add hints to the tools, or try a reader."
        )
    if movable := len(wrong - stuck):
        advice = "Try another cost ratio" if options.level is None else "Try another level"
        more = "more trials" if options.trials < TRIALS else "a reader"
        yield (
            f"A threshold could put {movable:,} right, but none was found that loses less on other tasks. "
            f"{advice} or {more}; the curve shows the trade."
        )
