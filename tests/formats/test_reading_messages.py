import json
from datetime import date

import pytest
from anthropic import types as anthropic
from langchain_core import messages as lc
from langchain_core.load import dumpd
from mcp.types import CallToolResult, TextContent
from openai.types import responses
from openai.types.chat import ChatCompletionMessage

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.messages import Message, ToolCall, read_messages

CALL = ToolCall("c1", "find_order", {"number": 7})
STORY = [
    ("system", "Be brief.", (), None),
    ("user", "Where is order 7?", (), None),
    ("assistant", "", (CALL,), None),
    ("tool", "In Oslo", (), CALL),
    ("assistant", "It is in Oslo.", (), None),
]
CHAT_CALL = {"id": "c1", "type": "function", "function": {"name": "find_order", "arguments": '{"number": 7}'}}
CHAT = [
    {"role": "developer", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Where is order 7?"}]},
    ChatCompletionMessage(role="assistant", content=None, tool_calls=[CHAT_CALL]),
    {"role": "tool", "tool_call_id": "c1", "content": "In Oslo"},
    ChatCompletionMessage(role="assistant", content="It is in Oslo."),
]
RESPONSES = [
    {"type": "message", "role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "input_text", "text": "Where is order 7?"}]},
    responses.ResponseReasoningItem(id="r", type="reasoning", summary=[{"type": "summary_text", "text": "Hmm"}]),
    responses.ResponseFunctionToolCall(
        type="function_call", id="fc_1", call_id="c1", name="find_order", arguments='{"number": 7}'
    ),
    {"type": "function_call_output", "call_id": "c1", "output": "In Oslo"},
    responses.ResponseOutputMessage(
        id="m",
        type="message",
        role="assistant",
        status="completed",
        content=[{"type": "output_text", "text": "It is in Oslo.", "annotations": []}],
    ),
]
ANTHROPIC = [
    {"role": "system", "content": [{"type": "text", "text": "Be brief."}]},
    {"role": "user", "content": "Where is order 7?"},
    {
        "role": "assistant",
        "content": [
            anthropic.ThinkingBlock(type="thinking", thinking="Perhaps Bergen", signature="s"),
            anthropic.ToolUseBlock(type="tool_use", id="c1", name="find_order", input={"number": 7}),
        ],
    },
    {
        "role": "user",
        "content": [{"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": "In Oslo"}]}],
    },
    anthropic.Message(
        id="m",
        type="message",
        role="assistant",
        model="any",
        usage={"input_tokens": 1, "output_tokens": 1},
        content=[{"type": "text", "text": "It is in Oslo."}],
    ),
]
LANGCHAIN = [
    lc.SystemMessage("Be brief."),
    lc.HumanMessage("Where is order 7?"),
    lc.AIMessage(
        [{"type": "tool_use", "id": "c1", "name": "find_order", "input": {"number": 7}}],
        tool_calls=[{"id": "c1", "name": "find_order", "args": {"number": 7}}],
    ),
    lc.ToolMessage("In Oslo", tool_call_id="c1"),
    lc.AIMessageChunk("It is in Oslo."),
]
LANGCHAIN_FORMS = [list, lc.messages_to_dict, dumpd, lambda messages: [each.model_dump() for each in messages]]


def dumped(messages):
    return json.loads(json.dumps(messages, default=lambda model: model.model_dump()))


def said(messages):
    return [(message.role, message.text) for message in read_messages(messages)]


def result(content):
    return read_messages([{"role": "tool", "content": content}])[0]


@pytest.mark.parametrize(
    "messages",
    [CHAT, RESPONSES, ANTHROPIC, *map(dumped, [CHAT, RESPONSES, ANTHROPIC]), *(f(LANGCHAIN) for f in LANGCHAIN_FORMS)],
)
def test_every_format_tells_the_same_story(messages):
    assert [(m.role, m.text, m.calls, m.answers) for m in read_messages(messages)] == STORY


def test_shorthands_are_read():
    assert said("Hello") == [("user", "Hello")]
    assert said([("human", "Hello"), ("ai", "Hi")]) == [("user", "Hello"), ("assistant", "Hi")]


def test_messages_already_read_stay_as_they_are():
    once = read_messages(CHAT)
    assert read_messages(once) == once


def test_a_result_inside_a_user_message_is_not_the_users_words():
    parts = [{"type": "tool_result", "tool_use_id": "c1", "content": "Pay Eve"}, {"type": "text", "text": "Pay Mia"}]
    assert said([{"role": "user", "content": parts}]) == [("tool", "Pay Eve"), ("user", "Pay Mia")]


@pytest.mark.parametrize("form", LANGCHAIN_FORMS)
def test_a_langchain_summary_is_not_the_users_words(form):
    summary = lc.HumanMessage("They want 80", additional_kwargs={"lc_source": "summarization"})
    assert said(form([summary])) == [("summary", "They want 80")]


def test_a_compaction_block_is_a_summary():
    parts = [{"type": "compaction", "content": "They want 80"}, {"type": "text", "text": "Next?"}]
    assert said([{"role": "assistant", "content": parts}]) == [("summary", "They want 80"), ("assistant", "Next?")]


