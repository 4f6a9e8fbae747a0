"""What the gate must know of an OpenAI Agents run, which only the SDK's hooks are shown."""

import ast
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

from agents import Agent, AgentHooks, ModelResponse, RunContextWrapper, Tool, TResponseInputItem
from agents.handoffs import get_conversation_history_wrappers
from agents.lifecycle import AgentHooksBase
from agents.tool_context import ToolContext

from askgate.errors import InputError
from askgate.inputs.returned import to_data

_KEY = "askgate"  # in a RunState, which hosts store


@dataclass(frozen=True, slots=True)
class RunRecord:
    """It lives in the context's `tool_input`: a RunState saves that, and only an agent run as a tool uses it."""

    thread: str
    messages: list[Any] = field(default_factory=list)
    calls: list[dict[str, Any]] = field(default_factory=list)  # of the latest turn, each as the fields of a `Call`
    results: dict[str, str] = field(default_factory=dict)  # structured ones, as JSON, by call id
    pause: dict[str, Any] | None = None

    @classmethod
    def find(cls, run: RunContextWrapper[Any]) -> "RunRecord | None":
        return cls(**run.tool_input[_KEY]) if isinstance(run.tool_input, dict) and _KEY in run.tool_input else None

    @classmethod
    def of(cls, run: RunContextWrapper[Any]) -> "RunRecord":
        if (record := cls.find(run)) is None:
            raise InputError(
                "The gate has not seen this run's conversation. Run the agent that protect() returned, with its "
                "hooks, and resume only a state that it made."
            )
        return record

    def keep(self, run: RunContextWrapper[Any]) -> None:
        run.tool_input = {_KEY: {name: getattr(self, name) for name in self.__slots__}}


class RunRecorder(AgentHooks[Any]):
    """Keeps a run's record up to date, and calls the agent's own hooks too."""

    def __init__(
        self,
        own: AgentHooksBase[Any, Any] | None,
        definitions: Mapping[str, object],
        on_calls: Callable[[RunContextWrapper[Any], Agent[Any], ModelResponse], Awaitable[None]],
    ) -> None:
        self._own = own or AgentHooks()
        self._definitions = definitions
        self._on_calls = on_calls
        for name in ("on_start", "on_end", "on_handoff", "on_tool_start"):
            setattr(self, name, getattr(self._own, name))

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        await self._own.on_llm_start(context, agent, system_prompt, input_items)
        if isinstance(context, ToolContext):
            raise InputError(
                f"The agent {agent.name!r} runs as a tool, so its input is a model's words and not the user's. "
                "Protect the agent that calls it."
            )
        record = RunRecord.find(context) or RunRecord(thread=uuid4().hex)
        system = [{"role": "system", "content": system_prompt}] if system_prompt else []
        items = [as_evidence(item, record.results) for item in to_data(input_items)]
        replace(record, messages=system + items, calls=[], pause=None).keep(context)

    async def on_llm_end(self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse) -> None:
        await self._own.on_llm_end(context, agent, response)
        calls = [
            {"id": item.call_id, "tool": tool, "arguments": item.arguments}
            for item in response.output
            if item.type == "function_call"
            and (tool := self._definitions.get(f"{item.namespace}.{item.name}") or self._definitions.get(item.name))
        ]
        record = RunRecord.of(context)
        replace(record, messages=record.messages + to_data(response.to_input_items()), calls=calls).keep(context)
        if calls:
            await self._on_calls(context, agent, response)

    async def on_tool_end(self, context: RunContextWrapper[Any], agent: Agent[Any], tool: Tool, result: object) -> None:
        # The SDK shows the model `str(result)`, in which the gate could not tell a field from prose.
        if isinstance(context, ToolContext) and isinstance(data := to_data(result), dict | list):
            RunRecord.of(context).results[context.tool_call_id] = json.dumps(data, ensure_ascii=False)
        await self._own.on_tool_end(context, agent, tool, result)


def as_evidence(item: dict[str, Any], results: Mapping[str, str]) -> dict[str, Any]:
    if item.get("type") == "function_call_output" and isinstance(item.get("output"), str):
        return {**item, "output": results.get(item["call_id"]) or _literal_as_json(item["output"])}
    content = item.get("content")
    if (
        item.get("role") == "assistant"
        and isinstance(content, str)
        and get_conversation_history_wrappers()[0] in content
    ):
        return {"role": "summary", "content": content}  # a handoff's account of the conversation
    return item


def _literal_as_json(output: str) -> str:
    """A result of an earlier run, where it was a dict or a list."""
    try:
        return json.dumps(ast.literal_eval(output), ensure_ascii=False) if output.startswith(("{'", "[")) else output
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return output
