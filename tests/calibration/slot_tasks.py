"""Slot tasks, labelled by settings that the calibration does not see."""

import random

from askgate import Settings, decide

KINDS = ("intent", "epistemic", "aleatoric")
HIDDEN = Settings(weights={"intent": 0.2, "epistemic": 0.25, "aleatoric": 0.55}, low=0.1, high=0.4)


def slot_tasks(count, hidden=HIDDEN, kinds=KINDS, seed=0, ask_alone=False, noise=0.0):
    chance = random.Random(seed)
    tasks = []
    for _ in range(count):
        slots = [
            {"path": f"s{index}", "value": "x", "kind": chance.choice(kinds), "clarity": chance.random() ** 0.5}
            for index in range(chance.randint(1, 4))
        ]
        action = decide(slots, False, hidden).action
        if chance.random() < noise:
            action = "assume" if action == "ask" else "ask"
        label = {"ask": action == "ask"} if ask_alone else {"action": action}
        tasks.append({"slots": slots, "irreversible": False, "label": label})
    return tasks
