"""The bodies of requests and responses, and reading one within the limit on size."""

from typing import Any, Literal, TypeVar

from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr, field_validator
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from askgate.errors import InputError, LimitExceeded
from askgate.gate.validation import HostInput
from askgate.gate.verdict import Judgement, Verdict
from askgate.inputs.names import read_optional_name
from askgate.inputs.plain import ResultCopier
from askgate.metrics.tasks import BadTask, Task, read_task
from askgate.server.problems import RequestFailed

Model = TypeVar("Model", bound=HostInput)

_JSON_TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "number", bool: "boolean"}
# Each field's JSON types and meaning. `read_task` and the gate look inside, as they do for a task from a file.
_TASK_FIELDS = {
    "id": (["string", "integer"], "Comes back as `task`."),
    "messages": (["array", "string"], "The conversation so far, in any supported format."),
    "tool": (["object"], "The tool's definition, with its name and schema."),
    "arguments": (["object", "string"], "The proposed call. Without it, the gate fills one in."),
    "now": (["string"], "A date, or a time with the user's zone, in ISO 8601."),
    "facts": (["object"], "What the application knows to be true."),
    "scope": (["object"], "Where the request is made."),
    "access": (["array", "string"], "The caller's roles."),
    "thread": (["string", "integer"], "The conversation's name."),
    "user": (["string", "integer"], "Who is calling."),
    "call_id": (["string", "integer"], "The framework's id for the call."),
    "slots": (["array"], "Annotated slots, in place of a conversation and a call. Their verdict is not stored."),
    "irreversible": (["boolean"], "Goes with `slots`."),
}
TASK_SCHEMA = {
    "title": "Task",
    "type": "object",
    "properties": {
        name: {"type": [*types, "null"], "description": description}
        for name, (types, description) in _TASK_FIELDS.items()
    },
    "anyOf": [{"required": ["messages"]}, {"required": ["slots"]}],
    "examples": [
        {
            "messages": [{"role": "user", "content": "Send Mia 60 dollars."}],
            "tool": {"name": "pay", "inputSchema": {"type": "object", "properties": {"amount": {"type": "number"}}}},
            "arguments": {"amount": 60},
        }
    ],
}


class ClaimRequest(HostInput):
    verdict: StrictStr = Field(description="The verdict's id.")


class AnswerRequest(ClaimRequest):
    answers: dict[str, Any] = Field(description="The user's answers, by slot.")
    user: StrictStr | StrictInt | None = Field(None, description="The check's `user`, if it had one.")

    @field_validator("user", mode="before")
    @classmethod
    def _read_user(cls, given: object) -> str | None:
        return read_optional_name("user", given)


class RecordRequest(ClaimRequest):
    happened: StrictBool = Field(description="False lets the call be claimed again.")
    result: Any = Field(None, description="What the tool returned.")

    @field_validator("result")
    @classmethod
    def _within_limits(cls, given: object) -> Any:
        return ResultCopier("result").copy(given)


class _ForTask(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    task: str | int | None = Field(description="The request's `id`, if it had one.")


class VerdictResponse(Verdict, _ForTask):
    """Whether a call may run, and if not, what to ask. Secrets are masked, so run what a claim gives."""


class JudgementResponse(Judgement, _ForTask):
    """Whether the rules allow a request."""


class ClaimResponse(BaseModel):
    """The call to make, with its secrets."""

    arguments: dict[str, Any]


class Done(BaseModel):
    status: Literal["ok"]


async def received(request: Request, limit: int) -> bytes:
    """The body. It is counted as it arrives, since a chunked one declares no length."""
    too_large = LimitExceeded(f"body: past the limit of {limit:,} bytes. Send less, or raise --max-body.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise RequestFailed("bad_json", "body: it was cut short.") from None
    return bytes(body)


def as_task(body: bytes) -> Task:
    fields = _as_object(body)
    for name, (types, _) in _TASK_FIELDS.items():
        if fields.get(name) is not None and (found := _JSON_TYPES[type(fields[name])]) not in types:
            raise InputError(f'"{name}" has the type {found}. Give it the type {" or ".join(types)}.')
    task = read_task(fields, "body")
    if isinstance(task, BadTask):
        raise InputError(task.error)
    return task


def as_model(model: type[Model], body: bytes) -> Model:
    return model(**_as_object(body))


def _as_object(body: bytes) -> dict[str, Any]:
    try:
        parsed = from_json(body, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise RequestFailed("bad_json", f"body: not valid JSON ({error}). Send one object, in UTF-8.") from None
    if not isinstance(parsed, dict):
        raise InputError("body: not a JSON object. Send one that holds the route's fields.")
    return parsed
