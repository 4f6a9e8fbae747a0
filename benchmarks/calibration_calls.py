"""What the cost ratio does to real calls, and how well tasks that were read once foretell real checks.

python benchmarks/calibration_calls.py TASKS.jsonl...

Each file is calibrated by itself, by code alone and with the default options, at a low and at a high cost ratio.
"""

import sys

from askgate import Gate, calibrate
from askgate.optimize.calibration.objective import mistake
from askgate.optimize.calibration.reading import HeldOutTasks, read_all
from askgate.optimize.calibration.rescoring import RescoredTasks
from askgate.optimize.splitting import split

RATIOS = (0.2, 30)


def rates(side):
    return f"caught {side.caught.hits}/{side.caught.total}, passed {side.passed.hits}/{side.passed.total}"


def main(*files):
    gate = Gate()
    for file in files:
        results = [calibrate(gate, file, cost_ratio=ratio) for ratio in RATIOS]
        readings = read_all(gate, file, iter).readings
        places = {task.place for task in split([each.task for each in readings], 0.25, 0)[1]}
        held_out = [each for each in readings if each.task.place in places]
        print(f"{file}: defaults {rates(results[0].before)}")
        for result in results:
            tuned = result.after.settings
            foretold = RescoredTasks(held_out, gate.settings, tuned, None).mistakes(tuned)
            real = [mistake(each.label, each.outcome(tuned)) for each in HeldOutTasks(gate, held_out).under(tuned)]
            alike = sum(one == other for one, other in zip(foretold, real, strict=True))
            taken = "refitted" if result.refitted else "tuned" if result.beaten else "kept"
            print(
                f"  {result.cost_ratio:g}: {taken}, {rates(result.after if result.beaten else result.before)}; "
                f"foretold {alike}/{len(real)}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
