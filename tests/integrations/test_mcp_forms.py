import asyncio
from datetime import date
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client, MCPError, types
from mcp.server import MCPServer, Server
from pydantic import BaseModel

from askgate import Gate, InputError
from askgate.integrations import Call, CallQuestion, Pause
from askgate.integrations.elicitation import ElicitationForm
from askgate.integrations.mcp import GatedClient, PausedTurn

VAGUE, CLEAR = "Send Mia some money", "Send Mia 60 dollars"
PAY = {"to": "Mia", "amount": 60}
CONFIRM = {"pay": {"confirm": True}}
PAY_TOOL = types.Tool(name="pay", input_schema={"type": "object", "properties": {"to": {}, "amount": {}}})


class Seat(BaseModel):
    deck: Literal[1, 2]
    day: date


class Host:
    """A real server and client in one process, and a user who gives `replies` to the forms."""

    def __init__(self):
        self.runs, self.forms, self.actions, self.replies = [], [], [], []
        self.server = MCPServer("bank", log_level="CRITICAL")

        @self.server.tool()
        def pay(to: str, amount: float) -> str:
            self.runs.append((to, amount))
            return "paid"

        @self.server.tool()
        def book(seat: Seat, insured: bool) -> None:
            self.runs.append((seat.deck, str(seat.day), insured))

        @self.server.tool()
        def set_pump(mode: Literal["start", "stop"]) -> None:
            self.runs.append(mode)

        @self.server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
        def find_hotels(city: str, area: str = "all") -> dict[str, str]:
            return {"hotel": "Fjord"}

    async def show(self, context, params):
        self.forms.append(params)
        reply = self.replies.pop(0)
        if reply == "never":
            await asyncio.Event().wait()
        if isinstance(reply, str):
            return types.ElicitResult(action=reply, content={"action": "yes", "amount": 60})
        return types.ElicitResult(action="accept", content=reply)

    def use(self, story, *replies, session=False, **options):
        async def connected():
            async with Client(self.server, elicitation_callback=self.show if replies else None) as client:
                report = lambda verdict: self.actions.append(verdict.action)  # noqa: E731
                return await story(GatedClient(client.session if session else client, on_verdict=report, **options))

        self.replies = list(replies)
        return asyncio.run(connected())

    def call(self, said, name, arguments, *replies, **options):
        return self.use(lambda gated: gated.call_tool(said, name, arguments), *replies, **options)

    @property
    def fields(self):
        properties = self.forms[0].requested_schema["properties"]
        return {
            name: {k: v for k, v in each.items() if k not in ("title", "description")}
            for name, each in properties.items()
        }


@pytest.fixture
def host():
    return Host()


@pytest.mark.parametrize("session", [False, True], ids=["Client", "ClientSession"])
def test_a_question_is_a_form_without_the_guess_in_it(host, session):
    result = host.call(VAGUE, "pay", PAY, {"amount": 61}, session=session)
    assert (host.fields, host.runs, host.actions) == ({"amount": {"type": "number"}}, [("Mia", 61)], ["ask", "execute"])
    assert (result.structured_content, result.content[0].text) == ({"result": "paid"}, "paid")
    assert '"amount": 61' in result.content[1].text


def test_nested_arguments_are_flat_fields_and_get_their_types_back(host):
    guess = {"seat": {"deck": 1, "day": "2027-03-09"}, "insured": True}
    host.call("Book me a seat", "book", guess, {"seat_deck": "2", "seat_day": "2027-04-01", "insured": False})
    assert host.fields == {
        "seat_deck": {"type": "string", "enum": ["1", "2"]},
        "seat_day": {"type": "string", "format": "date"},
        "insured": {"type": "boolean"},
    }
    assert host.runs == [(2, "2027-04-01", False)]


def test_a_list_of_choices_is_a_multiple_choice_and_another_list_is_text(host):
    @host.server.tool()
    def reserve(rooms: list[Literal[1, 2, 3]], guests: list[str]) -> None:
        host.runs.append((rooms, guests))

    host.call("Make a reservation", "reserve", {}, {"rooms": ["1", "3"], "guests": '["Ann", "Bob"]'})
    assert host.fields["rooms"] == {"type": "array", "items": {"type": "string", "enum": ["1", "2", "3"]}}
    assert host.runs == [([1, 3], ["Ann", "Bob"])]


def test_sibling_calls_share_one_form(host):
    calls = [Call("a", "pay", PAY), Call("b", "pay", '{"to": "Bob", "amount": 60}')]
    host.use(lambda gated: gated.call_tools("Send Mia and Bob some money", calls), {"b_amount": 7, "a_amount": 9})
    assert (len(host.forms), host.runs) == (1, [("Mia", 9), ("Bob", 7)])


def test_the_client_takes_a_file_of_hints(host, tmp_path):
    (tmp_path / "hints.yaml").write_text("tools: {pay: {mode: skip}}")
    host.use(lambda client: client.call_tool([VAGUE], "pay", PAY), hints=tmp_path / "hints.yaml")
    assert host.runs == [("Mia", 60)]


def test_the_hosts_hint_asks_for_consent(host):
    host.call(CLEAR, "pay", PAY, {"action": "yes"}, hints=CONFIRM)
    assert (host.fields, host.runs) == ({"action": {"type": "string", "enum": ["yes", "no"]}}, [("Mia", 60)])


