"""The OpenAI Agents SDK, with only JSON kept between runs."""

import asyncio

from agents import Agent, Runner, RunState, function_tool, set_tracing_disabled
from agents.handoffs import default_handoff_history_mapper
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from stage import THREAD, USER

from askgate.integrations.openai_agents import AgentGate

set_tracing_disabled(True)  # traces would go to a server


class Driver:
    modes = ("sync", "async", "streamed")
    cannot = {"edit": "The SDK has no way to edit a waiting call.", "reuse": "The SDK refuses a reused id."}  # noqa: RUF012

    def __init__(self, stage, mode):
        self.stage, self.mode = stage, mode
        self.restart()

    def restart(self):
        self.gate = AgentGate(
            self.stage.gate(),
            shadow=self.stage.shadow,
            on_verdict=lambda verdict: self.stage.actions.append(verdict.action),
            context={"thread": THREAD, "user": USER},
        )
        model = ScriptedModel([ModelStep.respond(self.model)] * 8)
        self.agent = self.gate.protect(Agent("teller", model=model, tools=[*map(function_tool, self.stage.tools)]))

    def model(self, call):
        self.stage.seen = [item["output"] for item in call.input if item.get("type") == "function_call_output"]
        turn = self.stage.turn(len(self.stage.seen))
        return [function_call(name, arguments, call_id=id) for id, name, arguments in turn] or [
            assistant_message("Done.")
        ]

    def say(self, text, summary=None):
        earlier = default_handoff_history_mapper([{"role": "user", "content": summary}]) if summary else []
        return self.run([*earlier, {"role": "user", "content": text}])

    def resume(self, reply):
        state = asyncio.run(RunState.from_string(self.agent, self.paused))
        if self.mode == "sync":
            return self.run(self.gate.resume(state, reply))
        return self.run(asyncio.run(self.gate.aresume(state, reply)))

    resume_again = resume

    def run(self, input):
        result = Runner.run_sync(self.agent, input) if self.mode == "sync" else asyncio.run(self.arun(input))
        if pause := self.gate.pause(result):
            self.paused = result.to_state().to_string()
        return pause

    async def arun(self, input):
        if self.mode == "async":
            return await Runner.run(self.agent, input)
        result = Runner.run_streamed(self.agent, input)
        async for _ in result.stream_events():
            pass
        return result
