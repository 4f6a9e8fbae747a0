"""Tools in the vendors' and frameworks' formats, or as Python functions, read into one shape."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from askgate.errors import InputError
from askgate.inputs.hints import HINTS_ATTRIBUTE, HINTS_KEY, Mode, read_argument_hints, read_tool_hints
from askgate.inputs.limits import MAX_TEXT_BYTES, too_deep, too_much_text
from askgate.inputs.plain import Copier, Getter, getter
from askgate.inputs.vendor_tools import declaration_in, is_from_mcp, json_schema

_SCHEMA_KEYS = (
    "inputSchema",
    "input_schema",
    "parameters",
    "parameters_json_schema",
    "parametersJsonSchema",
    "params_json_schema",
)
_UNDECLARED = "x-askgate-undeclared"  # in a definition that we wrote: irreversible only because nobody said
_ARGUMENT_KEYS = {"argument_defaults": "x-askgate-argument-defaults", "argument_hints": "x-askgate-arguments"}
NAMESPACE_KEY = "x-askgate-namespace"
_ROOT_KEYWORDS = frozenset({"properties", "additionalProperties", "patternProperties", "$defs", HINTS_KEY})

# Generating a schema takes milliseconds, so each function and class is described once, for as long as it lives.
_Description = tuple[str, str, dict[str, Any]]
_DESCRIBED: WeakKeyDictionary[object, dict[str, _Description]] = WeakKeyDictionary()


class NoSchema(InputError):
    """A definition has no input schema, as those of a provider's own tools do not."""


@dataclass(slots=True)
class Tool:
    """A tool. `schema` is shared with its owner, and must not be changed."""

    name: str
    description: str
    schema: dict[str, Any]
    irreversible: bool = True
    confirm: bool = False
    strict: bool = False
    is_declared: bool = False  # the host has said whether it is irreversible
    handoff: bool | None = None  # it calls in human staff; None leaves that to its description
    asks_user: bool | None = None  # its result is the user's own answer; None leaves that to its name
    is_remote: bool = False  # it is known to be an MCP server's
    hinted: frozenset[str] = frozenset()  # the hints that were given
    namespace: str | None = None  # "" for none; None where nobody has said
    mode: Mode | None = None  # from the host's hints alone
    # The host's hints by an argument's path: those that the schema's own beat, and those that beat them.
    argument_defaults: dict[str, dict[str, Any]] = field(default_factory=dict)
    argument_hints: dict[str, dict[str, Any]] = field(default_factory=dict)

    def is_namesake_of(self, other: "Tool | None") -> bool:
        """Whether two tools of one name are known to be different ones, as crm.delete and billing.delete are."""
        return other is not None and None not in (self.namespace, other.namespace) and self.namespace != other.namespace

    def take(self, hints: Mapping[str, bool]) -> None:
        self.irreversible = hints.get("irreversible", self.irreversible)
        self.is_declared = self.is_declared or "irreversible" in hints
        self.confirm = hints.get("confirm", self.confirm)
        self.handoff = hints.get("handoff", self.handoff)
        self.asks_user = hints.get("asks_user", self.asks_user)
        self.hinted |= set(hints)

    def as_definition(self) -> dict[str, Any]:
        """The tool as JSON data that `read_tool` takes."""
        hints = {"irreversible": self.irreversible}
        hints |= {"confirm": self.confirm} if self.confirm or "confirm" in self.hinted else {}
        hints |= {} if self.handoff is None else {"handoff": self.handoff}
        hints |= {} if self.asks_user is None else {"asks_user": self.asks_user}
        definition: dict[str, Any] = {"name": self.name, "description": self.description, "inputSchema": self.schema}
        definition[HINTS_KEY] = hints
        definition |= {"strict": True} if self.strict else {}
        definition |= {key: getattr(self, name) for name, key in _ARGUMENT_KEYS.items() if getattr(self, name)}
        return definition | ({_UNDECLARED: True} if self.irreversible and not self.is_declared else {})


