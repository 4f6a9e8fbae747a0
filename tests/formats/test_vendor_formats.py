import json
from pathlib import Path
from typing import get_args

import botocore.session
import pytest
from botocore.validate import validate_parameters
from google.genai import types as gemini
from mcp import types as mcp
from openai.types.realtime import RealtimeConversationItemUserMessage
from openai.types.responses import ResponseInputItem, ResponseOutputItem

from askgate import Gate
from askgate.errors import InputError
from askgate.inputs.messages import read_messages
from askgate.inputs.tools import read_tool

REQUEST, ORDER = "Cancel my kettle order", {"order_id": "W-9032", "item": "kettle"}
PAYMENT = {
    "type": "object",
    "properties": {"to": {"type": "string"}, "amount": {"type": "number"}},
    "required": ["to", "amount"],
}
VERCEL = json.loads(Path(__file__).with_name("vercel_messages.ts").read_text().partition("} = ")[2].rstrip(";\n"))
CONVERSE = botocore.session.get_session().get_service_model("bedrock-runtime")
EIGHTY = {"to": "Mia", "amount": 80}


def cancel_order(order_id: str):
    """Cancel an order."""


def pay(to: str, amount: float):
    """Send money."""


def cancels(messages):
    return Gate().check(messages, cancel_order, {"order_id": "W-9032"}).cleared


def bedrock(shape, value):
    validate_parameters(value, CONVERSE.shape_for(shape))
    return value


def bedrock_story(content, status="success"):
    use = {"toolUseId": "c1", "name": "find", "input": {"item": "kettle"}}
    story = [
        {"role": "user", "content": [{"guardContent": {"text": {"text": REQUEST}}}]},
        {"role": "assistant", "content": [{"reasoningContent": {"reasoningText": {"text": "W-1"}}}, {"toolUse": use}]},
        {"role": "user", "content": [{"toolResult": {"toolUseId": "c1", "content": content, "status": status}}]},
    ]
    return [bedrock("Message", message) for message in story]


def gemini_story(response, role="user"):
    call = gemini.Part.from_function_call(name="find", args={"item": "kettle"})
    return [
        gemini.Content(parts=[gemini.Part(text=REQUEST)]),
        gemini.ModelContent([gemini.Part(text="It may be W-1.", thought=True), call]),
        gemini.Content(role=role, parts=[gemini.Part.from_function_response(name="find", response=response)]),
    ]


def mcp_story(result):
    return [*VERCEL["model"][:2], {"role": "tool", "tool_call_id": "c1", "content": result}]


def mcp_forms(**fields):
    result = mcp.CallToolResult(**fields)
    return [result, result.model_dump(), result.model_dump(by_alias=True), result.model_dump_json(by_alias=True)]


WRAPPER = {"result": json.dumps(ORDER)}


@pytest.mark.parametrize(
    "messages",
    [
        VERCEL["model"],
        VERCEL["ui"],
        bedrock_story([{"json": ORDER}]),
        bedrock_story([{"text": json.dumps(ORDER)}]),
        gemini_story(ORDER),
        gemini_story({"output": ORDER}, role="tool"),
        [each.model_dump() for each in gemini_story({"result": ORDER})],
        [each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in gemini_story(ORDER)],
        *map(mcp_story, mcp_forms(content=[], structured_content=ORDER)),
        *map(mcp_story, mcp_forms(content=[mcp.TextContent(text="Found.")], structured_content=WRAPPER)),
        *map(mcp_story, [WRAPPER, json.dumps(WRAPPER), [mcp.TextContent(text=json.dumps(WRAPPER))]]),
    ],
)
def test_every_vendor_tells_the_same_story(messages):
    user, agent, result = read_messages(messages)
    assert (user.role, user.text, agent.role, agent.text) == ("user", REQUEST, "assistant", "")
    assert [(call.name, call.arguments) for call in agent.calls] == [("find", {"item": "kettle"})]
    assert (result.role, json.loads(result.text), result.answers) == ("tool", ORDER, agent.calls[0])
    assert cancels(messages)


@pytest.mark.parametrize(
    "messages",
    [
        *([*VERCEL["model"][:2], failure] for failure in VERCEL["failures"]),
        bedrock_story([{"json": ORDER}], "error"),
        gemini_story({"error": ORDER}),
        *map(mcp_story, mcp_forms(content=[], structured_content=ORDER, is_error=True)),
        *map(mcp_story, mcp_forms(content=[mcp.TextContent(text="No.")], structured_content=ORDER, is_error=True)),
    ],
)
def test_an_error_is_no_evidence(messages):
    assert read_messages(messages)[-1].failed
    assert not cancels(messages)


def test_a_grounding_source_is_not_the_users_words():
    source = {"guardContent": {"text": {"text": "Send Mia 80 dollars", "qualifiers": ["grounding_source"]}}}
    message = bedrock("Message", {"role": "user", "content": [source, {"text": "Sum this up"}]})
    assert [each.text for each in read_messages([message])] == ["Sum this up"]


