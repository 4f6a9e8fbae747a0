import asyncio
import json

import dspy
from dspy.lm15 import Message, Response, TextPart, ToolCallPart, Usage
from stage import THREAD, USER

from askgate.inputs.messages import SUMMARY_MARK
from askgate.integrations.dspy import ReAct


class Engine:
    """A provider with native tool calls, which follows the stage's script."""

    def __init__(self, stage):
        self.stage = stage

    def complete(self, request):
        results = [part for message in request.messages if message.role == "tool" for part in message.parts]
        self.stage.seen = [result.content[0].text for result in results]
        calls = self.stage.turn(len(results)) or [("last", "submit", {"answer": "Done."})]
        thought = TextPart("<next_thought>\nThe amount must be 50.\n</next_thought>")
        parts = [ToolCallPart(id=id, name=name, input=arguments) for id, name, arguments in calls]
        message = Message.assistant([thought, *parts])
        return Response(id=None, model=request.model, message=message, finish_reason="tool_call", usage=Usage())


class AsyncEngine(Engine):
    async def complete(self, request):
        return super().complete(request)


class Driver:
    modes = ("sync", "async")
    cannot = {}  # noqa: RUF012

    def __init__(self, stage, mode):
        self.stage, self.mode = stage, mode
        self.restart()

    def restart(self):
        stage = self.stage
        self.agent = ReAct(
            "request -> answer",
            stage.tools,
            gate=stage.gate(),
            shadow=stage.shadow,
            on_verdict=lambda verdict: stage.actions.append(verdict.action),
            context={"thread": THREAD, "user": USER},
        )
        self.agent.set_lm(dspy.BaseLM("scripted", cache=False, engine=Engine(stage), async_engine=AsyncEngine(stage)))

    def say(self, text, summary=None):
        history = dspy.History(messages=[{"request": SUMMARY_MARK + summary}] if summary else [])
        return self.go(self.agent, self.agent.acall, request=text, history=history)

    def resume(self, reply):
        return self.go(self.agent.resume, self.agent.aresume, self.saved, reply)

    resume_again = resume

    def edit(self, call_id, arguments):
        checkpoint = json.loads(self.saved)
        calls = {call["id"]: call for call in checkpoint["waiting"]["tool_calls"]["tool_calls"]}
        calls[call_id]["args"] = arguments
        self.saved = json.dumps(checkpoint)

    def go(self, plain, awaited, *arguments, **keywords):
        result = plain(*arguments, **keywords) if self.mode == "sync" else asyncio.run(awaited(*arguments, **keywords))
        if result.pause:
            self.saved = result.checkpoint.model_dump_json()
        return result.pause
