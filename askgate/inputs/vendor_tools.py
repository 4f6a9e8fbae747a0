"""The tool definitions of the Vercel AI SDK, Bedrock Converse and Gemini, out of their wrappings."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from askgate.errors import InputError
from askgate.inputs.limits import MAX_DEPTH, too_deep
from askgate.inputs.plain import Getter, getter

# Gemini's Python SDK writes these in snake case. Its REST API writes the bounds as strings.
_BOUNDS = {f"{end}_{what}": end + what.title() for end in ("min", "max") for what in ("items", "length", "properties")}
_KEYWORDS = _BOUNDS | {"any_of": "anyOf", "additional_properties": "additionalProperties"}
_KEYWORDS |= {"ref": "$ref", "defs": "$defs"}


def declaration_in(get: Getter) -> object:
    """The one function that a Bedrock or Gemini `Tool` declares, or None for a tool in any other form."""
    declarations = get("function_declarations") or get("functionDeclarations")
    if not isinstance(declarations, (list, tuple)):
        return get("toolSpec")
    if len(declarations) > 1:
        raise InputError(f'"tool" declares {len(declarations)} functions. Pass the declaration of the one called.')
    return declarations[0]


def json_schema(given: object) -> object:
    """The JSON Schema in a vendor's schema. Anything else is given back as it is."""
    if isinstance(given, BaseModel) and hasattr(given, "any_of"):
        return _from_gemini(given.model_dump(mode="json", exclude_none=True))
    if not isinstance(given, Mapping):
        return given
    if isinstance(inner := given.get("jsonSchema"), Mapping) and _is_root(inner):
        return inner
    if len(given) == 1 and isinstance(inner := given.get("json"), Mapping) and _is_root(inner):
        return inner
    return _from_gemini(given) if given.get("type") == "OBJECT" else given


def _is_root(schema: Mapping[str, Any]) -> bool:
    """A bare map of properties may have one named "json"."""
    return bool(schema.get("type", "object") == "object")


def _from_gemini(node: object, depth: int = 0) -> Any:
    if depth > 2 * MAX_DEPTH:
        raise too_deep("the tool's schema")
    if isinstance(node, list):
        return [_from_gemini(each, depth + 1) for each in node]
    if not isinstance(node, Mapping):
        return node
    schema = {_KEYWORDS.get(key, key): value for key, value in node.items() if value is not None}
    for key, value in schema.items():
        if key in ("properties", "$defs") and isinstance(value, Mapping):
            schema[key] = {name: _from_gemini(each, depth + 1) for name, each in value.items()}
        elif key in ("items", "anyOf", "additionalProperties"):
            schema[key] = _from_gemini(value, depth + 1)
        elif key == "$ref" and isinstance(value, str):
            schema[key] = value.replace("#/defs/", "#/$defs/", 1)
        elif key == "type" and isinstance(value, str):
            schema[key] = value.lower()
        elif key in _BOUNDS.values() and isinstance(value, str) and value.isdecimal():
            schema[key] = int(value)
    return schema


def is_from_mcp(tool: object) -> bool:
    """Whether a LangChain tool is an MCP server's. The adapters leave out `metadata` when it would be empty."""
    get = getter(tool)
    module = str(getattr(get("coroutine"), "__module__", ""))
    return bool(getter(get("metadata"))("mcp")) or module.startswith(("langchain.mcp.", "langchain_mcp_adapters."))
