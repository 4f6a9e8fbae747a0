import asyncio
import json

from stage import THREAD, USER

from askgate.inputs.messages import SUMMARY_MARK
from askgate.integrations.loop import ToolRunner


class Driver:
    """Chat Completions when sync, and Responses when async. The history is kept as JSON would keep it."""

    modes = ("sync", "async")
    cannot = {}  # noqa: RUF012

    def __init__(self, stage, mode):
        self.stage, self.mode, self.messages = stage, mode, []
        self.restart()

    def restart(self):
        stage = self.stage
        self.runner = ToolRunner(
            stage.tools,
            stage.gate(),
            shadow=stage.shadow,
            on_verdict=lambda verdict: stage.actions.append(verdict.action),
            context={"user": USER},
        )

    def say(self, text, summary=None):
        self.messages += [
            {"role": "user", "content": each} for each in (summary and SUMMARY_MARK + summary, text) if each
        ]
        return self.go_on()

    def resume(self, reply):
        self.messages, pause = json.loads(self.saved)
        return self.go_on(self.step("resume", pause, reply))

    resume_again = resume

    def edit(self, call_id, arguments):
        messages, pause = json.loads(self.saved)
        messages[-1:] = self.proposing([(call_id, pause["questions"][0]["tool"], arguments)])
        self.saved = json.dumps([messages, pause])

    def step(self, method, *arguments):
        if self.mode == "sync":
            return getattr(self.runner, method)(self.messages, *arguments, thread=THREAD)
        return asyncio.run(getattr(self.runner, f"a{method}")(self.messages, *arguments, thread=THREAD))

    def go_on(self, step=None):
        while not (step and step.pause):
            self.messages += step.messages if step else []
            self.stage.seen = self.results()
            if not (calls := self.stage.turn(len(self.stage.seen))):
                return None
            self.messages += self.proposing(calls)
            step = self.step("run")
        self.saved = json.dumps([self.messages, step.pause.model_dump(mode="json")])
        return step.pause

    def proposing(self, calls):
        bodies = {id: {"name": name, "arguments": json.dumps(arguments)} for id, name, arguments in calls}
        if self.mode == "async":
            return [{"type": "function_call", "call_id": id, **body} for id, body in bodies.items()]
        listed = [{"id": id, "type": "function", "function": body} for id, body in bodies.items()]
        return [{"role": "assistant", "content": None, "tool_calls": listed}]

    def results(self):
        if self.mode == "async":
            return [each["output"] for each in self.messages if each.get("type") == "function_call_output"]
        return [each["content"] for each in self.messages if each["role"] == "tool"]
