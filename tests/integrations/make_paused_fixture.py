"""Writes the paused runs in paused/ with the askgate that is importable. A released version's files never change."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from driver_dspy import Driver
from stage import THREAD, USER, Stage

from askgate.integrations import Call, Guard

PAUSED = Path(__file__).parent / "paused"
SAID, GUESS = "Send Mia some money", {"to": "Mia", "amount": 50}


def react_checkpoint(stage):
    stage.script = [[("pay", GUESS)]]
    driver = Driver(stage, "sync")
    driver.say(SAID)
    return driver.saved


def review(guard, stage):
    return guard.review(SAID, [Call("call_1", stage.tools[0], GUESS)], thread=THREAD, user=USER)


def guard_pause(stage):
    return review(Guard(stage.gate()), stage).pause.model_dump_json()


if __name__ == "__main__":
    for name, pause in (("checkpoint", react_checkpoint), ("pause", guard_pause)):
        with TemporaryDirectory() as folder:
            stage, path = Stage(Path(folder)), PAUSED / f"{name}-version-{sys.argv[1]}.json"
            path.write_text(pause(stage) + "\n", encoding="utf-8")
            stage.close()
            shutil.copy(stage.folder / "askgate.db", path.with_suffix(".sqlite"))
