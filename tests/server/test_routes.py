"""The routes, in this process."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from askgate import Gate, Settings
from askgate.cli import app
from askgate.server.app import create_app
from askgate.server.bodies import TASK_SCHEMA

ROOT = Path(__file__).resolve().parents[2]
RETURNS = str(ROOT / "data/policies/returns.yaml")
LIMIT = 20_000
POSTS = ["/v1/check", "/v1/judge", "/v1/answer", "/v1/claim", "/v1/record"]
[PAYMENT] = TASK_SCHEMA["examples"]
GUESS = PAYMENT | {"messages": "Send Mia some money."}
LOG_IN = {
    "name": "log_in",
    "inputSchema": {
        "type": "object",
        "properties": {"account": {"type": "string"}, "password": {"type": "string", "format": "password"}},
        "required": ["account", "password"],
    },
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3),
    max_leaves=6,
)


@contextmanager
def serving(gate):
    with TestClient(create_app(gate, "sesame", LIMIT), headers={"Authorization": "Bearer sesame"}) as client:
        yield client


@pytest.fixture(scope="module")
def client():
    with serving(Gate(policy=RETURNS)) as client:
        yield client


def post(client, route, **body):
    return client.post(f"/v1/{route}", json=body)


def checked(client, task=PAYMENT, **more):
    return post(client, "check", **task | more).raise_for_status().json()["id"]


def failure(response):
    return response.status_code, response.json().get("code")


@pytest.mark.parametrize(("command", "file"), [("check", "demo.jsonl"), ("judge", "demo-returns.jsonl")])
def test_a_route_gives_what_its_command_prints(client, command, file):
    def steady(record):
        return {name: value for name, value in record.items() if name not in ("id", "usage", "judgement")}

    path = ROOT / "askgate/cli" / file
    printed = CliRunner().invoke(app, [command, str(path), "--policy", RETURNS, "--json"]).stdout.splitlines()
    served = [client.post(f"/v1/{command}", content=line).json() for line in path.read_bytes().splitlines()]
    assert served
    assert [steady(each) for each in served] == [steady(json.loads(line)) for line in printed]


@pytest.mark.parametrize("thread", [None, "t1"])
def test_a_call_goes_from_a_question_to_one_run(store, thread):
    with serving(Gate(store=store)) as client:
        asked = checked(client, GUESS, thread=thread)
        assert failure(post(client, "claim", verdict=asked)) == (409, "not_cleared")
        cleared = post(client, "answer", verdict=asked, answers={"amount": "sixty-five"}).json()["id"]
        assert failure(post(client, "record", verdict=cleared, happened=True)) == (409, "nothing_to_record")
        assert post(client, "claim", verdict=cleared).json() == {"arguments": {"amount": 65}}
        running = post(client, "claim", verdict=cleared)
        assert failure(running) == (409, "outcome_unknown")
        assert "result" not in running.json()
        for _ in range(2):
            assert post(client, "record", verdict=cleared, happened=True, result={"paid": "\0"}).status_code == 200
        done = post(client, "claim", verdict=cleared)
        assert (*failure(done), done.json()["result"]) == (409, "already_run", {"paid": "\0"})


def test_a_call_that_did_not_happen_can_be_claimed_again(client):
    verdict = checked(client)
    for _ in range(2):
        assert post(client, "claim", verdict=verdict).status_code == 200
        assert post(client, "record", verdict=verdict, happened=False).status_code == 200


def test_a_verdict_past_its_lifetime_cannot_be_claimed():
    with serving(Gate(settings=Settings(verdict_lifetime=1e-9))) as client:
        assert failure(post(client, "claim", verdict=checked(client))) == (409, "not_cleared")


def test_only_the_first_claim_holds_a_secret(client):
    password = "tr0ub4dor&3"
    call = {"account": "acme", "password": password}
    asked = checked(client, {"messages": "Log in to acme", "tool": LOG_IN, "arguments": {"account": "acme"}})
    answered = post(client, "answer", verdict=asked, answers={"password": password})
    said = post(client, "check", messages=f"Log in to acme with the password {password}", tool=LOG_IN, arguments=call)
    for cleared in (answered, said):
        first, second = (post(client, "claim", verdict=cleared.json()["id"]) for _ in range(2))
        assert first.json() == {"arguments": call}
        assert password not in cleared.text + second.text


@pytest.mark.parametrize("thread", [None, "owned"])
def test_only_the_user_of_the_check_can_answer(client, thread):
    form = {"verdict": checked(client, GUESS, user="ana", thread=thread), "answers": {"amount": 5}}
    assert failure(post(client, "answer", **form)) == (403, "wrong_user")
    assert failure(post(client, "answer", **form, user="bob")) == (403, "wrong_user")
    assert post(client, "answer", **form, user="ana").json()["action"] == "execute"


@pytest.mark.parametrize(
    "header", [None, "", "Bearer", "Bearer sesam", "Bearer sesame2", "Basic sesame", b"Bearer \xe9"]
)
def test_only_the_health_check_needs_no_token(client, header):
    stranger = TestClient(client.app, headers={} if header is None else {"Authorization": header})
    refused = [*(stranger.post(path, content="{") for path in POSTS), stranger.get("/openapi.json"), stranger.get("/")]
    assert {(*failure(each), each.headers["WWW-Authenticate"]) for each in refused} == {(401, "unauthorized", "Bearer")}
    assert stranger.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    ("route", "body", "status", "named"),
    [
        ("check", {}, 422, "messages"),
        ("check", PAYMENT | {"messages": 7}, 422, "messages"),
        ("check", PAYMENT | {"messages": [{"content": "Hi"}]}, 422, "messages[0]"),
        ("check", PAYMENT | {"tool": 7}, 422, "tool"),
        ("check", PAYMENT | {"arguments": [1]}, 422, "arguments"),
        ("check", PAYMENT | {"now": "soon"}, 422, "now"),
        ("check", PAYMENT | {"facts": 7}, 422, "facts"),
        ("check", PAYMENT | {"thread": ""}, 422, "thread"),
        ("check", PAYMENT | {"thred": "t"}, 422, '"thread"'),
        ("check", PAYMENT | {"arguments": json.loads('{"a":' * 40 + "1" + "}" * 40)}, 413, "32"),
        ("judge", {"messages": "Hi", "scope": 7}, 422, "scope"),
        ("judge", {"messages": "Hi", "access": 7}, 422, "access"),
        ("answer", {"verdict": "a"}, 422, "answers"),
        ("answer", {"verdict": "a", "answers": {}, "user": True}, 422, "user"),
        ("answer", {"verdict": "a", "answers": {}}, 404, "verdict"),
        ("claim", {"verdict": 7}, 422, "verdict"),
        ("claim", {"verdict": "a", "self": 1}, 422, "self"),
        ("claim", {"verdict": "../a"}, 404, "verdict"),
        ("claim", [], 422, "body"),
        ("record", {"verdict": "a", "happened": "yes"}, 422, "happened"),
        ("record", {"verdict": "a", "happened": True, "result": json.loads("[" * 40 + "]" * 40)}, 413, "result"),
    ],
)
def test_bad_input_names_its_field(client, route, body, status, named):
    response = client.post(f"/v1/{route}", json=body)
    assert response.status_code == status
    assert named in response.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b'{"verdict": NaN}', b'{"verdict": "\\ud800"}', b"[" * 5000])
def test_what_is_not_json_gets_400(client, body):
    assert {failure(client.post(path, content=body)) for path in POSTS} == {(400, "bad_json")}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(TASK_SCHEMA["properties"])), JSON)
def test_any_value_in_any_field_gets_a_verdict_or_a_4xx(client, field, value):
    assert post(client, "check", **PAYMENT | {field: value}).status_code in (200, 422)
    assert post(client, "judge", **PAYMENT | {field: value}).status_code in (200, 422)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(JSON)
def test_any_result_comes_back_as_it_was_recorded(client, result):
    verdict = checked(client)
    post(client, "claim", verdict=verdict)
    post(client, "record", verdict=verdict, happened=True, result=result)
    assert post(client, "claim", verdict=verdict).json()["result"] == result


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(["amount", "$action", "", "other"]), JSON, max_size=2))
def test_any_answers_get_a_verdict_or_a_4xx(client, answers):
    assert post(client, "answer", verdict=checked(client, GUESS), answers=answers).status_code in (200, 422)


def test_a_body_may_reach_the_limit_but_not_pass_it(client):
    body = json.dumps(PAYMENT).encode()
    for send in (bytes, lambda whole: iter([whole])):  # with a length, and in chunks
        assert client.post("/v1/check", content=send(body.ljust(LIMIT))).status_code == 200
        assert failure(client.post("/v1/check", content=send(body.ljust(LIMIT + 1)))) == (413, "too_large")


def test_hints_bear_on_the_verdict_and_a_mode_is_only_passed_on():
    with serving(Gate(hints={"tools": {"p*": {"mode": "shadow", "confirm": True}}})) as client:
        hinted = post(client, "check", **PAYMENT)
        other = post(client, "check", **PAYMENT | {"tool": PAYMENT["tool"] | {"name": "send"}})
        assert (hinted.json()["mode"], hinted.json()["action"]) == ("shadow", "ask")
        assert (other.json()["mode"], other.json()["action"]) == (None, "execute")
        assert failure(post(client, "claim", verdict=hinted.json()["id"])) == (409, "not_cleared")


def test_judging_without_a_policy_names_the_option():
    with serving(Gate()) as client:
        response = post(client, "judge", messages="Can I return it?")
    assert response.status_code == 422
    assert "--policy" in response.json()["error"]


def test_a_store_that_fails_gives_503(tmp_path):
    with serving(gate := Gate(store=tmp_path / "gate.db")) as client:
        gate.close()
        assert failure(post(client, "check", **PAYMENT)) == (503, "store_failed")


def test_the_document_lists_every_route_and_there_are_no_others(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert list(paths) == [*POSTS, "/healthz"]
    assert all(paths[path]["post"]["security"] and paths[path]["post"]["requestBody"] for path in POSTS)
    assert failure(client.get("/docs")) == (404, "unknown_route")
    assert failure(client.get("/v1/check")) == (405, "wrong_method")
