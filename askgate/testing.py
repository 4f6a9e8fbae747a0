"""A scripted language model, for testing an application's use of a reader with no key and no network."""

import json
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import dspy
from dspy.lm15 import Message, Request, Response, Usage

__all__ = ["CutShort", "ScriptedModel"]


@dataclass(frozen=True)
class CutShort:
    """A reply that the model ends at its token limit."""

    reply: Mapping[str, Any] | str


Reply = Mapping[str, Any] | str | CutShort | Exception


class ScriptedModel(dspy.BaseLM):  # type: ignore[misc]
    """Gives its replies in order, one for each model call, and fails once they run out.

    A reply is a signature's output (`{"facts": [...]}` or `{"annotations": [...]}`), raw text, a `CutShort`, or an
    exception to raise. It is parsed and verified just as a real model's is. After the replies, `answer` gives one
    for each further call, from the texts of that call's messages: the instructions, any demos, and then the inputs.
    """

    def __init__(self, *replies: Reply, answer: Callable[[list[str]], Reply] | None = None) -> None:
        script = _Script(replies, answer)
        super().__init__("scripted", cache=False, num_retries=0, engine=script, async_engine=_AsyncScript(script))

    @property
    def prompts(self) -> list[str]:
        """The last message of each call so far, which holds that call's inputs."""
        return list(self.engine.prompts)


class _Script:
    def __init__(self, replies: tuple[Reply, ...], answer: Callable[[list[str]], Reply] | None) -> None:
        self.answer = answer
        self.replies = deque(replies)
        self.prompts: list[str] = []

    def __deepcopy__(self, memo: object) -> Self:
        return self  # optimisers copy programs, and every copy follows the one script

    def complete(self, request: Request) -> Response:
        self.prompts.append(request.messages[-1].text)
        try:
            reply = self.replies.popleft()
        except IndexError:
            if self.answer is None:
                raise dspy.LMConfigurationError("The scripted model has no reply left. Give it one per call.") from None
            reply = self.answer([str(request.system or ""), *(message.text or "" for message in request.messages)])
        if isinstance(reply, TimeoutError):
            raise dspy.LMTimeoutError(str(reply))
        if isinstance(reply, Exception):
            raise reply
        content = reply.reply if isinstance(reply, CutShort) else reply
        return Response(
            id=None,
            model=request.model,
            message=Message.assistant(content if isinstance(content, str) else json.dumps(dict(content), default=str)),
            finish_reason="length" if isinstance(reply, CutShort) else "stop",
            usage=Usage(),
        )


class _AsyncScript:
    def __init__(self, script: _Script) -> None:
        self.script = script

    async def complete(self, request: Request) -> Response:
        return self.script.complete(request)
