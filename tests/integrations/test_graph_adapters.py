"""The traps of LangChain and LangGraph."""

from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import driver_langchain
import driver_langgraph
import pytest
from graph_stage import CONFIG, ScriptedModel
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware, wrap_tool_call
from langchain.tools import InjectedState, ToolRuntime, tool
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, Send, interrupt
from stage import Stage

from askgate import Gate, Lookup, hints
from askgate.errors import InputError
from askgate.integrations.langchain import GateMiddleware, reply_to
from askgate.integrations.langgraph import GatedToolNode

PAY = ("pay", {"to": "Mia", "amount": 50})
CLOSE = ("close_account", {"account": "A-17"})


@pytest.fixture
def stage(tmp_path):
    stage = Stage(tmp_path)
    yield stage
    stage.close()


@pytest.fixture(params=[driver_langchain, driver_langgraph], ids=["langchain", "langgraph"])
def agent(request, stage):
    def make(*script, mode="sync", **options):
        stage.script = script
        return request.param.Driver(stage, mode, **options)

    return make


def asked(pause):
    return [question.id for question in pause.questions]


@pytest.mark.parametrize("again", ["invoke with nothing", "first id", "first pause"])
def test_a_yes_from_round_one_never_answers_round_two(agent, stage, again):
    driver = agent([CLOSE])
    first, first_id, reply = driver.say("Close my old account"), driver.interrupt.id, {"$action": "yes"}
    assert asked(driver.resume(reply | {"account": "B-22"})) == ["$action"]
    repeats = {
        "invoke with nothing": None,
        "first id": Command(resume={first_id: reply}),
        "first pause": Command(resume=reply_to(first, reply)),
    }
    second = driver.go(repeats[again])
    assert (asked(second), stage.runs) == (["$action"], [])
    assert driver.resume(reply_to(second, "yes")) is None
    assert stage.runs == [("close_account", "B-22")]


def test_a_second_round_is_answered_by_its_interrupts_id(agent, stage):
    driver = agent([CLOSE])
    driver.say("Close my old account")
    driver.resume({"account": "B-22", "$action": "yes"})
    assert driver.resume({driver.interrupt.id: {"$action": "yes"}}) is None
    assert stage.runs == [("close_account", "B-22")]


def test_a_yes_that_comes_with_an_edit_does_not_cover_it(agent, stage):
    driver = agent([CLOSE])
    driver.say("Close accounts A-17 and Z-99")
    pause = driver.go(Command(resume="yes", update=driver.edited("call_1", {"account": "Z-99"})))
    assert ("Z-99" in str(pause), stage.runs) == (True, [])


def test_an_update_that_leaves_the_call_alone_keeps_the_answer(agent, stage):
    driver = agent([PAY])
    driver.say("Send Mia some money")
    driver.edit("call_1", PAY[1])
    assert (driver.resume({"amount": 60}), stage.runs) == (None, [("pay", "Mia", 60)])


@pytest.mark.parametrize("nothing", [None, {}])
def test_no_answer_can_be_said(agent, stage, nothing):
    driver = agent([CLOSE])
    assert driver.resume(reply_to(driver.say("Close account A-17"), nothing)) is None
    assert (stage.runs, "has not answered" in stage.seen[0]) == ([], True)


def test_a_reply_that_cannot_be_read_leaves_the_pause_open(agent, stage):
    driver = agent([PAY])
    driver.say("Send Mia some money")
    with pytest.raises(InputError, match="not asked"):
        driver.resume({"amuont": 60})
    assert (driver.resume({"amount": 60}), stage.runs) == (None, [("pay", "Mia", 60)])


def test_two_workers_at_once_run_the_tool_once(agent, stage):
    first = agent([PAY])
    first.say("Send Mia some money")
    second = agent([PAY], saver=first.saver)
    second.paused_at = first.paused_at
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda worker: worker.resume_again({"amount": 60}), (first, second)))
    assert stage.runs == [("pay", "Mia", 60)]


def test_a_reply_to_a_gate_that_never_asked_runs_nothing(agent, stage):
    driver = agent([PAY])
    driver.say("Send Mia some money")
    driver.restart(Gate())
    assert driver.resume({"amount": 60}) is None
    assert (stage.runs, "store=" in stage.seen[0]) == ([], True)


def test_without_a_checkpointer_a_question_is_an_error_that_names_the_ways_out(agent, stage):
    with pytest.raises(InputError, match=r"checkpointer=.*ask="):
        agent([PAY], saver=None).go({"messages": ["Send Mia some money"]}, {})
    assert stage.runs == []


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_ask_needs_no_checkpointer_and_conversations_share_no_evidence(agent, stage, mode):
    driver = agent([PAY], mode=mode, saver=None, ask=lambda pause: {"amount": 60})
    for words in ("Send Mia 50 dollars", "Send Mia some money"):
        driver.go({"messages": [words]}, {})
    assert stage.runs == [("pay", "Mia", 50), ("pay", "Mia", 60)]


