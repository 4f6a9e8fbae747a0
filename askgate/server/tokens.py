"""The bearer token that every request but the health check carries."""

from dataclasses import dataclass, field
from hashlib import sha256
from hmac import compare_digest

from starlette.types import ASGIApp, Receive, Scope, Send

from askgate.server.problems import RequestFailed

HEALTH_PATH = "/healthz"


@dataclass(frozen=True, slots=True)
class RequireToken:
    """Middleware, so that a request is turned away before its body is read, whatever its route."""

    app: ASGIApp
    token: str = field(repr=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == HEALTH_PATH or self._is_carried_by(scope):
            await self.app(scope, receive, send)
            return
        advice = 'Authorization: the token is missing or wrong. Send "Bearer " and the value of ASKGATE_TOKEN.'
        await RequestFailed("unauthorized", advice).response()(scope, receive, send)

    def _is_carried_by(self, scope: Scope) -> bool:
        scheme, _, given = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
        # Digests, so that the time taken does not tell the token's length either.
        matches = compare_digest(sha256(given.strip()).digest(), sha256(self.token.encode()).digest())
        return matches and scheme.lower() == b"bearer"
