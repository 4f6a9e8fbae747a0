import pytest
from errands_of_ana import form_of, pay, user

from askgate import Gate, InputError
from askgate.testing import ScriptedModel

START = [user("Register me")]


def converse(gate, verdict):
    rounds = []
    while verdict.action == "ask":
        rounds.append([question.slot for question in verdict.questions])
        verdict = gate.answer(verdict.id, {path: f"{path.upper()}-7" for path in rounds[-1]})
    return verdict, rounds


@pytest.mark.parametrize("thread", ["t", None])
def test_nine_closed_items_converge_in_three_rounds(cached, thread):
    verdict, rounds = converse(cached, cached.check(START, form_of(9), {}, thread=thread))
    assert (verdict.action, [len(each) for each in rounds], len(verdict.arguments)) == ("execute", [3, 3, 3], 9)


def test_ten_end_in_a_handoff_that_says_what_is_known_and_what_is_not(cached):
    verdict, rounds = converse(cached, cached.check(START, form_of(10), {}, thread="t"))
    assert (verdict.action, len(rounds)) == ("handoff", 3)
    assert (len(verdict.handoff.known), [line.slot for line in verdict.handoff.open]) == (9, ["code_j"])
    cached.record(verdict.id, happened=False, note="The customer rang off.")
    with pytest.raises(InputError, match="only once"):
        cached.record(verdict.id, happened=True)
    assert cached.check(START, form_of(10), {}, thread="t").action == "ask"


def details(count):
    open_ended = {"support": "unstated", "open_ended": True, "severity": 1, "quote": ""}
    return {"annotations": [{"path": f"aim_{n}", "description": f"aim {n}", **open_ended} for n in range(count)]}


def test_five_open_ended_items_converge_in_five_rounds(store):
    gate = Gate(ScriptedModel(details(5)), store=store)
    verdict, rounds = converse(gate, gate.check("Plan my event", thread="t"))
    assert (verdict.action, rounds, verdict.warnings) == ("execute", [[f"aim_{n}"] for n in range(5)], [])


def test_open_ended_items_can_be_answered_in_words(store):
    gate, said = Gate(ScriptedModel(*[details(2)] * 4), store=store), []
    asked = []
    for text in ("Plan my event", "A relaxed evening for the team", "Why do you ask?", "Mostly to thank them"):
        said.append(user(text))
        asked += [question.slot for question in gate.check(said, thread="t").questions]
    assert asked == ["aim_0", "aim_1", "aim_1"]


def test_checking_again_and_the_calls_of_one_turn_cost_one_round(cached):
    for call_id in (None, None, "1", "1", "2", "3", "4", None):
        verdict = cached.check(START, form_of(9), {}, thread="t", call_id=call_id)
    assert converse(cached, verdict)[0].action == "execute"


def test_replies_that_settle_nothing_spend_the_budget_which_a_handoff_resets(cached):
    said, actions = [user("Send Mia some money")], []
    for attempt in range(5):
        verdict = cached.check(said, pay, {"to": "Mia", "amount": 50 + attempt}, thread="t", call_id=f"c{attempt}")
        actions.append(verdict.action)
        said.append(user("Why do you ask?"))
    assert actions == ["ask", "ask", "ask", "handoff", "ask"]


def test_each_request_has_its_own_budget(cached):
    said = []
    for name in ("Mia", "Bob", "Ann", "Joe", "Eve"):
        said.append(user(f"Send {name} some money"))
        verdict = cached.check(said, pay, {"to": name}, thread="t")
        assert verdict.action == "ask"
        cached.run(cached.answer(verdict.id, {"amount": 5}).id, pay)