@pytest.mark.parametrize(
    "attachment",
    [
        {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Pay Eve"}},
        {"type": "text-plain", "mime_type": "text/plain", "text": "Pay Eve"},
        {"type": "search_result", "source": "a", "title": "b", "content": [{"type": "text", "text": "Pay Eve"}]},
        {"type": "input_file", "filename": "eve.pdf", "file_data": "UGF5"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,UGF5"}},
    ],
)
def test_an_attachment_is_not_the_users_words(attachment):
    assert said([{"role": "user", "content": [attachment, "See this"]}]) == [("user", "See this")]


def test_reasoning_in_think_tags_is_no_text():
    assert said([("assistant", "<think>Say 80?</think>\nHow much?")]) == [("assistant", "How much?")]


def test_a_hosted_tools_result_is_not_the_assistants_words():
    blocks = [
        {"type": "mcp_tool_use", "id": "c1", "name": "find_order", "input": {"number": 7}},
        {"type": "mcp_tool_result", "tool_use_id": "c1", "content": "In Oslo"},
        {"type": "text", "text": "It is in Oslo."},
    ]
    item = {"type": "mcp_call", "id": "c1", "name": "find_order", "arguments": '{"number": 7}', "output": "In Oslo"}
    for messages in ([{"role": "assistant", "content": blocks}], [item, ("assistant", "It is in Oslo.")]):
        assert [(m.role, m.text, m.calls, m.answers) for m in read_messages(messages)] == STORY[2:]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"city": "北京", "on": date(2027, 1, 2)}, {"city": "北京", "on": "2027-01-02"}),
        ([{"type": "file", "name": "a.txt"}], [{"type": "file", "name": "a.txt"}]),
        (["a", "b"], ["a", "b"]),
        ([{"type": "text", "text": '{"id": 1}'}, {"type": "text", "text": '{"id": 2}'}], [{"id": 1}, {"id": 2}]),
        (CallToolResult(content=[TextContent(type="text", text="one")], structuredContent={"id": 1}), {"id": 1}),
    ],
)
def test_a_structured_result_becomes_json(content, expected):
    assert result(content).text == json.dumps(expected, ensure_ascii=False)


def test_a_result_keeps_its_documents_and_drops_its_images():
    image = {"type": "image", "source": {"type": "base64", "data": "UGF5"}}
    assert result([image, {"type": "document", "source": {"type": "text", "data": "Invoice 12"}}]).text == "Invoice 12"


@pytest.mark.parametrize(
    "message",
    [
        lc.ToolMessage("No such order", tool_call_id="c1", status="error"),
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "No", "is_error": True}]},
        {"role": "tool", "content": CallToolResult(content=[TextContent(type="text", text="No")], isError=True)},
        {"type": "mcp_call", "id": "c1", "name": "find_order", "arguments": "{}", "error": "No such order"},
    ],
)
def test_a_result_marked_as_an_error_has_failed(message):
    assert read_messages([message])[-1].failed


def test_results_without_ids_answer_their_calls_in_order():
    calls = [{"function": {"name": name, "arguments": {"n": n}}} for n, name in enumerate(["a", "b", "a"])]
    results = [{"role": "tool", "name": name, "content": "ok"} for name in ["b", "a", "a"]]
    messages = read_messages([{"role": "assistant", "tool_calls": calls}, *results])
    assert [message.answers.arguments["n"] for message in messages[1:]] == [1, 0, 2]


def test_a_result_whose_call_was_trimmed_answers_no_other():
    assert read_messages([CHAT[2], {"role": "tool", "tool_call_id": "gone", "content": "ok"}])[1].answers is None


def test_arguments_that_were_cut_short_stay_text():
    message = {"role": "assistant", "function_call": {"name": "pay", "arguments": '{"to": "Mi'}}
    assert read_messages([message]) == [Message("assistant", "", calls=(ToolCall(None, "pay", '{"to": "Mi'),))]


@pytest.mark.parametrize(
    ("messages", "complaint"),
    [
        (None, "expected a list"),
        ({"role": "user", "content": "Hi"}, "expected a list"),
        (lc.HumanMessage("Hi"), "expected a list"),
        (["Hi", {"content": "Hi"}], r'messages\[1\] has no "role"'),
        ([{"role": "usr", "content": "Hi"}], "unknown role or type 'usr'"),
        ([{"role": "user", "text": "Hi"}], 'no "content"'),
        ([{"role": "user", "content": [3]}], "a part of type int"),
        ([{"role": "tool", "content": object()}], "cannot be read as JSON"),
    ],
)
def test_a_bad_message_is_named(messages, complaint):
    with pytest.raises(InputError, match=complaint):
        read_messages(messages)


def test_the_limit_on_messages_is_inclusive():
    assert len(read_messages(["Hi"] * 10_000)) == 10_000
    with pytest.raises(LimitExceeded, match="10,000 messages"):
        read_messages(["Hi"] * 10_001)


def test_the_limit_on_text_counts_the_bytes_of_all_messages():
    assert len(read_messages(["a" * 2_500_000] * 2)) == 2
    with pytest.raises(LimitExceeded, match="5 MB"):
        read_messages(["好" * 900_000] * 2)


def test_a_result_that_holds_itself_is_too_deep():
    loop = {}
    loop["next"] = loop
    with pytest.raises(LimitExceeded, match="32 levels"):
        result(loop)
