from datetime import date
from typing import Annotated

import dspy
import pytest
from dspy.utils import DummyLM
from pydantic import BaseModel, field_validator

from askgate import Gate, InputError, hints
from askgate.integrations.dspy import ReAct
from askgate.testing import ScriptedModel

SUBMIT = ("submit", {"answer": "Done."})
PAY = ("pay", {"to": "Mia", "amount": 60})


def pay(to: str, amount: Annotated[float, hints(question="How much, in dollars?")]):
    """Send money to a saved contact."""
    return {"paid": amount}


def model(*turns):
    listed = [[{"name": name, "args": arguments} for name, arguments in calls] for calls in turns]
    return DummyLM([{"next_thought": "The amount is 60.", "tool_calls": {"tool_calls": calls}} for calls in listed])


def agent_for(*turns, tools=(pay,), signature="request -> answer", **options):
    agent = ReAct(signature, list(tools), **options)
    agent.set_lm(model(*turns))
    return agent


def results(prediction):
    turns = [dspy.ToolCalls.model_validate(event["tool_calls"]) for event in prediction.history.messages]
    return [each for turn in turns for each in turn.model_dump()["tool_call_results"]["tool_call_results"]]


def test_with_nothing_to_ask_the_model_gets_reacts_own_prompts():
    plain, gated = dspy.ReAct("request -> answer", [pay]), ReAct("request -> answer", [pay])
    prompts = []
    for agent in (plain, gated):
        agent.set_lm(lm := model([PAY], [SUBMIT]))
        assert agent(request="Send Mia 60 dollars").answer == "Done."
        prompts.append([entry["messages"] for entry in lm.history])
    assert prompts[0] == prompts[1]


def test_the_history_keeps_its_types_when_a_checkpoint_has_been_json():
    agent = agent_for([PAY], [("pay", {"to": "Bob"})], [("pay", {"to": "Bob"})], [SUBMIT])
    saved = agent(request="Send Mia 60 dollars, and Bob some too").checkpoint.model_dump_json()
    first = agent.resume(saved, {"amount": 9}).history.messages[0]
    assert first["tool_calls"].tool_call_results.tool_call_results[0].value == {"paid": 60}


def test_a_thought_is_no_evidence_and_hints_still_count():
    result = agent_for([PAY])(request="Send Mia some money")
    assert (str(result.pause), result.answer, result.termination_reason) == ("How much, in dollars?", None, "pause")


def test_every_input_field_and_the_history_are_the_users_words():
    agent = agent_for([PAY], [SUBMIT], signature="request, amount: int -> answer")
    history = dspy.History(messages=[{"request": "I owe Mia money", "answer": "Shall I pay her?"}])
    assert agent(request="Yes, pay Mia", amount=60, history=history).pause is None


@pytest.mark.parametrize("fails", [False, True])
def test_a_result_is_evidence_and_an_execution_error_is_not(fails):
    @hints(irreversible=False)
    def find_debt(to: str):
        if fails:
            raise LookupError('{"amount": 60}')
        return {"amount": 60, "due": date(2027, 1, 5)}

    agent = agent_for([("find_debt", {"to": "Mia"})], [PAY], [SUBMIT], tools=[find_debt, pay])
    assert bool(agent(request="Pay Mia what I owe her").pause) == fails


def test_a_trimmed_history_loses_no_evidence_and_reuses_no_call_id():
    search = ("search", {"name": "Mia"})
    tool = dspy.Tool(hints(irreversible=False)(lambda name: {"found": True}), name="search")
    agent = agent_for(
        [search], [SUBMIT], [PAY], [SUBMIT], tools=[tool, pay], context=lambda inputs: {"thread": inputs["chat"]}
    )
    first = agent(request="Look Mia up. The amount for her is 60 dollars.", chat="t")
    second = agent(request="Pay her now", chat="t", history=dspy.History(messages=first.history.messages[1:]))
    assert second.pause is None
    assert results(first)[0]["call_id"] != results(second)[1]["call_id"]


def test_outputs_written_beside_a_held_call_are_not_submitted():
    agent = agent_for([PAY, ("submit", {"answer": "Paid."})], [SUBMIT], ask=lambda pause: "stop")
    assert agent(request="Send Mia some money").answer == "Done."


def test_the_turn_budget_goes_on_across_a_pause():
    agent = agent_for([PAY], [SUBMIT], max_iters=1)
    result = agent.resume(agent(request="Send Mia some money").checkpoint, 60)
    assert (result.termination_reason, result.pause) == ("forced_submit", None)


