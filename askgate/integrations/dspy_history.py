"""A `dspy.ReAct` agent's history and tools, as the gate reads them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import dspy
from dspy.adapters.types.tool import ToolCallResults

from askgate.inputs.functions import signature_of
from askgate.inputs.returned import to_data
from askgate.inputs.tools import Tool, read_tool

SUBMIT = "submit"


def messages_of(signature: Any, events: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The instructions are the author's: those that an optimiser wrote, and its demos, are no evidence."""
    return [{"role": "system", "content": signature.instructions}, *_messages(signature, events)]


def tool_of(tool: Any) -> Tool:
    """Read from the function where it can be, since DSPy drops its hints."""
    read = read_tool(tool if hasattr(tool.func, "__name__") else tool.func)
    schema = read.schema
    # A tool from MCP or LangChain has a function that takes anything. DSPy lists `**more` as an argument too.
    if tool.args.keys() - signature_of(tool.func).parameters.keys():
        schema = dict(tool.as_function_tool().parameters)
        marked = [name for name, text in (tool.arg_desc or {}).items() if text.endswith("(Required)")]
        schema["required"] = marked or schema["required"]
    return replace(read, name=tool.name, description=tool.desc or "", schema=schema)


def with_typed_calls(event: dict[str, Any]) -> dict[str, Any]:
    """An event as ReAct made it, where JSON has turned its calls and results into dicts."""
    if not isinstance(event.get("tool_calls"), dict):
        return event
    calls = dspy.ToolCalls.model_validate(event["tool_calls"])
    results = ToolCallResults.model_validate(calls.tool_call_results or [])
    return {**event, "tool_calls": calls.model_copy(update={"tool_call_results": results})}


def _messages(signature: Any, events: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Thoughts are left out, as the user never sees them; so is `submit`, whose result is the model's own words."""
    for event in events:
        for name, field in signature.input_fields.items():
            if field.annotation is dspy.History and event.get(name):
                yield from _messages(signature, dspy.History.model_validate(event[name]).messages)
        if said := _words(signature.input_fields, event):
            yield {"role": "user", "content": said}
        turn = dspy.ToolCalls.model_validate(event.get("tool_calls"))
        if calls := [
            {"id": c.id, "name": c.name, "args": to_data(c.args)} for c in turn.tool_calls if c.name != SUBMIT
        ]:
            yield {"role": "assistant", "tool_calls": calls}
        for result in ToolCallResults.model_validate(turn.tool_call_results or []).tool_call_results:
            if result.name != SUBMIT:
                reply = {"tool_call_id": result.call_id, "name": result.name, "is_error": result.is_error}
                yield {"role": "tool", "content": _text(result.value), **reply}
        if answered := _words(signature.output_fields, event):
            yield {"role": "assistant", "content": answered}


def _words(fields: Mapping[str, Any], event: Mapping[str, Any]) -> str:
    """A field's name says what its value is for, unless it is the only one and holds text."""
    given = {
        name: event[name]
        for name, field in fields.items()
        if event.get(name) is not None and field.annotation is not dspy.History and not _is_media(field.annotation)
    }
    if len(given) == 1 and isinstance(text := to_data(*given.values()), str):
        return text
    return "\n".join(f"{name}: {_text(value)}" for name, value in given.items())


def _is_media(annotation: Any) -> bool:
    return any(kind.extract_custom_type_from_annotation(annotation) for kind in (dspy.Image, dspy.Audio, dspy.File))


def _text(value: object) -> str:
    """The same before and after a trip through JSON, or a resumed history would look edited."""
    data = to_data(value)
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
