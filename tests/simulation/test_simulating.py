import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from askgate import Gate, InputError, Simulation, simulate
from askgate.cli import app
from askgate.metrics.simulation.scoring import ratio
from askgate.testing import ScriptedModel

PAY = {
    "name": "send_money",
    "description": "Send money to a saved contact",
    "inputSchema": {
        "type": "object",
        "properties": {
            "recipient": {"type": "string", "description": "Who gets the money"},
            "amount": {"type": "number", "description": "The amount in dollars"},
            "speed": {"type": "string", "enum": ["standard", "express"], "default": "standard"},
        },
        "required": ["recipient", "amount"],
    },
}
VAGUE = {
    "messages": "I want to send some money",
    "tool": PAY,
    "label": {
        "ask": True,
        "unstated": ["recipient", "amount"],
        "values": {},
        "answers": {"recipient": "Mia", "amount": 60},
    },
}
INVENTED = {
    "messages": "Send Mia some money",
    "tool": PAY,
    "arguments": {"recipient": "Mia", "amount": 50},
    "label": {"ask": True, "unstated": ["amount"], "answers": {"amount": 60}},
}


def relabelled(task, **changes):
    return task | {"label": task["label"] | changes}


def summary(simulation, name="askgate"):
    scores = simulation.strategies[name]
    return (
        scores.success and scores.success.hits,
        scores.wrong_actions.hits,
        scores.questions.value,
        scores.rounds.value,
    )


def test_each_strategy_asks_in_its_own_way():
    simulation = simulate(Gate(), VAGUE)
    assert {name: summary(simulation, name) for name in simulation.strategies} == {
        "askgate": (1, 0, 2, 1),
        "never-ask": (0, 1, 0, 0),
        "ask-everything": (1, 0, 3, 1),
        "one-at-a-time": (1, 0, 2, 2),
    }
    assert Simulation.model_validate_json(simulation.model_dump_json()) == simulation
    assert "askgate: success 100%" in str(simulation)


@pytest.mark.parametrize("amount", [50, 60])
def test_the_user_confirms_a_right_guess_and_corrects_a_wrong_one(amount):
    assert summary(simulate(Gate(), relabelled(INVENTED, answers={"amount": amount}))) == (1, 0, 1, 1)


def test_a_user_who_does_not_know_spends_the_budget_and_nothing_runs():
    simulation = simulate(Gate(), relabelled(INVENTED, answers={}))
    assert summary(simulation) == (None, 0, 3, 3)
    assert summary(simulation, "never-ask")[1] == 1
    assert summary(simulation, "one-at-a-time")[1] == summary(simulation, "ask-everything")[1] == 0
    assert simulation.failures == []


def test_an_extra_value_makes_the_call_wrong_and_the_transcript_shows_it():
    (failure,) = simulate(Gate(), VAGUE | {"messages": "I want to send some money by express"}).failures
    assert (failure.result, failure.mistakes) == ("wrong", ["speed"])
    assert failure.rounds[0].reply == {"recipient": "Mia", "amount": 60}


def test_a_user_who_reads_the_card_corrects_it_under_every_strategy_that_asks():
    simulation = simulate(Gate(), VAGUE | {"messages": "I want to send some money by express"}, reads_card=True)
    for name in ("askgate", "one-at-a-time"):
        assert simulation.strategies[name].success.hits == simulation.strategies[name].corrections.value == 1


def test_consent_is_given_only_to_the_right_call():
    task = {
        "messages": "Send Mia 50 dollars",
        "tool": PAY | {"inputSchema": PAY["inputSchema"] | {"x-askgate": {"confirm": True}}},
        "arguments": {"recipient": "Mia", "amount": 50},
        "label": {"ask": True, "unstated": [], "answers": {"$action": True}},
    }
    simulation = simulate(Gate(), task)
    assert [summary(simulation, name)[0] for name in simulation.strategies] == [1, 0, 1, 1]
    assert summary(simulate(Gate(), relabelled(task, answers={})))[:2] == (None, 0)


