"""One call to a language model: inputs that stay data, a hard deadline, and a whole answer or none."""

import asyncio
import json
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any

import dspy
from dspy.clients.backend_selection import select_backend
from dspy.clients.costs import estimate_cost
from pydantic import BaseModel, create_model
from pydantic_core import to_jsonable_python

from askgate.modules.jobs import in_background
from askgate.modules.reader import ReaderFailed
from askgate.modules.readers.ollama import OllamaServer
from askgate.modules.state import Meter

Fields = dict[str, Any]

_FIRST_PAUSE = 0.5
_OVERFLOWED = "has no room for a conversation this long (raise Ollama's num_ctx)"
# "[[ ## x ## ]]" opens a field, "<<...>>" makes DSPy attach an image or file, and "<|...|>" ends a chat turn.
# In JSON they can stand only inside a string, where an escape means the same. Line breaks and lone surrogates too.
_UNSAFE = re.compile("<|(?<=#)#|[\x85\u2028\u2029\ud800-\udfff]")


class ReaderAdapter(dspy.JSONAdapter):  # type: ignore[misc]
    """Serves one question. It is a JSON adapter because the others call the model again when they cannot parse."""

    def __init__(
        self, meter: Meter, timeout: float, takes_schema: bool, retries: int = 0, ollama: OllamaServer | None = None
    ) -> None:
        super().__init__()
        self.meter = meter
        self.timeout = timeout
        self.takes_schema = takes_schema
        self.retries = retries
        self.ollama = ollama
        self.priced_as: tuple[str | None, str] = (None, "")
        self.last_tokens: tuple[int, int] | None = None
        self.asked: tuple[Any, Fields] | None = None  # the signature and its inputs
        self.answered: Fields | None = None

    def __call__(self, lm: Any, lm_kwargs: Fields, signature: Any, demos: list[Fields], inputs: Fields) -> Any:
        call, deadline = super().__call__, time.monotonic() + self.timeout

        def answer() -> Any:
            for attempt in count():
                try:
                    return call(lm, dict(lm_kwargs), signature, demos, inputs)
                except dspy.LMRateLimitError as error:
                    time.sleep(self._pause(error, attempt, deadline))
                finally:
                    self._refuse_overflow()
            return None

        with self._one_call(lm, lm_kwargs, signature, inputs):
            # The client's own time-out restarts with each byte, so a deadline needs a thread that can be left behind.
            return self._noted(in_background(answer).result(self.timeout))

    async def acall(self, lm: Any, lm_kwargs: Fields, signature: Any, demos: list[Fields], inputs: Fields) -> Any:
        if not isinstance(lm.engine, str) and lm.async_engine is None:
            return await asyncio.to_thread(self, lm, lm_kwargs, signature, demos, inputs)
        deadline = time.monotonic() + self.timeout
        with self._one_call(lm, lm_kwargs, signature, inputs):
            async with asyncio.timeout(self.timeout):
                for attempt in count():
                    try:
                        return self._noted(await super().acall(lm, dict(lm_kwargs), signature, demos, inputs))
                    except dspy.LMRateLimitError as error:
                        await asyncio.sleep(self._pause(error, attempt, deadline))
                    finally:
                        if self.ollama and self.last_tokens:
                            await asyncio.wrap_future(in_background(self._refuse_overflow))
        return None

    def format_user_message_content(self, signature: Any, inputs: Fields, *args: Any, **kwargs: Any) -> Any:
        encoded = {name: _as_data(inputs[name]) for name in signature.input_fields if name in inputs}
        return super().format_user_message_content(signature, encoded, *args, **kwargs)

    def format_assistant_message_content(self, *args: Any, **kwargs: Any) -> str:
        """A demo's answer quotes users too."""
        return _escaped(super().format_assistant_message_content(*args, **kwargs))

    def parse(self, signature: Any, completion: str) -> Fields:
        """Strictly: DSPy would repair an answer that was cut off, and some servers do not say that it was."""
        answer = completion.rpartition("</think>")[2] if completion.lstrip().startswith("<think>") else completion
        try:
            fields, _ = json.JSONDecoder(strict=False).raw_decode(answer, answer.index("{"))
            return dict(_answer_model(signature).model_validate(fields))
        except (ValueError, RecursionError):
            raise ReaderFailed("did not answer in the form asked for") from None

    def _call_postprocess(self, processed_signature: Any, original_signature: Any, responses: list[Any]) -> Any:
        provider, model = self.priced_as
        for response in responses:
            self.last_tokens = (response.usage.input_tokens or 0, response.usage.output_tokens or 0)
            self.meter.input_tokens += self.last_tokens[0]
            self.meter.output_tokens += self.last_tokens[1]
            self.meter.costs.append(estimate_cost(response, provider=provider, requested_model=model)[0])
            if response.finish_reason in ("length", "content_filter", "error"):
                raise ReaderFailed(f"was cut short (finish reason: {response.finish_reason})")
        return super()._call_postprocess(processed_signature, original_signature, responses)

    def _noted(self, answers: list[Fields]) -> list[Fields]:
        self.answered = answers[0]
        return answers

    def _pause(self, error: Any, attempt: int, deadline: float) -> float:
        """The seconds to wait after a rate limit. DSPy's own retries would go on past the deadline."""
        asked = error.retry_after
        seconds: float = _FIRST_PAUSE * 2**attempt * random.uniform(0.5, 1) if asked is None else max(asked, 0)
        if attempt < self.retries and time.monotonic() + seconds < deadline:
            return seconds
        raise error

    def _refuse_overflow(self) -> None:
        """An answer to part of the prompt counts for nothing, and explains one that is out of form."""
        tokens, self.last_tokens = self.last_tokens, None
        if self.ollama and tokens and self.ollama.has_overflowed(*tokens, self.timeout):
            raise ReaderFailed(_OVERFLOWED)

    @contextmanager
    def _one_call(self, lm: Any, lm_kwargs: Fields, signature: Any, inputs: Fields) -> Iterator[None]:
        self.asked = (signature, inputs)
        self.meter.model_calls += 1
        lm_kwargs["n"] = 1
        if self.takes_schema and "response_format" not in lm.kwargs:
            lm_kwargs["response_format"] = _answer_model(signature)
        if isinstance(lm.engine, str) and (route := select_backend(lm).resolution):
            self.priced_as = (route.provider, route.model)
        try:
            yield
        except (TimeoutError, dspy.LMTimeoutError):
            raise ReaderFailed(f"timed out (the limit is {self.timeout:g} s)") from None
        except dspy.AdapterParseError:
            raise ReaderFailed("did not answer in the form asked for") from None
        except (dspy.LMAuthError, dspy.LMNotConfiguredError):
            raise ReaderFailed("has no valid API key") from None
        except dspy.ContextWindowExceededError:
            raise ReaderFailed("has no room for a conversation this long") from None
        except dspy.LMTransportError:
            raise ReaderFailed("could not be reached") from None


def _as_data(value: object) -> str:
    return _escaped(json.dumps(plain_data(value), ensure_ascii=False, default=str))


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def plain_data(value: object) -> object:
    if isinstance(value, list):
        return [item.model_dump(exclude_none=True) if isinstance(item, BaseModel) else item for item in value]
    return to_jsonable_python(value, fallback=str)


def _answer_model(signature: Any) -> type[BaseModel]:
    return _model_with(tuple((name, field.annotation) for name, field in signature.output_fields.items()))


@cache
def _model_with(outputs: tuple[tuple[str, Any], ...]) -> type[BaseModel]:
    fields: dict[str, Any] = {name: (annotation, ...) for name, annotation in outputs}
    return create_model("Answer", **fields)
