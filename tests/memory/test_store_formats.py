import json
import shutil
from pathlib import Path

import pytest
from payments import PAY, pay, time_out, user_says

from askgate import Gate
from askgate.errors import InputError, OutcomeUnknown
from askgate.memory.store.migrations import FORMAT


@pytest.fixture(params=range(1, int(FORMAT) + 1), ids="format {}".format)
def old_store(request, tmp_path):
    """A gate on a copy of what make_store_fixture.py once wrote, and the ids of the verdicts in it."""
    path = Path(__file__).parent / "stores" / f"format-{request.param}.sqlite"
    return Gate(store=shutil.copy(path, tmp_path)), json.loads(path.with_suffix(".json").read_text())


def test_an_old_stores_question_can_still_be_answered(old_store):
    gate, ids = old_store
    assert gate.run(gate.answer(ids["pending"], {"amount": 40}).id, pay) == "40 to Mia"


def test_an_old_stores_answer_is_not_asked_for_again(old_store):
    gate, _ = old_store
    messages = user_says("Send Mia some money.")
    verdict = gate.check(messages, PAY, {"to": "Mia", "amount": 25}, thread="answered", user="ann", call_id="c1")
    assert verdict.cleared
    assert len(gate.thread("answered", user="ann").messages) == 1


def test_an_old_stores_cleared_verdicts_run(old_store):
    gate, ids = old_store
    assert [gate.run(ids[state], pay) for state in ("answered", "cleared")] == ["25 to Mia", "60 to Mia"]


def test_what_an_old_store_started_does_not_run_again(old_store):
    gate, ids = old_store
    assert gate.run(ids["finished"], time_out) == "60 to Mia"
    with pytest.raises(OutcomeUnknown):
        gate.run(ids["unknown"], pay)
    repeat = user_says("Send Mia 60 dollars. "), PAY, {"to": "Mia", "amount": 60}
    assert gate.check(*repeat, thread="finished", user="ann").unresolved == ["$action"]


def test_an_old_stores_summarised_thread_keeps_its_state_and_evidence(old_store):
    gate, _ = old_store
    thread = gate.thread("long", user="ann")
    summary, *kept = thread.messages
    assert "Send Mia 60 dollars" in summary["content"]
    assert [message["content"] for message in kept] == [f"Still working on step {step}." for step in (198, 199)]
    assert thread.state == {"step": 3, "城市": "北京"}
    assert gate.check(thread.messages, PAY, {"to": "Mia", "amount": 60}, thread="long", user="ann").cleared


def test_an_old_store_knows_whose_things_are_whose(old_store):
    gate, _ = old_store
    assert (gate.preferences("ann"), gate.preferences("bob")) == ({"seat": {"side": "aisle"}}, {})
    with pytest.raises(InputError, match="does not belong"):
        gate.thread("long", user="bob")