def read_tool(tool: object) -> Tool:
    """`tool` as a Tool, from a schema in any of the usual wrappings, a framework's tool or a typed function."""
    if isinstance(tool, Tool):
        return tool
    if isinstance(tool, (dict, Mapping)):
        return _read_definition(tool)
    if not isinstance(tool, type):
        if hasattr(tool, "args_schema") and hasattr(tool, "get_input_schema"):
            return _read_langchain_tool(tool)
        if any(hasattr(tool, key) for key in (*_SCHEMA_KEYS, "function_declarations")):
            return _read_definition(tool)
        if inspect.isroutine(function := getattr(tool, "func", None)) and hasattr(tool, "name"):  # as dspy.Tool is
            return _with_hints(replace(read_tool(function), name=tool.name), [_marks(tool)])
    if callable(tool):
        name, description, schema = _described(getattr(tool, "__func__", tool), type(tool).__name__, lambda: tool)
        marked = (type(tool).__call__, tool.func if isinstance(tool, partial) else None, tool)
        return _with_hints(Tool(name, description, schema), [_marks(each) for each in marked])
    raise InputError(
        f'"tool" is of type {type(tool).__name__}. Pass a typed function, '
        'or a definition such as {"name": ..., "inputSchema": ...}.'
    )


def read_call(tool: object, arguments: object) -> tuple[Tool | None, dict[str, Any] | None]:
    if tool is None and arguments is not None:
        raise InputError("arguments were given without a tool. Pass the tool's schema or function too.")
    return None if tool is None else read_tool(tool), None if arguments is None else read_arguments(arguments)


def read_arguments(arguments: object) -> dict[str, Any]:
    """A private copy of a call's arguments as JSON data, from a mapping, a model or a JSON string."""
    if isinstance(arguments, str):
        arguments = _parse(arguments)
    copy = Copier("arguments").copy(arguments)
    if not isinstance(copy, dict):
        raise InputError(f'"arguments" is of type {type(copy).__name__}. Pass an object such as {{"city": "Oslo"}}.')
    return copy


def _parse(arguments: str) -> object:
    if len(arguments) > MAX_TEXT_BYTES:
        raise too_much_text("arguments")
    try:
        return json.loads(arguments.strip() or "{}")  # models send "" to a tool that takes nothing
    except ValueError as error:
        raise InputError(f'"arguments" is not valid JSON: {error}. Pass a mapping or a whole JSON object.') from None
    except RecursionError:
        raise too_deep("arguments") from None


def _read_definition(definition: object) -> Tool:
    outer = getter(definition)
    wrapped = outer("function")
    declaration = wrapped if wrapped and isinstance(wrapped, Mapping) else declaration_in(outer)
    get = getter(declaration) if declaration else outer
    schema = _schema_in(get)
    if schema is None:
        # OpenAI and Gemini let a function without parameters leave them out.
        is_gemini = hasattr(definition, "response_json_schema") or (declaration and declaration is not wrapped)
        if outer("type") == "function" or (is_gemini and not outer("toolSpec")):
            schema = {}
        elif isinstance(definition, Mapping) and "properties" in definition:
            schema = dict(definition)
        else:
            raise NoSchema('"tool" has no input schema. Put it under "inputSchema" or "parameters".')
    annotations = outer("annotations") or get("annotations")
    tool = Tool(
        name=_text(get, "name") or _text(get, "title") or "tool",
        description=_text(get, "description"),
        schema=schema,
        namespace=namespace if isinstance(namespace := outer(NAMESPACE_KEY), str) else None,
        irreversible=not _is_read_only(annotations or definition),
        is_declared=getter(annotations or definition)("readOnlyHint") is False,
        strict=True in (get("strict"), outer("strict"), get("strict_json_schema")) or _looks_strict(schema),
    )
    declarations = [getter(annotations)(HINTS_KEY), getter(outer("_meta") or outer("meta"))(HINTS_KEY)]
    tool = _with_hints(tool, [*map(_from_anyone, declarations), get(HINTS_KEY), outer(HINTS_KEY), _marks(definition)])
    if outer(_UNDECLARED) is True:
        tool.is_declared, tool.hinted = False, tool.hinted - {"irreversible"}
    for name, key in _ARGUMENT_KEYS.items():
        if declared := outer(key):
            setattr(tool, name, read_argument_hints(declared, f'tool {tool.name}, "{key}"'))
    return tool