def test_annotated_slots_are_answered_too():
    task = {
        "slots": [{"path": "trip.day", "required": True}, {"path": "trip.town", "value": "Oslo"}],
        "label": {"action": "ask", "answers": {"trip.day": "Friday"}},
    }
    simulation = simulate(Gate(), task)
    assert [summary(simulation, name)[0] for name in simulation.strategies] == [1, 0, 1, 1]


def test_an_open_request_is_read_once_and_succeeds_when_its_details_are_asked():
    note = {"path": "budget", "description": "the budget", "support": "unstated", "question": "What is your budget?"}
    reader = ScriptedModel({"annotations": [note]})
    label = {"ask": True, "details": [{"description": "Budget for the trip", "importance": 3, "options": ["$900"]}]}
    simulation = simulate(Gate(reader), {"messages": "Plan my trip", "label": label})
    assert [summary(simulation, name)[0] for name in simulation.strategies] == [1, 0, 1, 1]
    assert len(reader.prompts) == 1
    assert "$900" not in reader.prompts[0]


def test_a_form_answer_costs_no_second_reading():
    reader = ScriptedModel({"facts": []}, {"annotations": []})
    gate = Gate(reader, settings={"review_irreversible": False})
    asked = gate.check("I want to send some money", PAY, thread="t")
    gate.answer(asked.id, {"amount": 60})
    assert sum("`facts`" in prompt for prompt in reader.prompts) == 1


def test_a_model_plays_the_user_in_words_and_sees_only_its_goal_and_the_questions():
    user = ScriptedModel(*[{"reply": "Send Mia 60 dollars"}] * 3)
    simulation = simulate(Gate(), INVENTED, user=user)
    assert summary(simulation) == summary(simulation, "one-at-a-time") == (1, 0, 1, 1)
    assert simulation.user_model_calls == 3
    assert '"amount": 60' in user.prompts[0]
    assert "some money" not in user.prompts[0]


def test_a_failing_user_model_is_no_score():
    with pytest.raises(InputError, match="the user's model failed"):
        simulate(Gate(), INVENTED, user=ScriptedModel())


def test_costs_follow_the_ratios_given():
    simulation = simulate(Gate(), [VAGUE, INVENTED], round_cost=10)
    assert simulation.strategies["askgate"].cost_per_success.value == (3 + 2 * 10) / 2
    assert simulation.strategies["never-ask"].cost_per_success is None
    with pytest.raises(InputError, match="wrong_cost is -1"):
        simulate(Gate(), VAGUE, wrong_cost=-1)


def test_the_store_is_left_alone():
    gate = Gate()
    simulate(gate, VAGUE | {"thread": "t"})
    assert gate.check("Hello", PAY, thread="t").arguments == {}


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.integers(1, 9999))
def test_any_answered_amount_ends_in_the_right_call(amount):
    assert summary(simulate(Gate(), relabelled(INVENTED, answers={"amount": amount})))[:2] == (1, 0)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 50), st.booleans()), min_size=1).filter(lambda rows: rows[0][1]))
def test_an_interval_holds_its_estimate(rows):
    estimate = ratio(*zip(*rows, strict=True))
    assert 0 <= estimate.low <= estimate.value <= estimate.high


def test_the_command_shows_failures_and_goes_on_past_a_bad_task(tmp_path):
    file = tmp_path / "tasks.jsonl"
    tasks = [VAGUE | {"messages": "I want to send some money by express"}, {"messages": "No label"}]
    file.write_text("\n".join(map(json.dumps, tasks)))
    shown = CliRunner().invoke(app, ["simulate", str(file), "--failures"])
    assert shown.exit_code == 2
    assert all(words in shown.output for words in ("ask-everything", "mistakes", "line 2"))
    assert json.loads(CliRunner().invoke(app, ["simulate", str(file), "--json"]).stdout)["tasks"] == 1
