"""Conversations in the vendors' and frameworks' formats, read into one list of messages."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from typing import Any, Literal

from askgate.errors import InputError
from askgate.inputs.content import is_known_part, part_type, read_result, without_thinking, words_in
from askgate.inputs.limits import MAX_DEPTH, MAX_MESSAGES, size_of, too_deep, too_many_messages
from askgate.inputs.plain import Copier, Getter, ResultCopier, getter
from askgate.inputs.vendor_parts import holds_results, standard_parts

Role = Literal["system", "user", "assistant", "tool", "summary"]
# Chat APIs have no role for a summary, so ours say what they are. Hosts keep them: these words must never change.
SUMMARY_MARK = "[askgate: summary of earlier messages]\n"
# What askgate tells an agent in a tool's result starts so, and is no evidence. These words must never change either.
NOTE_MARK = "[askgate] "

_NAMES_OF_ROLES: dict[Role, tuple[str, ...]] = {
    "system": ("system", "developer", "SystemMessageChunk"),
    "user": ("user", "human", "HumanMessageChunk"),
    "assistant": ("assistant", "ai", "model", "AIMessageChunk"),
    "tool": ("tool", "function", "ToolMessageChunk", "FunctionMessageChunk"),
    "summary": ("summary",),
}
_ROLES = {name: role for role, names in _NAMES_OF_ROLES.items() for name in names}
_BODIES = ("content", "parts", "tool_calls")
_LONGEST_TYPE = 40
_SILENT_ITEMS = frozenset(
    {"reasoning", "item_reference", "compaction", "remove"}
    | {"mcp_list_tools", "mcp_approval_request", "mcp_approval_response"}
    | {"tool_search_output", "additional_tools", "configuration_update", "compaction_trigger"}
    | {"reasoning_deadline", "current_time_reminder", "program"}
    | {"program_output"}  # the model wrote the program, and the results of the tools that it called are items too
)


@dataclass(slots=True)
class ToolCall:
    """A call that the agent made earlier. Arguments that are not valid JSON stay a string."""

    id: str | None
    name: str
    arguments: Any
    is_remote: bool = field(default=False, compare=False)  # the tool is known to be an MCP server's


@dataclass(slots=True)
class Message:
    """One speaker's turn. A tool's structured result is JSON text."""

    role: Role
    text: str
    id: str | None = None
    calls: tuple[ToolCall, ...] = ()
    answers: ToolCall | None = None
    failed: bool = False
    said_on: date | None = None  # what its "tomorrow" counts from, where a thread knows
    call_id: str | None = field(default=None, compare=False)  # a result's, by which a thread finds a call that is gone
    asks_user: bool | None = field(default=None, compare=False)  # a result's: its tool's hint, where an adapter saw it
    unread: str | None = field(default=None, compare=False)  # the type of what could not be read in it


def read_messages(messages: object) -> list[Message]:
    """The conversation as messages. Formats may be mixed, and a plain string is the user speaking."""
    if isinstance(messages, str):
        messages = [messages]
    if not isinstance(messages, (list, Sequence, Iterator)) or isinstance(messages, bytes):
        raise InputError(
            f"messages: expected a list, not {type(messages).__name__}. "
            'Pass a list such as [{"role": "user", "content": "..."}].'
        )
    items = list(islice(messages, MAX_MESSAGES + 1))
    if len(items) > MAX_MESSAGES:
        raise too_many_messages()
    reader = _Reader()
    for item in items:
        reader.read(item)
        reader.index += 1
    return reader.messages


def without_note(message: Message) -> Message:
    """A host with no adapter may pass a note on in any role. Outside a result, it is a whole message."""
    if not (NOTE_MARK in message.text if message.role == "tool" else message.text.startswith(NOTE_MARK)):
        return message
    return replace(message, text=message.text.partition(NOTE_MARK)[0].rstrip())


class _Reader:
    __slots__ = ("by_id", "copier", "index", "messages", "results", "waiting")

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.index = 0
        self.copier = Copier("messages")
        self.results = ResultCopier("messages")
        self.by_id: dict[str, ToolCall] = {}
        self.waiting: dict[str | None, deque[ToolCall]] = {}  # the latest calls by name, and all of them under None

    @property
    def where(self) -> str:
        return f"messages[{self.index}]"

    def read(self, item: object) -> None:
        if isinstance(item, Message):
            self.add(item)
            return
        get = getter(item if type(item) is dict and "role" in item else _unwrap(item))
        name = get("role") or get("type") or ("user" if get("parts") else None)  # Gemini's role is optional
        if not isinstance(name, str):
            raise InputError(f'{self.where} has no "role". Write it as {{"role": "user", "content": "..."}}.')
        role = _ROLES.get(name)
        if role is None:
            self.read_item(name, get)
        elif role != "tool" and _is_item_with_role(get):
            self.skip(role, part_type(get))
        elif role == "tool" and not holds_results(get("content") or get("parts")):
            self.add_result(get, get("content"), get("tool_call_id"), _name(get("id")))
        else:
            self.read_turn("summary" if _is_summary(get) else role, get)

    def read_item(self, kind: str, get: Getter) -> None:
        """An item of OpenAI's Responses that is not a message."""
        if kind.endswith("_call_output"):
            self.add_result(get, get("output"), get("call_id"), _name(get("id")))
        elif kind.endswith("_call"):
            call = self.read_call(get)
            self.add(Message("assistant", "", _name(get("id")), (call,)))
            if outcome := get("output") or get("results") or get("error"):  # a hosted tool's item holds both
                self.add_result(get, outcome, call.id)
        elif kind in _SILENT_ITEMS or not get("role"):
            self.skip("user" if kind.startswith(("user_", "input_")) else "assistant", kind)
        else:
            raise InputError(
                f"{self.where} has the unknown role or type {kind[:40]!r}. "
                'Use the role "system", "developer", "user", "assistant" or "tool".'
            )

    def skip(self, role: Role, kind: str) -> None:
        if kind not in _SILENT_ITEMS:
            self.add(Message("user" if role == "user" else "assistant", "", unread=kind[:_LONGEST_TYPE]))

    def read_turn(self, role: Role, get: Getter) -> None:
        content = get("content") if get("parts") is None else get("parts")
        calls = self.read_calls(get) if role == "assistant" else []
        if isinstance(content, str):
            self.add_turn(role, content, get("id"), calls)
        elif isinstance(content, (list, tuple)):
            self.read_parts(role, content, get("id"), calls)
        elif isinstance(content, Mapping) and "type" in content:
            self.read_parts(role, [content], get("id"), calls)
        elif content is None and role == "assistant":
            spoken = get("refusal") or getter(get("audio"))("transcript")
            self.add_turn(role, spoken if isinstance(spoken, str) else "", get("id"), calls)
        else:
            found = 'no "content"' if content is None else f'a "content" of type {type(content).__name__}'
            raise InputError(f"{self.where} has {found}. Give it a string or a list of parts.")

    def read_parts(self, role: Role, parts: Iterable[object], turn_id: object, calls: list[ToolCall]) -> None:
        texts: list[str] = []
        listed = {call.id for call in calls}  # LangChain repeats a provider's call blocks in `tool_calls`
        before = len(self.messages)
        unknown, is_spoken = "", False
        for part in (each for given in parts for each in standard_parts(given)):
            get = getter(part)
            kind = part_type(get)
            if (words := part if isinstance(part, str) else words_in(get)) is not None:
                texts.append(words)
            elif kind.endswith(("tool_use", "_call")) and role == "assistant":
                if _name(get("call_id") or get("id")) not in listed:
                    calls.append(self.read_call(get))
            elif kind.endswith("tool_result"):
                # The user's words come after the results in their message: they are that message's last word.
                if role == "assistant" and (texts or calls):
                    self.add_turn(role, "\n".join(texts), turn_id, calls)
                    texts, calls, turn_id = [], [], None
                content = get("output") if get("content") is None else get("content")
                self.add_result(get, content, get("tool_use_id") or get("tool_call_id"))
            elif kind == "compaction" and isinstance(get("content"), str):
                self.add(Message("summary", get("content")))
            elif not kind and not isinstance(part, Mapping):
                raise InputError(
                    f"{self.where} has a part of type {type(part).__name__} in its content. "
                    'Write it as {"type": "text", "text": "..."}.'
                )
            elif role == "user":
                is_spoken = is_spoken or kind in ("input_audio", "audio")
                unknown = unknown if is_known_part(kind) else kind
        if role != "tool" and (texts or calls or len(self.messages) == before):
            self.add_turn(role, "\n".join(texts), turn_id, calls)
        # Beside the user's text, a recording is an attachment. Alone, it is what they said.
        if unknown or (is_spoken and not any(texts)):
            self.skip(role, unknown or "audio")

    def read_calls(self, get: Getter) -> list[ToolCall]:
        # Arguments that could not be parsed matter too: the error that answers them echoes them.
        calls, unparsed, legacy = get("tool_calls") or (), get("invalid_tool_calls") or (), get("function_call")
        if not (calls or unparsed or legacy):
            return []
        if not isinstance(calls, (list, tuple)):
            raise InputError(f'{self.where} has "tool_calls" of type {type(calls).__name__}. Give it a list.')
        return [self.read_call(getter(call)) for call in (*calls, *_listed(unparsed), *_listed(legacy))]

    def read_call(self, get: Getter) -> ToolCall:
        nested = get("function") or get("custom")
        body = getter(nested) if nested else get
        arguments = body("arguments") or body("args") or body("input") or body("action") or {}
        if isinstance(arguments, str):
            self.copier.count(size_of(arguments))
            arguments = self.parse(arguments)
        else:
            arguments = self.copier.copy(arguments)
        name = _name(body("name")) or part_type(get).removesuffix("_call")
        return ToolCall(_name(get("call_id") or get("id")), name, arguments, part_type(get).startswith("mcp_"))

    def parse(self, arguments: str) -> Any:
        try:
            parsed = json.loads(arguments)
        except ValueError:
            return arguments
        except RecursionError:
            raise too_deep(self.where) from None
        may_be_deep = arguments.count("{") + arguments.count("[") > MAX_DEPTH
        return Copier(self.where).copy(parsed) if may_be_deep else parsed

    def add_turn(self, role: Role, text: str, turn_id: object, calls: list[ToolCall]) -> None:
        said = without_thinking(text) if role == "assistant" else text
        name = None if turn_id is None else _name(turn_id)
        said, mark, summary = said.partition(SUMMARY_MARK)
        if not mark or calls or said.strip():
            self.add(Message(role, said.rstrip() if mark else said, name, tuple(calls)))
        if mark:
            self.add(Message("summary", summary, name))

    def add_result(self, get: Getter, content: object, call_id: object, result_id: str | None = None) -> None:
        text, failed = read_result(content, self.where)
        failed = failed or text.startswith(NOTE_MARK)
        failed = failed or any(map(get, ("is_error", "isError", "error"))) or get("status") in ("error", "failed")
        call = self.call_for(_name(call_id), _name(get("name")))
        self.add(Message("tool", text, result_id, (), call, failed, call_id=_name(call_id)))

    def call_for(self, call_id: str | None, name: str | None) -> ToolCall | None:
        if call_id and call_id in self.by_id:
            return self.by_id[call_id]
        waiting = self.waiting.get(name)
        # A strange id means that its call was trimmed away, not that it answers some other call.
        if waiting and (call_id is None or waiting[0].id is None):
            return waiting.popleft()
        return ToolCall(call_id, name, {}) if name else None

    def add(self, message: Message) -> None:
        (self.results if message.role == "tool" else self.copier).count(size_of(message.text))
        if message.calls and self.messages and not self.messages[-1].calls:
            self.waiting = {}
        self.messages.append(message)
        for call in message.calls:
            if call.id:
                self.by_id[call.id] = call
            for key in (call.name, None):
                self.waiting.setdefault(key, deque()).append(call)


def _unwrap(item: object) -> object:
    """The message in one of LangChain's shorthands or serialised forms."""
    match item:
        case str():
            return {"role": "user", "content": item}
        case (str(role), content):
            return {"role": role, "content": content}
        case {"type": str(kind), "data": {**data}}:
            return {**data, "type": kind}
        case {"type": "constructor", "kwargs": {**data}}:
            return data
    return item


def _is_item_with_role(get: Getter) -> bool:
    """Such as OpenAI's `additional_tools`, which has a role and is no message."""
    kind = part_type(get)
    return kind not in ("", "message", *_ROLES) and not any(get(key) is not None for key in _BODIES)


def _is_summary(get: Getter) -> bool:
    extras = get("additional_kwargs")
    return "summarization" in (get("lc_source"), extras and getter(extras)("lc_source"))


def _listed(value: Any) -> Iterable[object]:
    return () if not value else value if isinstance(value, (list, tuple)) else (value,)


def _name(value: object) -> str | None:
    return str(value) if isinstance(value, (str, int)) and value != "" else None