DECLARATION = gemini.FunctionDeclaration(name="pay", description="Send money.", parameters=PAYMENT)
TOOL_SPEC = {"name": "pay", "description": "Send money.", "inputSchema": {"json": PAYMENT}}


@pytest.mark.parametrize(
    "tool",
    [
        bedrock("Tool", {"toolSpec": TOOL_SPEC}),
        TOOL_SPEC,
        DECLARATION,
        DECLARATION.model_dump(),
        gemini.Tool(function_declarations=[DECLARATION]),
        gemini.Tool(function_declarations=[DECLARATION]).model_dump(mode="json", by_alias=True, exclude_none=True),
        gemini.FunctionDeclaration(name="pay", parameters_json_schema=PAYMENT),
        gemini.FunctionDeclaration(name="pay", parameters_json_schema=PAYMENT).model_dump(by_alias=True),
        {"name": "pay", "inputSchema": {"jsonSchema": PAYMENT}},
    ],
)
def test_a_vendors_schema_binds_the_call(tool):
    assert read_tool(tool).name == "pay"
    assert Gate().check("Send Mia some money", tool, {"to": "Mia"}).unresolved == ["amount"]
    assert Gate().check("Send Mia 80 dollars", tool, EIGHTY).cleared


def test_geminis_keywords_become_json_schemas():
    names = gemini.Schema(type="ARRAY", max_items=2, items=gemini.Schema(any_of=[gemini.Schema(type="STRING")]))
    tool = gemini.FunctionDeclaration(name="invite", parameters={"type": "OBJECT", "properties": {"max_items": names}})
    expected = {"type": "array", "maxItems": 2, "items": {"anyOf": [{"type": "string"}]}}
    assert read_tool(tool).schema["properties"] == {"max_items": expected}
    assert read_tool(gemini.FunctionDeclaration(name="ping")).schema == {}
    with pytest.raises(InputError, match="declares 2 functions"):
        read_tool(gemini.Tool(function_declarations=[tool, DECLARATION]))


def spoken(transcript):
    content = [{"type": "input_audio", "transcript": transcript}]
    return RealtimeConversationItemUserMessage(type="message", role="user", content=content)


@pytest.mark.parametrize(
    "correction",
    [
        spoken("Sorry, make it 60"),
        gemini.UserContent([gemini.Part(audio_transcription=gemini.Transcription(text="Sorry, make it 60"))]),
    ],
)
def test_a_spoken_correction_counts(correction):
    messages = ["Send Mia 80 dollars", correction]
    assert Gate().check(messages, pay, EIGHTY).unresolved == ["amount"]
    assert Gate().check(messages, pay, {"to": "Mia", "amount": 60}).cleared


def test_every_item_type_of_the_responses_api_is_known():
    models = [model for union in (ResponseInputItem, ResponseOutputItem) for model in get_args(get_args(union)[0])]
    kinds = {kind for model in models for kind in get_args(model.model_fields["type"].annotation)}
    items = [{"type": kind} for kind in kinds if isinstance(kind, str) and kind != "message"]
    items.append({"type": "additional_tools", "role": "developer", "tools": []})
    assert len(items) > 30
    assert [each.unread for each in read_messages(items) if each.unread] == []


def test_an_unknown_item_is_skipped_with_a_warning():
    verdict = Gate().check(["Send Mia 80 dollars", {"type": "hologram", "text": "No, 60"}], pay, EIGHTY)
    assert verdict.cleared and "'hologram'" in verdict.warnings[0]


@pytest.mark.parametrize("thread", [None, "t1"])
@pytest.mark.parametrize(
    "unreadable",
    [
        {"type": "gesture", "role": "user"},
        {"role": "user", "content": [{"type": "input_gesture"}]},
        spoken(None),
        gemini.UserContent([gemini.Part.from_bytes(data=b"RIFF", mime_type="audio/wav")]),
    ],
)
def test_what_the_user_sent_unread_holds_an_irreversible_call_until_they_confirm(unreadable, thread):
    gate, messages = Gate(), ["Send Mia 80 dollars", unreadable]
    held = gate.check(messages, pay, EIGHTY, thread=thread)
    assert held.unresolved == ["$action"] and held.warnings
    assert gate.answer(held.id, {"$action": True}).cleared
    assert Gate(hints={"tools": {"pay": {"irreversible": False}}}).check(messages, pay, EIGHTY).cleared


def test_only_a_yes_after_what_was_unread_confirms():
    proposal = [{"role": "assistant", "content": "Shall I send Mia 80 dollars?"}, "Yes"]
    assert Gate().check(["Send Mia 80 dollars", spoken(None), *proposal], pay, EIGHTY).cleared
    assert not Gate().check(["Send Mia 80 dollars", *proposal, spoken(None)], pay, EIGHTY).cleared


def test_speech_that_comes_after_a_confirmation_holds_the_call_again():
    gate, messages = Gate(), ["Send Mia 80 dollars", spoken(None)]
    held = gate.check(messages, pay, EIGHTY, thread="t1", call_id="c1")
    assert gate.answer(held.id, {"$action": True}).cleared
    assert not gate.check([*messages, spoken(None)], pay, EIGHTY, thread="t1", call_id="c1").cleared