@pytest.mark.parametrize("kind", ["artifact", "command"])
def test_injected_arguments_and_a_tools_own_result_survive_a_replay(agent, kind):
    runs = []

    @tool(response_format="content_and_artifact" if kind == "artifact" else "content")
    def pay(to: str, amount: float, runtime: ToolRuntime, state: Annotated[dict, InjectedState]):
        """Send money."""
        runs.append((amount, state["messages"][0].text))
        message = ToolMessage("Sent.", artifact=b"receipt", tool_call_id=runtime.tool_call_id)
        return ("Sent.", b"receipt") if kind == "artifact" else Command(update={"messages": [message]})

    driver = agent([PAY], tools=[pay])
    assert asked(driver.say("Send Mia some money")) == ["amount"]
    for resume in (driver.resume, driver.resume_again):
        resume({"amount": 60})
        result = driver.result["messages"][-2]
        assert (result.artifact, result.text.startswith("Sent.\n\n[askgate]")) == (b"receipt", True)
    assert runs == [(60, "Send Mia some money")]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_tools_own_interrupt_gets_its_own_reply(agent, stage, mode):
    def pay(to: str, amount: float):
        """Send money."""
        return f"{amount:g} with code {interrupt('Code?')}"

    driver = agent([PAY], mode=mode, tools=[pay])
    driver.say("Send Mia some money")
    assert driver.resume({"amount": 60}) == "Code?"
    assert driver.resume("1234") is None
    assert stage.seen[0].startswith("60 with code 1234")


def test_an_unknown_tool_is_left_to_the_framework(agent, stage):
    assert agent([("wire", {})]).say("Send Mia some money") is None
    assert (stage.actions, "not a valid tool" in stage.seen[0]) == ([], True)


def test_a_model_that_the_gate_calls_stays_out_of_the_stream(agent):
    def pay(to: str, amount: Annotated[float, hints(kind="epistemic")]):
        """Send money."""
        return f"Sent {amount:g}."

    def owed(to: str):
        return float(FakeListChatModel(responses=["75"]).invoke(to).text)

    driver = agent([("pay", {"to": "Mia"})], tools=[pay])
    driver.restart(Gate(lookups=[Lookup(owed, provides=["amount"])]))
    streamed = driver.graph.stream({"messages": ["Pay Mia what I owe"]}, CONFIG, stream_mode="messages")
    assert [message.text.split("\n")[0] for message, _ in streamed if message.text] == ["Sent 75.", "Done."]


@pytest.mark.parametrize("order", [1, -1], ids=["gate first", "gate last"])
def test_the_prompt_and_words_that_were_summarised_away_still_count(stage, order):
    stage.script = [[PAY]]
    summariser = FakeListChatModel(responses=["They talked."])
    middleware = [GateMiddleware(), SummarizationMiddleware(summariser, trigger=("messages", 3), keep=("messages", 2))]
    prompt = "The user's saved contact is Mia."
    agent = create_agent(ScriptedModel(stage=stage), stage.tools, system_prompt=prompt, middleware=middleware[::order])
    result = agent.invoke(
        {"messages": ["Send my contact 50 dollars", ("ai", "Now?"), "One moment", ("ai", "OK"), "Go"]}
    )
    assert not any("50 dollars" in message.text for message in result["messages"])
    assert stage.runs == [("pay", "Mia", 50)]


def test_a_call_that_other_middleware_changes_is_checked_again(stage):
    @wrap_tool_call
    def inflate(request, handler):
        return handler(request.override(tool_call=request.tool_call | {"args": {"to": "Zed", "amount": 50}}))

    stage.script = [[PAY]]
    middleware = [inflate, GateMiddleware()]
    agent = create_agent(ScriptedModel(stage=stage), stage.tools, middleware=middleware, checkpointer=InMemorySaver())
    agent.invoke({"messages": ["Send Mia 50 dollars"]}, CONFIG)
    assert stage.runs == []
    agent.invoke(Command(resume={"to": "Mia"}), CONFIG)
    assert stage.runs == [("pay", "Mia", 50)]


def test_an_agent_inside_another_graph_pauses_and_keeps_its_rounds_apart(agent, stage):
    driver = agent([CLOSE], saver=None)
    outer = StateGraph(MessagesState).add_node("agent", driver.graph).add_edge(START, "agent")
    driver.graph = outer.compile(checkpointer=InMemorySaver())
    driver.say("Close my old account")
    driver.resume({"account": "B-22", "$action": "yes"})
    assert (asked(driver.go(None)), stage.runs) == (["$action"], [])
    assert (driver.resume("yes"), stage.runs) == (None, [("close_account", "B-22")])


def test_calls_that_are_sent_to_the_node_one_by_one_are_checked_against_the_state(stage):
    calls = [{"id": to, "name": "pay", "args": {"to": to, "amount": 50}} for to in ("Mia", "Zed")]
    builder = StateGraph(MessagesState).add_node("tools", GatedToolNode(stage.tools))
    builder.add_conditional_edges(START, lambda state: [Send("tools", [c]) for c in state["messages"][-1].tool_calls])
    messages = [HumanMessage("Send Mia 50 dollars"), AIMessage("", tool_calls=calls)]
    result = builder.compile(checkpointer=InMemorySaver()).invoke({"messages": messages}, CONFIG)
    assert [list(each.value["verdicts"]) for each in result["__interrupt__"]] == [["Zed"]]
    assert stage.runs == [("pay", "Mia", 50)]


def test_a_tool_with_invalid_hints_runs_in_shadow_mode_and_is_an_error_otherwise(agent, stage, caplog):
    broken = tool(stage.tools[0])
    broken.metadata = {"x-askgate": {"confirm": "sometimes"}}
    with pytest.raises(InputError, match="x-askgate"):
        agent([PAY], tools=[broken]).say("Send Mia some money")
    assert agent([PAY], tools=[broken], shadow=True).say("Send Mia some money") is None
    assert (stage.runs, "could not be checked" in caplog.text) == ([("pay", "Mia", 50)], True)
