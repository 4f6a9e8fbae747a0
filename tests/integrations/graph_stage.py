"""What the LangChain and LangGraph drivers share."""

import asyncio
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from stage import THREAD, USER

from askgate.integrations import Pause

CONFIG = {"configurable": {"thread_id": THREAD}}


class ScriptedModel(BaseChatModel):
    stage: Any
    _llm_type = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None):
        self.stage.seen = [message.text for message in messages if isinstance(message, ToolMessage)]
        calls = [{"id": id, "name": name, "args": args} for id, name, args in self.stage.turn(len(self.stage.seen))]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else "Done.", tool_calls=calls))])


class GraphDriver:
    """A subclass has `build(gate, tools, **options)`. `run` awaits a coroutine, in the checkpointer's own loop."""

    modes = ("sync", "async")
    cannot = {}  # noqa: RUF012

    def __init__(self, stage, mode, saver=InMemorySaver, run=asyncio.run, tools=None, **options):
        self.stage, self.mode, self.run, self.tools, self.options = stage, mode, run, tools or stage.tools, options
        self.saver = saver() if saver is InMemorySaver else saver
        self.restart()

    def restart(self, gate=None):
        options = {"shadow": self.stage.shadow, "context": {"user": USER}, **self.options}
        self.graph = self.build(gate or self.stage.gate(), self.tools, on_verdict=self.note, **options)

    def note(self, verdict):
        self.stage.actions.append(verdict.action)

    def say(self, text, summary=None):
        earlier = [HumanMessage(summary, additional_kwargs={"lc_source": "summarization"})] if summary else []
        return self.go({"messages": [*earlier, HumanMessage(text)]})

    def resume(self, reply):
        return self.go(Command(resume="" if reply is None else reply))

    def resume_again(self, reply):
        return self.go(Command(resume=reply), self.paused_at)

    def edit(self, call_id, arguments):
        self.call("update_state", CONFIG, self.edited(call_id, arguments))

    def edited(self, call_id, arguments):
        last = self.call("get_state", CONFIG).values["messages"][-1]
        calls = [call | {"args": arguments} if call["id"] == call_id else call for call in last.tool_calls]
        return {"messages": [last.model_copy(update={"tool_calls": calls})]}

    def go(self, input, config=CONFIG):
        self.result = self.call("invoke", input, config)
        if "__interrupt__" not in self.result:
            return None
        (self.interrupt,) = self.result["__interrupt__"]
        self.paused_at = self.call("get_state", CONFIG).config
        return Pause.model_validate(value) if isinstance(value := self.interrupt.value, dict) else value

    def call(self, method, *arguments):
        if self.mode == "sync":
            return getattr(self.graph, method)(*arguments)
        return self.run(getattr(self.graph, f"a{method}")(*arguments))