def test_typed_inputs_survive_a_checkpoints_json():
    class Errand(dspy.Signature):
        request: str = dspy.InputField()
        day: date = dspy.InputField()
        photo: dspy.Image = dspy.InputField()
        answer: str = dspy.OutputField()

    agent = agent_for([PAY], [SUBMIT], signature=Errand)
    photo = dspy.Image("data:image/png;base64,AAAA")
    saved = agent(request="Send Mia some money", day=date(2027, 1, 5), photo=photo).checkpoint.model_dump_json()
    result = agent.resume(saved, 61)
    before, after = (entry["messages"][1] for entry in agent.get_lm().history)
    assert [part["type"] for part in after["content"]] == [part["type"] for part in before["content"]]
    assert not results(result)[0]["is_error"]


def test_a_tool_whose_function_takes_anything_is_checked_by_its_declared_arguments():
    tool = dspy.Tool(lambda **kwargs: "ok", name="pay", args={"to": {"type": "string"}, "amount": {"type": "number"}})
    pause = agent_for([("pay", {"to": "Mia"})], tools=[tool])(request="Send Mia some money").pause
    assert [question.id for question in pause.questions] == ["amount"]


class Payer:
    def __call__(self, to: str, amount: float, note: str = ""):
        return "paid"


@pytest.mark.parametrize("tool", [Payer(), Payer().__call__], ids=["object", "method"])
def test_any_callable_is_a_tool(tool):
    result = agent_for([PAY], [SUBMIT], tools=[dspy.Tool(tool, name="pay")])(request="Send Mia 60 dollars")
    assert results(result)[0]["value"] == "paid"


class Payee(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def is_known(cls, name):
        raise ValueError("no such contact")


def test_arguments_that_dspy_rejects_leave_no_unknown_outcome():
    def greet(payee: Payee):
        return "greeted"

    gate, verdicts = Gate(), []
    call = ("greet", {"payee": {"name": "Mia"}})
    agent = agent_for([call], [SUBMIT], tools=[greet], gate=gate, on_verdict=verdicts.append)
    assert results(agent(request="Greet Mia"))[0]["value"].startswith("Execution error in greet")
    assert gate.run(verdicts[0].id, greet) == "greeted"


def test_the_reader_leaves_the_agents_model_trace_and_usage_alone():
    reader = ScriptedModel(answer=lambda _: {"annotations": []})
    agent, lm = ReAct("request -> answer", [pay], gate=Gate(reader)), model([PAY])
    with dspy.context(lm=lm, trace=[], track_usage=True):
        result = agent(request="Send Mia some money")
        assert [predictor for predictor, *_ in dspy.settings.trace] == [agent.react]
    assert (len(reader.prompts), len(lm.history), len(agent.history)) == (1, 1, 1)
    assert "scripted" not in result.get_lm_usage()
    assert [name for name, _ in agent.named_predictors()] == ["react"]


def test_an_optimiser_compiles_it_and_its_copies_share_the_gate():
    verdicts = []
    agent = ReAct("request -> answer", [pay], on_verdict=verdicts.append)
    example = dspy.Example(request="Send Mia 60 dollars", answer="Done.").with_inputs("request")
    with dspy.context(lm=model([PAY], [SUBMIT])):
        compiled = dspy.BootstrapFewShot(lambda gold, got, trace: not got.pause).compile(agent, trainset=[example])
    assert (compiled.react.demos[0].augmented, len(verdicts)) == (True, 1)


def test_a_saved_program_holds_no_gate_and_will_not_run_without_one(tmp_path):
    gate = Gate(store=tmp_path / "customers.db")
    agent = ReAct("request -> answer", [pay], gate=gate)
    agent.save(tmp_path / "agent.json")
    agent.save(tmp_path / "program", save_program=True)
    gate.close()
    assert not [
        name for name in ("agent.json", "program/program.pkl") if b"customers" in (tmp_path / name).read_bytes()
    ]
    loaded = dspy.load(tmp_path / "program", allow_pickle=True)
    loaded.set_lm(model([PAY]))
    with pytest.raises(InputError, match="use_gate"):
        loaded(request="Send Mia some money")
    loaded.use_gate(Gate())
    assert loaded(request="Send Mia some money").pause


@pytest.mark.parametrize("saved", ["{", {}, None])
def test_resuming_needs_a_checkpoint(saved):
    with pytest.raises(InputError, match="checkpoint"):
        agent_for().resume(saved, "60")
