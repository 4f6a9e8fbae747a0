"""The reader that asks a language model, with DSPy's defaults changed to suit a live check."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import dspy
from dspy.clients.backend_selection import select_backend
from dspy.clients.requests import build_request

from askgate.errors import InputError
from askgate.modules.reader import Reader
from askgate.modules.readers.adapter import ReaderAdapter
from askgate.modules.readers.ollama import LOOPBACK, USUAL_ADDRESS, USUAL_CONTEXT, OllamaServer
from askgate.modules.state import Meter, Reply
from askgate.signatures import AnnotateSlots, ExtractFacts, JudgeRule

DEFAULT_TIMEOUT = 60.0
SIGNATURES: dict[str, Any] = {"extract": ExtractFacts, "annotate": AnnotateSlots, "judge": JudgeRule}
_CHOICES = 'Use "none", a model name with its provider such as "openai/gpt-4o-mini", or a dspy.LM.'


class LanguageModelReader(Reader):
    """Three plain predictors, which optimisers can compile. No model is bound to them, so none is saved with them."""

    reads_figures = True

    def __init__(self, model: object, timeout: float | None = None) -> None:
        super().__init__()
        # Otherwise DSPy and LiteLLM each download a price list.
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        lm = _named_model(model) if isinstance(model, str) else model
        if not isinstance(lm, dspy.BaseLM):
            raise InputError(f"reader is of type {type(model).__name__}. {_CHOICES}")
        own_timeout = lm.kwargs.get("timeout")
        self.timeout = timeout or (own_timeout if isinstance(own_timeout, int | float) else DEFAULT_TIMEOUT)
        # A copy, so that the host's model keeps its own settings. The cache would keep users' text on disk.
        self.model = lm.copy(cache=False, num_retries=0, **_connection(lm, self.timeout))
        self.retries = lm.num_retries
        self.ollama = _ollama_server(self.model)
        self.takes_schema = _takes_schema(self.model)
        self.extract = dspy.Predict(ExtractFacts)
        self.annotate = dspy.Predict(AnnotateSlots)
        self.judge = dspy.Predict(JudgeRule)

    def adapter(self, meter: Meter) -> ReaderAdapter:
        return ReaderAdapter(meter, self.timeout, self.takes_schema, self.retries, self.ollama)

    @contextmanager
    def metered(self, meter: Meter) -> Iterator[None]:
        """The pipeline enters this once for each call, and raises in it whatever makes the answer unusable."""
        adapter, is_usable = self.adapter(meter), False
        # send_stream: a host that streams its own DSPy program must not show the reader's tokens to its user.
        with dspy.context(lm=self.model, adapter=adapter, disable_history=True, send_stream=None):
            try:
                yield
                is_usable = True
            finally:
                self._note_reply(adapter, is_usable)

    def _note_reply(self, adapter: ReaderAdapter, is_usable: bool) -> None:
        """For a metric to grade. DSPy traces only what was answered, but GEPA should reflect on failures too."""
        if adapter.asked is None:
            return
        (signature, inputs), answered, trace = adapter.asked, adapter.answered, dspy.settings.trace
        name = next((name for name, own in SIGNATURES.items() if _outputs(own) == _outputs(signature)), None)
        if name is None:
            return
        answer = dspy.Prediction(**answered) if answered and is_usable else None
        adapter.meter.replies.append(Reply(name, answer, is_rejected=bool(answered) and not is_usable))
        if answered is None and trace is not None and len(trace) < dspy.settings.max_trace_size:
            trace.append((getattr(self, name), inputs, dspy.Prediction()))


def _outputs(signature: Any) -> list[str]:
    return list(signature.output_fields)


def _named_model(name: str) -> dspy.LM:
    try:
        lm = dspy.LM(name)
        if "/" not in name and select_backend(lm).resolution is None:
            raise ValueError("no provider is known for that name")
        # Reasoning models refuse a temperature.
        return lm.copy(temperature=0.0) if "temperature" in lm.supported_params and not lm.supports_reasoning else lm
    except (ValueError, dspy.LMError) as error:
        raise InputError(f"reader is {name!r}: {error}. {_CHOICES}") from None


def _connection(lm: dspy.BaseLM, timeout: float) -> dict[str, Any]:
    """The changes that make `lm` reach its server the way that LiteLLM's users expect."""
    if not isinstance(lm.engine, str):
        return {}  # a custom engine owns its connection
    changes: dict[str, Any] = {"timeout": timeout}
    provider, address = _server(lm)
    if provider == "ollama" and (base := _ollama_address(address)):
        # DSPy's own client posts below /v1. With an option such as num_ctx it hands over to LiteLLM, which does not.
        changes |= {"api_base": f"{base}/v1" if _is_native(lm) else base, "base_url": None}
    if provider == "openai" and address and lm.model_type == "auto" and urlsplit(address).hostname != "api.openai.com":
        changes["model_type"] = "chat"  # few other servers have /v1/responses
    if changes.get("model_type", select_backend(lm).model_type) == "responses" and lm.kwargs.get("store") is None:
        changes["store"] = False  # that API keeps each conversation unless told not to
    return changes


def _is_native(lm: dspy.BaseLM) -> bool:
    try:
        return bool(select_backend(lm, request=build_request(lm, ".")).native)
    except (TypeError, ValueError, dspy.LMError):  # bad options, which the first call reports
        return False


def _ollama_address(given: str) -> str:
    return (given or os.getenv("OLLAMA_API_BASE", "")).rstrip("/").removesuffix("/v1")


def _ollama_server(lm: dspy.BaseLM) -> OllamaServer | None:
    provider, address = _server(lm) if isinstance(lm.engine, str) else ("", "")
    if provider != "ollama":
        return None
    key, context = lm.kwargs.get("api_key"), lm.kwargs.get("num_ctx")
    return OllamaServer(
        _ollama_address(address) or USUAL_ADDRESS,
        select_backend(lm).resolution.model,
        key if isinstance(key, str) else None,
        context if isinstance(context, int) else USUAL_CONTEXT,
    )


def _takes_schema(lm: dspy.BaseLM) -> bool:
    """DSPy sends no schema to a model that it does not know, but local servers enforce one for any model."""
    if not isinstance(lm.engine, str):
        return False
    provider, address = _server(lm)
    return provider in ("ollama", "vllm") or (provider == "openai-chat" and urlsplit(address).hostname in LOOPBACK)


def _server(lm: dspy.BaseLM) -> tuple[str, str]:
    """The provider, and the address that the host or the environment gave; each is empty if unknown."""
    backend = select_backend(lm)
    provider = backend.resolution.provider if backend.resolution else ""
    return provider, backend.clients.get("api_base") or backend.clients.get("base_url") or ""
