"""The text in a message's content, which is a string or a list of parts."""

import json
from collections.abc import Mapping
from typing import Any

from askgate.inputs.plain import Getter, ResultCopier, getter

_TEXT_PARTS = frozenset({"text", "input_text", "output_text"})
_MEDIA_PARTS = frozenset(
    {"image", "image_url", "input_image", "audio", "input_audio", "video", "file", "input_file", "document"}
    | {"text-plain", "resource", "resource_link", "search_result", "computer_screenshot"}
)
_PAYLOADS = frozenset(
    {"source", "image_url", "input_audio", "data", "base64", "file", "file_id", "file_data", "file_url"}
    | {"resource", "uri", "mime_type"}
)


def part_type(get: Getter) -> str:
    kind = get("type")
    return kind if isinstance(kind, str) else ""


def words_in(get: Getter) -> str | None:
    """What a part says in its author's own voice. Reasoning, media and attachments say nothing."""
    kind = part_type(get)
    if kind == "refusal":
        text = get("refusal")
    elif kind in _TEXT_PARTS or (not kind and not get("thought")):
        text = get("text")
    else:
        return None
    return text if isinstance(text, str) else None


def without_thinking(text: str) -> str:
    """An assistant's text without the reasoning that open models print before it, which the user does not see."""
    if text.lstrip().startswith("<think>"):
        return text.partition("</think>")[2].lstrip()
    return text


def read_result(content: object, where: str) -> tuple[str, bool]:
    """A tool's result as text, JSON if it is structured, and whether the result marks itself as an error."""
    if isinstance(content, str):
        return content, False
    if content is None:
        return "", False
    get = getter(content)
    if _are_parts(get("content")):  # MCP's CallToolResult
        structured = get("structuredContent") or get("structured_content")
        return _result_text(structured or get("content"), where), bool(get("isError") or get("is_error"))
    return _result_text(content, where), False


def _result_text(content: Any, where: str) -> str:
    if not _are_parts(content):
        return json.dumps(ResultCopier(where).copy(content), ensure_ascii=False)
    texts = [text for part in content for text in _texts_in_result(getter(part))]
    # MCP servers send a list of records as one part for each.
    if len(texts) > 1 and all(_is_record(text) for text in texts):
        return f"[{', '.join(texts)}]"
    return "\n".join(texts)


def _texts_in_result(get: Getter) -> list[str]:
    """A part's text. In a result, that of a document counts too: all of it is the tool's."""
    source = getter(get("source"))
    passages = get("content") or source("content")
    texts = [get("text"), getter(get("resource"))("text"), source("data") if source("type") == "text" else None]
    texts += [getter(passage)("text") for passage in passages] if isinstance(passages, list) else [passages]
    return [text for text in texts if isinstance(text, str)]


def _are_parts(content: object) -> bool:
    return isinstance(content, (list, tuple)) and bool(content) and all(_is_part(getter(item)) for item in content)


def _is_part(get: Getter) -> bool:
    # A tool's own records may have a "type" too, so a part must also carry what its type promises.
    kind = part_type(get)
    if kind in _TEXT_PARTS:
        return isinstance(get("text"), str)
    return kind in _MEDIA_PARTS and any(get(key) is not None for key in _PAYLOADS)


def _is_record(text: str) -> bool:
    try:
        return isinstance(json.loads(text), Mapping)
    except (ValueError, RecursionError):
        return False
