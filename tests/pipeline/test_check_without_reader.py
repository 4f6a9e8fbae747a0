import asyncio
import subprocess
import sys

import pytest
from pipeline_stories import PAY, PAYMENT, chat, outcome, slot, text, tool

from askgate import Gate, InputError, Settings

gate = Gate()
SEND = chat("Send Mia 80 dollars")
CALL = {"to": "Mia", "amount": 80}


def test_a_stated_call_runs_and_each_slot_has_its_quote():
    verdict = gate.check(SEND, PAY, CALL)
    assert (verdict.action, verdict.arguments, verdict.warnings) == ("execute", CALL, [])
    assert slot(verdict, "amount").source == "user"
    assert "80" in slot(verdict, "amount").quote
    assert verdict.usage.model_calls == 0


def test_a_guessed_amount_crosses_the_red_line():
    verdict = gate.check(chat("Send Mia some money"), PAY, CALL)
    assert (verdict.action, verdict.unresolved, verdict.red_line) == ("ask", ["amount"], True)


@pytest.mark.parametrize("unset", [{}, {"memo": None}, {"memo": ""}])
def test_an_unset_optional_argument_changes_nothing_even_at_the_strictest_settings(unset):
    speed = text("how fast", enum=["standard", "instant"], default="standard")
    pay = tool("pay", "Send money", PAYMENT, {"memo": text("a note"), "speed": speed})
    verdict = Gate(settings=Settings(low=0, high=0.01)).check(SEND, pay, CALL | unset)
    assert (verdict.action, verdict.uncertainty) == ("execute", 0)


@pytest.mark.parametrize(
    ("read_only", "speed", "severity", "action"),
    [(False, "instant", 0.7, "ask"), (True, "instant", 0.3, "assume"), (False, "standard", 0.3, "execute")],
)
def test_an_optional_argument_weighs_more_when_the_agent_sets_it_on_an_irreversible_tool(
    read_only, speed, severity, action
):
    optional = {"speed": text("how fast", enum=["standard", "instant"], default="standard")}
    verdict = gate.check(SEND, tool("pay", "Pay", PAYMENT, optional, read_only=read_only), CALL | {"speed": speed})
    assert (slot(verdict, "speed").severity, verdict.action) == (severity, action)


def test_a_required_argument_left_out_runs_with_its_default_and_the_card_says_so():
    pay = tool("pay", "Send money", PAYMENT | {"rail": text("payment rail", default="ach")})
    verdict = gate.check(SEND, pay, CALL)
    assert verdict.cleared
    assert verdict.arguments == CALL | {"rail": "ach"}
    assert [line.slot for line in verdict.card.guessed] == ["rail"]
    assert slot(verdict, "rail").trust == 0.9


def test_the_hosts_hints_reach_the_slot_and_its_question():
    hinted = text("branch") | {"x-askgate": {"kind": "epistemic", "severity": 0.8, "question": "Which branch?"}}
    verdict = gate.check(SEND, tool("pay", "Send money", PAYMENT | {"branch": hinted}), CALL)
    assert (slot(verdict, "branch").kind, slot(verdict, "branch").severity) == ("epistemic", 0.8)
    assert [question.text for question in verdict.questions] == ["Which branch?"]


def test_two_equal_readings_at_least_halve_the_clarity():
    book = tool("book", "Book a room", {"day": text("day of arrival", format="date")})
    verdict = gate.check(chat("Book it for 03/04/2027"), book, {"day": "2027-03-04"}, now="2027-01-10")
    day = slot(verdict, "day")
    assert (day.doubt, day.clarity) == ("ambiguous", min(day.confidence, 0.5))


@pytest.mark.parametrize("read_only", [False, True])
def test_a_tool_marked_confirm_waits_for_agreement_to_these_arguments(read_only):
    pay = tool("pay", "Send money", PAYMENT, read_only=read_only, confirm=True)
    assert gate.check(SEND, pay, CALL).unresolved == ["$action"]
    agreed = gate.check(chat("Send Mia 80 dollars", "Shall I send 80 dollars to Mia?", "Yes"), pay, CALL)
    assert (agreed.action, slot(agreed, "$action").source) == ("execute", "user")


def test_a_user_who_calls_it_off_gets_a_refusal():
    assert gate.check(chat("Send Mia 80 dollars", "On it.", "Stop, don't send it."), PAY, CALL).action == "refuse"


def test_with_no_call_yet_code_fills_what_it_can_and_asks_for_the_rest():
    pay = tool("pay", "Send money", {"amount": PAYMENT["amount"], "email": text("their address", format="email")})
    verdict = gate.check(chat("Send 80 dollars"), pay)
    assert (verdict.arguments, verdict.unresolved) == ({"amount": 80}, ["email"])


def test_empty_arguments_are_a_call_and_are_not_filled():
    verdict = gate.check(SEND, PAY, {})
    assert (verdict.arguments, sorted(verdict.unresolved)) == ({}, ["amount", "to"])


@pytest.mark.parametrize(("request_", "word"), [("Plan my trip", "tell me"), ("帮我规划旅行", "需求")])
def test_an_open_request_is_held_back_and_says_that_it_needs_a_reader(request_, word):
    verdict = gate.check(request_)
    assert not verdict.cleared
    assert "needs a reader" in verdict.warnings[0]
    assert word in verdict.questions[0].text


def test_acheck_agrees_with_check_and_each_verdict_has_its_own_id():
    one, other = gate.check(SEND, PAY, CALL), asyncio.run(gate.acheck(SEND, PAY, CALL))
    assert outcome(one) == outcome(other)
    assert one.id != other.id


def test_facts_and_now_are_evidence():
    close = tool("close", "Close an account", {"account": text("account id"), "day": text("day", format="date")})
    call = {"account": "AC-7731", "day": "2027-01-13"}
    verdict = gate.check("Close my account tomorrow", close, call, now="2027-01-12", facts={"account": "AC-7731"})
    assert (verdict.action, slot(verdict, "account").source) == ("execute", "fact")


def test_settings_may_be_a_path(tmp_path):
    Settings(low=0.35).save(tmp_path / "settings.json")
    assert Gate(settings=tmp_path / "settings.json").settings.low == 0.35
    assert Gate(settings=str(tmp_path / "settings.json")).settings.low == 0.35


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"reader": "nnoe"}, "reader is 'nnoe'"),
        ({"reader": ""}, "reader is ''"),
        ({"reader": 3}, "reader is of type int"),
        ({"settings": 0.5}, "settings is of type float"),
        ({"settings": "no-such-file.json"}, "no-such-file.json"),
        ({"trusted_tools": "get_order"}, "list of tool names"),
        ({"timeout": 0}, "timeout is 0"),
    ],
)
def test_a_bad_option_is_named(options, named):
    with pytest.raises(InputError, match=named):
        Gate(**options)


def test_arguments_need_a_tool():
    with pytest.raises(InputError, match="without a tool"):
        gate.check(SEND, arguments=CALL)


def test_neither_importing_nor_a_code_only_check_loads_a_heavy_library():
    program = f"""
import sys, askgate
assert not {{"dspy", "litellm", "optuna", "torch"}} & set(sys.modules)
askgate.Gate().check({SEND}, {PAY}, {CALL})
heavy = {{"asyncio", "dspy", "litellm", "numpy", "optuna", "sqlalchemy", "torch", "askgate.metrics", "askgate.policy"}}
assert not heavy & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
