"""The parts of Vercel AI SDK, Bedrock Converse, Gemini and OpenTelemetry messages, rewritten as standard blocks."""

from collections.abc import Mapping
from typing import Any

from askgate.inputs.content import part_type
from askgate.inputs.plain import Getter, getter

_VERCEL_FAILURES = ("error-text", "error-json", "execution-denied")
_VERCEL_OUTPUTS = ("text", "json", "content", *_VERCEL_FAILURES)
_ANSWERS = ("tool-result", "tool-approval-response", "tool_call_response")
_UI_FAILURES = ("output-error", "output-denied")


def standard_parts(part: object) -> list[object]:
    """The blocks that `part` stands for. One of any other vendor's is given back as it is."""
    if isinstance(part, str):
        return [part]
    get = getter(part)
    found = _vercel(get) or _opentelemetry(get) if part_type(get) else _bedrock(get) or _gemini(get)
    return found or [part]


def holds_results(content: object) -> bool:
    """Whether a tool's message is a list of results, each for its own call, and not one result."""
    return isinstance(content, (list, tuple)) and any(_is_answer(getter(part)) for part in content)


def _is_answer(get: Getter) -> bool:
    return part_type(get) in _ANSWERS or bool(_either(get, "function_response"))


def _vercel(get: Getter) -> list[object]:
    kind, call_id, name = part_type(get), get("toolCallId"), get("toolName")
    if call_id is None:
        return []
    if state := get("state"):  # a UI message holds a call and its result in one part
        name = name or kind.removeprefix("tool-")
        call = _call(call_id, name, get("input") or get("rawInput"))
        if state != "output-available" and state not in _UI_FAILURES:
            return [call]
        return [call, _result(call_id, name, get("errorText") or get("output"), state in _UI_FAILURES)]
    if kind == "tool-call":
        return [_call(call_id, name, get("input") or get("args"))]
    if kind != "tool-result":
        return []
    output = getter(get("output"))
    if output("type") not in _VERCEL_OUTPUTS:  # before version 5, a result had no wrapper
        return [_result(call_id, name, get("result") or get("output"), bool(get("isError")))]
    value = _texts(output("value")) if output("type") == "content" else output("value")
    return [_result(call_id, name, value, output("type") in _VERCEL_FAILURES)]


def _opentelemetry(get: Getter) -> list[object]:
    kind = part_type(get)
    if kind == "text" and get("text") is None:
        return _texts([{"text": get("content")}])
    if kind in ("tool_call_response", "server_tool_call_response"):
        given = (get(key) for key in ("response", "result", kind))  # "result" is from the conventions' examples
        return [_result(get("id"), get("name"), next((each for each in given if each is not None), None), False)]
    if kind in ("blob", "uri"):
        return [{"type": "audio" if get("modality") == "audio" else "file"}]
    return []


def _bedrock(get: Getter) -> list[object]:
    if block := get("toolUse"):
        use = getter(block)
        return [_call(use("toolUseId"), use("name"), use("input"))]
    if block := get("toolResult"):
        result = getter(block)
        return [_result(result("toolUseId"), None, _bedrock_content(result("content")), result("status") == "error")]
    if block := get("guardContent"):
        guarded = getter(getter(block)("text"))
        # A grounding source is a document that the host attached.
        is_attached = "grounding_source" in _items(guarded("qualifiers"))
        return [{"type": "text", "text": None if is_attached else guarded("text")}]
    return _texts(getter(get("citationsContent"))("content"))


def _bedrock_content(content: object) -> object:
    blocks = [getter(block) for block in _items(content)]
    data = [get("json") for get in blocks if get("json") is not None]
    passages: list[object] = []
    for get in blocks:
        source = getter(get("document"))("source")
        passages += [{"text": get("text")}, source, *_items(getter(source)("content"))]
        passages += _items(getter(get("searchResult"))("content"))
    texts = _texts(passages)
    if not data:
        return texts or None
    data += [getter(text)("text") for text in texts]
    return data[0] if len(data) == 1 else data


def _gemini(get: Getter) -> list[object]:
    if found := _either(get, "function_call"):
        call = getter(found)
        return [_call(call("id"), call("name"), call("args"))]
    if found := _either(get, "function_response"):
        answer = getter(found)
        response = answer("response")
        # The API names "output" and "error". Its SDK puts a function's return value under "result".
        if isinstance(response, Mapping) and list(response) in (["output"], ["result"]):
            return [_result(answer("id"), answer("name"), next(iter(response.values())), failed=False)]
        return [_result(answer("id"), answer("name"), response, bool(getter(response)("error")))]
    if spoken := _either(get, "audio_transcription"):
        return [{"type": "input_audio", "transcript": getter(spoken)("text")}]
    media = getter(_either(get, "inline_data") or _either(get, "file_data"))
    if str(_either(media, "mime_type")).startswith("audio/"):
        return [{"type": "input_audio"}]
    return [{"text": get("text"), "thought": get("thought")}] if get("model_fields_set") is not None else []


def _either(get: Getter, name: str) -> Any:
    """Gemini's Python SDK writes `function_call`, and its REST API `functionCall`."""
    first, second = name.split("_")
    return get(name) or get(first + second.title())


def _call(call_id: object, name: object, arguments: object) -> dict[str, object]:
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def _result(call_id: object, name: object, content: object, failed: bool) -> dict[str, object]:
    return {"type": "tool_result", "tool_use_id": call_id, "name": name, "content": content, "is_error": failed}


def _texts(parts: object) -> list[object]:
    texts = (getter(part)("text") for part in _items(parts))
    return [{"type": "text", "text": text} for text in texts if isinstance(text, str)]


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, (list, tuple)) else []
