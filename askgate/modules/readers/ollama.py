"""Notices that Ollama has cut a prompt to fit its context, which it does without a word."""

import json
from dataclasses import dataclass, field
from http.client import HTTPException
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

USUAL_ADDRESS = "http://localhost:11434"
USUAL_CONTEXT = 4096
LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class OllamaServer:
    address: str  # without "/v1"
    model: str
    api_key: str | None = field(repr=False)
    expected_context: int

    def has_overflowed(self, input_tokens: int, output_tokens: int, timeout: float) -> bool:
        """A prompt that was cut fills the context exactly, and an answer that overruns it pushes out the start."""
        if context := self._context(timeout):
            return input_tokens + output_tokens >= context
        return input_tokens <= self.expected_context <= input_tokens + output_tokens

    def _context(self, timeout: float) -> int | None:
        """In tokens, as the model is loaded now. None where the server does not say, as a proxy may not."""
        try:
            request = Request(f"{self.address}/api/ps")
            if self.api_key:
                request.add_unredirected_header("Authorization", f"Bearer {self.api_key}")
            proxies = ProxyHandler({} if urlsplit(self.address).hostname in LOOPBACK else None)
            with build_opener(proxies).open(request, timeout=timeout) as response:
                loaded = {each["name"].lower(): each for each in json.load(response)["models"]}
            name = self.model.lower()
            return int((loaded.get(name) or loaded[f"{name}:latest"])["context_length"])
        except (AttributeError, HTTPException, LookupError, OSError, TypeError, ValueError):
            return None
