"""The routes under /v1. They are plain functions, so each request is parsed and checked off the event loop."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer

from askgate.api import Gate
from askgate.errors import InputError, OutcomeUnknown
from askgate.memory.calls.cancelling import Finished
from askgate.server.bodies import (
    TASK_SCHEMA,
    AnswerRequest,
    ClaimRequest,
    ClaimResponse,
    Done,
    JudgementResponse,
    RecordRequest,
    VerdictResponse,
    as_model,
    as_task,
    received,
)
from askgate.server.problems import Code, RequestFailed, documented


async def _gate(request: Request) -> Gate:
    gate: Gate = request.app.state.gate
    return gate


async def _body(request: Request) -> bytes:
    return await received(request, request.app.state.max_body)


TheGate = Annotated[Gate, Depends(_gate)]
Body = Annotated[bytes, Depends(_body)]

# This only names the scheme in the OpenAPI document: `RequireToken` enforces it.
router = APIRouter(prefix="/v1", dependencies=[Depends(HTTPBearer(auto_error=False))])


def _described(schema: dict[str, Any], *codes: Code) -> dict[str, Any]:
    """A route's keywords for the OpenAPI document: its body, and the failures that not every route has."""
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}},
        "responses": documented("bad_json", "unauthorized", "too_large", "bad_input", "store_failed", *codes),
    }


@router.post("/check", **_described(TASK_SCHEMA))
def check(gate: TheGate, body: Body) -> VerdictResponse:
    """Decide whether a call may run, and what to ask if not."""
    task = as_task(body)
    return VerdictResponse(task=task.own_id, **dict(task.run(gate).masked()))


@router.post("/judge", **_described(TASK_SCHEMA))
def judge(gate: TheGate, body: Body) -> JudgementResponse:
    """Decide whether the policy allows what the user asks for."""
    task = as_task(body)
    if gate.policy is None:
        raise InputError("This server has no policy to judge by. Start it with --policy PACK.")
    return JudgementResponse(task=task.own_id, **dict(task.judge(gate)))


@router.post("/answer", **_described(AnswerRequest.model_json_schema(), "wrong_user", "unknown_verdict"))
def answer(gate: TheGate, body: Body) -> VerdictResponse:
    """Take the user's answers, and check the call again with them."""
    given = as_model(AnswerRequest, body)
    try:
        gate._check_owner(given.verdict, given.user)  # also without a user, which `Gate.answer` would let pass
    except InputError:
        raise RequestFailed("wrong_user", '"user" is not that of the check. Send the same one, or none.') from None
    return VerdictResponse(task=None, **dict(gate.answer(given.verdict, given.answers).masked()))


_CLAIM_FAILURES: tuple[Code, ...] = ("unknown_verdict", "not_cleared", "outcome_unknown", "already_run")


@router.post("/claim", **_described(ClaimRequest.model_json_schema(), *_CLAIM_FAILURES))
def claim(gate: TheGate, body: Body) -> ClaimResponse:
    """Get a cleared call's whole arguments, once. Make the call, then record how it ended."""
    try:
        claimed = gate._claim(as_model(ClaimRequest, body).verdict)
    except OutcomeUnknown:
        advice = "If it is not still running, find out what happened and say so with POST /v1/record."
        raise RequestFailed("outcome_unknown", f"The call was claimed and has no result. {advice}") from None
    if isinstance(claimed, Finished):
        raise RequestFailed("already_run", "The call has already run.", result=claimed.result)
    return ClaimResponse(arguments=claimed)


@router.post("/record", **_described(RecordRequest.model_json_schema(), "unknown_verdict", "nothing_to_record"))
def record(gate: TheGate, body: Body) -> Done:
    """Say how a claimed call or a handoff ended."""
    given = as_model(RecordRequest, body)
    try:
        gate.record(given.verdict, happened=given.happened, result=given.result)
    except InputError as error:
        raise RequestFailed("nothing_to_record", str(error)) from None
    return Done(status="ok")
