"""Each way in which a request fails: its status, its code and its body."""

from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from askgate.errors import InputError, LimitExceeded, NotCleared, StoreError, UnknownVerdict

Code = Literal[
    "bad_json",
    "unauthorized",
    "wrong_user",
    "unknown_verdict",
    "unknown_route",
    "wrong_method",
    "not_cleared",
    "outcome_unknown",
    "already_run",
    "nothing_to_record",
    "too_large",
    "bad_input",
    "store_failed",
]
_STATUSES: dict[Code, int] = {
    "bad_json": 400,
    "unauthorized": 401,
    "wrong_user": 403,
    "unknown_verdict": 404,
    "unknown_route": 404,
    "wrong_method": 405,
    "not_cleared": 409,
    "outcome_unknown": 409,
    "already_run": 409,
    "nothing_to_record": 409,
    "too_large": 413,
    "bad_input": 422,
    "store_failed": 503,
}
_CODES: dict[type[Exception], Code] = {
    LimitExceeded: "too_large",
    InputError: "bad_input",
    UnknownVerdict: "unknown_verdict",
    NotCleared: "not_cleared",
    StoreError: "store_failed",
}


class Problem(BaseModel):
    """Why a request failed. `code` is for programs, and `error` for people."""

    code: Code
    error: str
    result: Any = Field(None, description="With `already_run`: the result that was recorded.")


class RequestFailed(Exception):
    """Ends a request with a `Problem`."""

    def __init__(self, code: Code, error: str, **more: Any) -> None:
        self.problem = Problem(code=code, error=error, **more)

    def response(self) -> Response:
        code, body = self.problem.code, self.problem.model_dump_json(exclude_unset=True)
        headers = {"WWW-Authenticate": "Bearer"} if code == "unauthorized" else None
        return Response(body, _STATUSES[code], headers, "application/json")


def documented(*codes: Code) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI responses of a route that can fail with these codes."""
    return {
        status: {"model": Problem, "description": ", ".join(code for code in codes if _STATUSES[code] == status)}
        for status in sorted({_STATUSES[code] for code in codes})
    }


def answer_failures(app: FastAPI) -> None:
    for kind in (RequestFailed, HTTPException, *_CODES):
        app.add_exception_handler(kind, _respond)


async def _respond(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestFailed):
        return error.response()
    if isinstance(error, HTTPException):  # the router's own
        code: Code = "wrong_method" if error.status_code == 405 else "unknown_route"
        response = RequestFailed(code, f"{error.detail}. GET /openapi.json lists the routes.").response()
        response.headers.update(error.headers or {})
        return response
    return RequestFailed(next(code for kind, code in _CODES.items() if isinstance(error, kind)), str(error)).response()
