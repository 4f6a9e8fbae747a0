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
_SPEECH_PARTS = frozenset({"input_audio", "output_audio", "audio"})
_OTHER_PARTS = frozenset(
    {"", "thinking", "redacted_thinking", "reasoning", "container_upload", "cache_point", "media", "file_url"}
    | {"input_video", "video_url", "audio_url", "document_url", "step-start", "source-url", "source-document"}
)
_MCP_KEYS = ("is_error", "structured_content", "isError", "structuredContent")
_PAYLOADS = frozenset(
    {"source", "image_url", "input_audio", "data", "base64", "file", "file_id", "file_data", "file_url"}
    | {"resource", "uri", "mime_type"}
)


def part_type(get: Getter) -> str:
    kind = get("type")
    return kind if isinstance(kind, str) else ""


def is_known_part(kind: str) -> bool:
    """Whether a part of this type is known to hold none of its author's words beyond what `words_in` gives."""
    return kind in _TEXT_PARTS or kind in _MEDIA_PARTS or kind in _OTHER_PARTS or kind.startswith("data-")


def words_in(get: Getter) -> str | None:
    """What a part says in its author's own voice. Reasoning, media and attachments say nothing."""
    kind = part_type(get)
    if kind == "refusal":
        text = get("refusal")
    elif kind in _SPEECH_PARTS:
        text = get("transcript") or getter(get(kind))("transcript") or None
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
        content = _wrapper_in(content) or content
    if isinstance(content, str):
        return content, False
    if content is None:
        return "", False
    get = getter(content)
    if not (_are_parts(get("content")) or _is_mcp_result(get)):
        return _wrapped_json(content) or _result_text(content, where), False
    structured, failed = _mcp_fields(get)
    text = _wrapped_text(structured) or _result_text(structured or get("content") or [], where)
    return text, bool(failed)


def _mcp_fields(get: Getter) -> tuple[Any, Any]:
    """The structured content and the error flag. FastMCP warns when an object is asked for the wire's names."""
    if get("is_error") is not None:
        return get("structured_content"), get("is_error")
    return get("structured_content") or get("structuredContent"), get("isError")


def _is_mcp_result(get: Getter) -> bool:
    """A `CallToolResult`, whose `content` may be empty or left out."""
    if get("content") is None:
        return bool(_mcp_fields(get)[0])
    return (get("content") == [] or _are_parts(get("content"))) and any(get(key) is not None for key in _MCP_KEYS)


def _wrapper_in(text: str) -> object:
    """An MCP result or wrapper that a host has written out as JSON."""
    if not text.startswith("{") or not any(f'"{key}"' in text for key in ("result", *_MCP_KEYS)):
        return None
    parsed = _parsed(text)
    return parsed if _is_mcp_result(getter(parsed)) or _wrapped_json(parsed) else None


def _wrapped_text(content: object) -> str | None:
    """MCP's structured content must be an object, so servers put a returned string under "result"."""
    text = content.get("result") if isinstance(content, Mapping) and len(content) == 1 else None
    return text if isinstance(text, str) else None


def _wrapped_json(content: object) -> str | None:
    text = _wrapped_text(content)
    return text if text and isinstance(_parsed(text), (dict, list)) else None


def _result_text(content: Any, where: str) -> str:
    if not _are_parts(content):
        return json.dumps(ResultCopier(where).copy(content), ensure_ascii=False)
    texts = [text for part in content for text in _texts_in_result(getter(part))]
    # MCP servers send a list of records as one part for each.
    if len(texts) > 1 and all(_is_record(text) for text in texts):
        return f"[{', '.join(texts)}]"
    text = "\n".join(texts)
    return _wrapped_json(_wrapper_in(text)) or text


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
    return isinstance(_parsed(text), Mapping)


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
