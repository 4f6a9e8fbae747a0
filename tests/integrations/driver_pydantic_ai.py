"""Pydantic AI, with only JSON kept between runs."""

import asyncio
import os

from pydantic import TypeAdapter
from pydantic_ai import Agent, DeferredToolRequests, ToolApproved
from pydantic_ai import messages as parts
from pydantic_ai.models.function import FunctionModel
from stage import THREAD, USER

from askgate.integrations.pydantic_ai import GateCapability

os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"  # it would ask a server
REQUESTS = TypeAdapter(DeferredToolRequests)


class Driver:
    modes = ("sync", "async")
    cannot = {}  # noqa: RUF012

    def __init__(self, stage, mode):
        self.stage, self.mode, self.edits = stage, mode, {}
        self.restart()

    def restart(self):
        self.gate = GateCapability(
            self.stage.gate(),
            shadow=self.stage.shadow,
            on_verdict=lambda verdict: self.stage.actions.append(verdict.action),
            context={"thread": THREAD, "user": USER},
        )
        self.agent = Agent(
            FunctionModel(self.model),
            tools=self.stage.tools,
            capabilities=[self.gate],
            output_type=[str, DeferredToolRequests],
        )

    def model(self, messages, info):
        results = [part for message in messages for part in message.parts if isinstance(part, parts.ToolReturnPart)]
        self.stage.seen = [result.model_response_str() for result in results]
        calls = [parts.ToolCallPart(name, arguments, id) for id, name, arguments in self.stage.turn(len(results))]
        return parts.ModelResponse(calls or [parts.TextPart("Done.")])

    def say(self, text, summary=None):
        history = [parts.ModelResponse([parts.CompactionPart(summary)])] if summary else []
        return self.run(user_prompt=text, message_history=history)

    def resume(self, reply):
        history, requests = self.paused
        results = self.gate.resume(REQUESTS.validate_json(requests), reply)
        results.approvals.update(self.edits)
        history = parts.ModelMessagesTypeAdapter.validate_json(history)
        return self.run(message_history=history, deferred_tool_results=results)

    resume_again = resume

    def edit(self, call_id, arguments):
        self.edits[call_id] = ToolApproved(override_args=arguments)

    def run(self, **keywords):
        result = self.agent.run_sync(**keywords) if self.mode == "sync" else asyncio.run(self.agent.run(**keywords))
        if pause := self.gate.pause(result.output):
            self.paused = result.all_messages_json(), REQUESTS.dump_json(result.output)
        return pause
