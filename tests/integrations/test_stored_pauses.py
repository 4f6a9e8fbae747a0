"""Runs that the first release paused, each with the store that it left, are resumed by today's code."""

import shutil

import pytest
from driver_dspy import Driver
from make_paused_fixture import GUESS, PAUSED, review
from stage import Stage

from askgate.integrations import Guard, Pause


@pytest.fixture
def stage(tmp_path):
    stage = Stage(tmp_path, script=[[("pay", GUESS)]])
    yield stage
    stage.close()


def restore(name, stage):
    shutil.copy(PAUSED / f"{name}-version-1.sqlite", stage.folder / "askgate.db")
    return (PAUSED / f"{name}-version-1.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(("reply", "amount"), [({"amount": 61}, 61), ("yes", 50)])
def test_a_version_1_checkpoint_resumes_and_its_call_runs_once(stage, reply, amount):
    saved = restore("checkpoint", stage)
    driver = Driver(stage, "sync")
    driver.saved = saved
    assert (driver.resume(reply), driver.resume_again(reply)) == (None, None)
    assert stage.runs == [("pay", "Mia", amount)]


def test_a_version_1_pause_shows_its_question_and_takes_an_answer(stage):
    pause = Pause.model_validate_json(restore("pause", stage))
    assert [(each.id, each.text) for each in pause.questions] == [("amount", str(pause))]
    guard = Guard(stage.gate())
    guard.answer(pause, {"amount": 61})
    assert guard.run(review(guard, stage).decisions["call_1"], stage.tools[0]).ran
    assert stage.runs == [("pay", "Mia", 61)]
