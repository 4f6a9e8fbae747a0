"""How well and how fast `calibrate` recovers hidden settings from 1,500 slot tasks that they labelled.

python benchmarks/calibration.py [RUNS [NOISE]]

Each run draws its own hidden settings, sort of task and seed. NOISE is the share of labels replaced by a wrong one.
"""

import random
import sys
import time

from askgate import Gate, Settings, calibrate, decide

KINDS = ("intent", "epistemic", "aleatoric")
ACTIONS = ("execute", "assume", "ask")
TASKS, UNSEEN = 1_500, 2_000


def hidden_settings(chance):
    weights = [chance.uniform(0.1, 1) for _ in KINDS]
    low = chance.uniform(0.05, 0.35)
    shares = {kind: weight / sum(weights) for kind, weight in zip(KINDS, weights, strict=True)}
    return Settings(weights=shares, low=low, high=chance.uniform(low + 0.15, 0.75))


def smooth(chance):
    """One to four slots of any class, with any numbers."""
    count = chance.randint(1, 4)
    return [
        {"kind": chance.choice(KINDS), "severity": chance.random(), "clarity": chance.random()} for _ in range(count)
    ]


def one_of_each(chance):
    return [{"kind": kind, "clarity": chance.random()} for kind in KINDS]


def stepped(chance):
    """Round numbers, as a host would write them, and some slots that are always asked."""
    return [
        {
            "kind": chance.choice(KINDS),
            "severity": chance.choice([0.3, 0.5, 0.7, 0.9, 1.0]),
            "clarity": chance.choice([0.0, 0.2, 0.25, 1 / 3, 0.5, 0.7, 0.8, 0.9, 1.0]),
            "predictability": chance.choice([0.0, 0.0, 0.5, 0.9]),
            "doubt": "conflicting" if chance.random() < 0.03 else None,
        }
        for _ in range(chance.randint(1, 5))
    ]


def labelled(chance, draw, hidden, count, noise=0.0):
    for _ in range(count):
        slots = [{"path": f"slot{index}", "value": "x", **slot} for index, slot in enumerate(draw(chance))]
        action = decide(slots, False, hidden).action
        if chance.random() < noise:
            action = chance.choice([other for other in ACTIONS if other != action])
        yield {"slots": slots, "irreversible": False, "label": {"action": action}}


def run(seed, noise):
    chance = random.Random(seed)
    hidden, draw = hidden_settings(chance), (smooth, one_of_each, stepped)[seed % 3]
    tasks = list(labelled(chance, draw, hidden, TASKS, noise))
    started = time.process_time()
    found = calibrate(Gate(), tasks, seed=seed).settings
    seconds = time.process_time() - started
    unseen = labelled(chance, draw, hidden, UNSEEN)
    right = sum(decide(task["slots"], False, found).action == task["label"]["action"] for task in unseen) / UNSEEN
    error = max(abs(found.weights[kind] - hidden.weights[kind]) for kind in KINDS)
    print(
        f"seed {seed:2}  {draw.__name__:11}  right {right:.2%}  weight error {error:.3f}  {seconds:.1f} s of CPU",
        flush=True,
    )
    return right, error, seconds


def main(runs="30", noise="0"):
    rights, errors, seconds = zip(*(run(seed, float(noise)) for seed in range(int(runs))), strict=True)
    print(f"worst: right {min(rights):.2%}, weight error {max(errors):.3f}, {max(seconds):.1f} s of CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