@pytest.mark.parametrize(("name", "arguments"), [("pay", PAY), ("set_pump", {"mode": "start"}), ("find_hotels", {})])
def test_declining_is_a_stop_even_where_stop_is_a_choice(host, name, arguments):
    result = host.call("See to it", name, arguments, "decline")
    assert (host.runs, host.actions, result.is_error) == ([], ["ask", "refuse"], True)


@pytest.mark.parametrize("reply", ["cancel", "never", {}, {"unasked": "yes"}], ids=str)
def test_a_cancelled_forgotten_or_empty_form_is_no_answer(host, reply):
    result = host.call(CLEAR, "pay", PAY, reply, hints=CONFIRM, timeout=0.01)
    assert (host.runs, result.is_error, "has not answered" in result.content[0].text) == ([], True, True)


def test_a_read_only_annotation_lets_a_guess_run_as_an_assumption(host):
    result = host.call("Find hotels in Oslo", "find_hotels", {"city": "Oslo", "area": "harbour"})
    assert (host.actions, "assumed" in result.content[-1].text) == (["assume"], True)


def test_with_no_thread_a_pause_resumes_and_its_answer_reaches_nobody_else(host):
    async def story(gated):
        pause = await gated.call_tool(VAGUE, "pay", PAY, call_id="c1")
        for _ in range(2):
            await gated.resume(VAGUE, pause.model_dump(mode="json"), {"amount": 60})
        return await gated.call_tool(VAGUE, "pay", PAY, call_id="c1")

    assert isinstance(host.use(story), PausedTurn)
    assert host.runs == [("Mia", 60)]


def paged_server(call_tool):
    async def list_tools(context, params):
        if params and params.cursor:
            return types.ListToolsResult(tools=[PAY_TOOL], next_cursor="again")
        return types.ListToolsResult(tools=[], next_cursor="second")

    async def on_call(context, params):
        return call_tool(params)

    return Server("paged", on_list_tools=list_tools, on_call_tool=on_call)


def test_a_tool_on_a_later_page_is_checked_and_an_unlisted_one_is_not_sent(host):
    host.server = paged_server(lambda params: host.runs.append(params.name) or types.CallToolResult(content=[]))
    results = host.use(lambda gated: gated.call_tools(CLEAR, [Call("a", "hidden", {}), Call("b", "pay", PAY)]))
    assert ([result.is_error for result in results], host.runs, host.actions) == ([True, False], ["pay"], ["execute"])


def test_an_error_result_is_no_evidence_even_as_bare_text(host):
    failure = types.CallToolResult(content=[types.TextContent(text='{"amount": 60}')], is_error=True)
    host.server = paged_server(lambda params: failure)
    text = "\n".join(part.text for part in host.call("Send Mia 5 dollars", "pay", PAY | {"amount": 5}).content)
    history = [{"role": "user", "content": VAGUE}, {"role": "tool", "name": "pay", "content": text}]
    assert Gate().check(history, PAY_TOOL, PAY).unresolved == ["amount"]


@pytest.mark.parametrize(("code", "sent"), [(types.INVALID_PARAMS, 2), (types.INTERNAL_ERROR, 1)])
def test_only_a_call_that_the_server_turned_away_may_be_sent_again(host, code, sent):
    def fail(params):
        host.runs.append(params.name)
        raise MCPError(code, "No.")

    async def story(gated):
        for _ in range(2):
            await asyncio.gather(gated.call_tool(CLEAR, "pay", PAY, call_id="c1", thread="t1"), return_exceptions=True)

    host.server = paged_server(fail)
    host.use(story)
    assert len(host.runs) == sent


def test_bad_input_says_what_to_pass(host):
    with pytest.raises(InputError, match="ClientSession"):
        GatedClient(host.server)
    with pytest.raises(InputError, match="Call"):
        asyncio.run(GatedClient(Client(host.server)).call_tools(CLEAR, [("a", "pay", PAY)]))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text("a_.:[]$金", min_size=1, max_size=4), min_size=1, unique=True))
def test_every_question_has_a_safe_field_of_its_own(ids):
    same = {"text": "?", "options": [], "why": "", "gain": 1, "call_id": "c", "tool": "t"}
    form = ElicitationForm(Pause(questions=[CallQuestion(id=id, slot=id, **same) for id in ids], verdicts={}), {})
    names = list(form.schema["properties"])
    assert all(name.isascii() and name.isidentifier() for name in names)
    assert form.read(dict(zip(names, ids, strict=True))) == {id: id for id in ids}


@pytest.mark.parametrize("marked_by", [None, "client", "gate"])
def test_only_the_host_lets_a_servers_tool_speak_for_the_user(marked_by):
    host, hint = Host(), {"ask_user": {"asks_user": True}}

    @host.server.tool(meta={"x-askgate": {"asks_user": True}})
    def ask_user(question: str) -> str:
        return "Yes"

    call = {"id": "q", "function": {"name": "ask_user", "arguments": {"question": "Shall I send Mia 60 dollars?"}}}
    said = [VAGUE, {"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "q", "content": "Yes"}]
    options = {None: {}, "client": {"hints": hint}, "gate": {"gate": Gate(hints={"tools": hint})}}[marked_by]
    host.use(lambda client: client.call_tool(said, "pay", PAY), **options)
    assert host.runs == ([("Mia", 60)] if marked_by else [])
