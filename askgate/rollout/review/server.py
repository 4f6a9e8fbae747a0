"""Serves the page on loopback, to whoever holds the token in its address."""

import json
from hmac import compare_digest
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from secrets import token_urlsafe
from socketserver import TCPServer
from typing import Any

from pydantic import BaseModel, ValidationError

from askgate.errors import InputError
from askgate.rollout.review.labelling import Review

_LOOPBACK = "127.0.0.1"
_LARGEST_BODY = 1_000_000
_FILES = {
    "/": ("index.html", "text/html"),
    "/review.css": ("review.css", "text/css"),
    "/review.js": ("review.js", "text/javascript"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class _CallName(BaseModel, strict=True, extra="forbid"):
    id: str


class _NewLabel(_CallName):
    right: bool
    wrong: list[str] = []


class _Refusal(Exception):
    """Its arguments are the status and the message."""


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, review: Review, port: int = 0) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise InputError(f"Cannot listen on port {port} ({error.strerror}). Give --port another.") from None
        self.review = review
        self.token = token_urlsafe(24)
        self.hosts = {f"{name}:{self.server_port}" for name in (_LOOPBACK, "localhost")}

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own also asks a name server about the address
        self.server_port = self.server_address[1]

    @property
    def url(self) -> str:
        """The token is in the fragment, which a browser never sends by itself, as it would a cookie."""
        return f"http://{_LOOPBACK}:{self.server_port}/#{self.token}"


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        try:
            body = self._read_body()  # first, or closing the connection could lose the refusal
            self._check_site()
            if self.command == "GET" and self.path in _FILES:
                name, kind = _FILES[self.path]
                self._send(HTTPStatus.OK, kind, (files(__package__) / "page" / name).read_bytes())
            else:
                self._check_token()
                self._send_json(HTTPStatus.OK, self._act(body))
        except _Refusal as refusal:
            self._send_json(refusal.args[0], {"error": refusal.args[1]})
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"])) or "body"
            self._send_json(HTTPStatus.BAD_REQUEST, {"error": f"{field}: {first['msg']}."})
        except InputError as error:
            self._send_json(HTTPStatus.CONFLICT, {"error": str(error)})

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not printed."""

    def _read_body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if not (length.isdecimal() and len(length) < 10 and int(length) <= _LARGEST_BODY):
            raise _Refusal(HTTPStatus.BAD_REQUEST, f"Content-Length must be at most {_LARGEST_BODY:,}.")
        return self.rfile.read(int(length))

    def _check_site(self) -> None:
        # Host stops a site that points its own name at this machine; Origin stops the others.
        host, origin = self.headers.get("Host"), self.headers.get("Origin")
        if host not in self.server.hosts or origin not in (None, f"http://{host}"):
            raise _Refusal(HTTPStatus.FORBIDDEN, "Requests from other sites are refused.")

    def _check_token(self) -> None:
        given = self.headers.get("Authorization", "").encode(errors="replace")
        if not compare_digest(given, f"Bearer {self.server.token}".encode()):
            raise _Refusal(HTTPStatus.UNAUTHORIZED, "Open the whole address that askgate review printed last.")

    def _act(self, body: bytes) -> dict[str, Any]:
        review = self.server.review
        match self.command, self.path:
            case "GET", "/state":
                return review.state()
            case "POST", "/label":
                label = _NewLabel.model_validate_json(body)
                return review.label(label.id, is_right=label.right, wrong=label.wrong)
            case "POST", "/skip":
                return review.skip(_CallName.model_validate_json(body).id)
            case "POST", "/undo":
                return review.undo(_CallName.model_validate_json(body).id)
        raise _Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _send_json(self, status: HTTPStatus, data: object) -> None:
        self._send(status, "application/json", json.dumps(data).encode())

    def _send(self, status: HTTPStatus, kind: str, content: bytes) -> None:
        self.send_response(status)
        headers = _HEADERS | {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(content))}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