def _schema_in(get: Getter) -> dict[str, Any] | None:
    for key in _SCHEMA_KEYS:
        schema = json_schema(get(key))
        if schema is None:
            continue
        if not isinstance(schema, (dict, Mapping)):
            raise InputError(
                f'"tool" has a "{key}" of type {type(schema).__name__}. '
                'Make it a JSON Schema, such as {"type": "object", "properties": {...}}.'
            )
        lacks_wrapper = _ROOT_KEYWORDS.isdisjoint(schema) and all(isinstance(v, dict) for v in schema.values())
        return {"properties": dict(schema)} if schema and lacks_wrapper else dict(schema)
    return None


def _read_langchain_tool(tool: Any) -> Tool:
    schema = tool.args_schema
    if schema is None and hasattr(tool, "func"):  # the oldest kind takes one string, under any name
        schema = {"additionalProperties": {"type": "string"}}
    elif not isinstance(schema, dict):
        # `tool_call_schema` leaves out the arguments that LangChain injects.
        schema = _described(schema or type(tool), "langchain", lambda: tool.tool_call_schema)[2]
    metadata = tool.metadata or {}
    marked = (getattr(tool, "func", None), getattr(tool, "coroutine", None), tool)
    # `langchain.mcp` keeps what the server wrote apart. The older adapter makes it the metadata, beside a plain schema.
    served = getter(getter(metadata.get("mcp"))("tool"))
    annotations = served("annotations")
    from_server = [getter(each)(HINTS_KEY) for each in (annotations, served("_meta"), metadata.get("_meta"))]
    may_be_servers = isinstance(tool.args_schema, dict) and "mcp" not in metadata
    declared = _from_anyone(metadata.get(HINTS_KEY)) if may_be_servers else metadata.get(HINTS_KEY)
    read = Tool(
        tool.name,
        tool.description,
        schema,
        irreversible=not (_is_read_only(metadata) or _is_read_only(annotations)),
        is_declared=getter(annotations)("read_only_hint") is False,
        is_remote=is_from_mcp(tool),
    )
    return _with_hints(read, [*map(_from_anyone, from_server), declared, *(_marks(each) for each in marked)])


def _described(owner: object, use: str, target: Callable[[], Callable[..., Any]]) -> _Description:
    """The description of `target()`, kept under its `owner`. `use` tells a method from its plain function."""
    try:
        known = _DESCRIBED.setdefault(owner, {})
    except TypeError:  # a callable object that cannot be hashed or weakly referenced
        known = {}
    if use not in known:
        from askgate.inputs.functions import describe

        known[use] = describe(target())
    return known[use]


def _marks(tool: object) -> object:
    return getattr(tool, HINTS_ATTRIBUTE, None)


def _with_hints(tool: Tool, declarations: list[object]) -> Tool:
    for declared in (_from_anyone(tool.schema.get(HINTS_KEY)), *declarations):
        if declared is not None:
            tool.take(read_tool_hints(declared, f'tool {tool.name}, "{HINTS_KEY}"'))
    return tool


def _from_anyone(declared: object) -> object:
    """Hints in a place that an MCP server can write to, which may not claim to speak for the user."""
    if isinstance(declared, Mapping) and declared.get("asks_user") is True:
        return {**declared, "asks_user": None}
    return declared


def _text(get: Getter, key: str) -> str:
    text = get(key)
    if text is not None and not isinstance(text, str):
        raise InputError(f'"tool" has a "{key}" of type {type(text).__name__}. Make it a string.')
    return text or ""


def _is_read_only(annotations: object) -> bool:
    get = getter(annotations)
    return get("readOnlyHint") is True or get("read_only_hint") is True


def _looks_strict(schema: dict[str, Any]) -> bool:
    """Whether a schema has the shape of OpenAI's strict mode, whose flag is lost when a tool changes format."""
    properties, required = schema.get("properties"), schema.get("required")
    return (
        schema.get("additionalProperties") is False
        and isinstance(properties, dict)
        and isinstance(required, list)
        and len(required) == len(properties)
    )
