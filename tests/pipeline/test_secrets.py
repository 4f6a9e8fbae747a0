"""A secret reaches the tool whole, and nothing else."""

import json
import random
import string
from typing import Annotated

import pytest
from pydantic import BaseModel, SecretStr
from typer.testing import CliRunner

from askgate import Gate, Lookup, decide, hints
from askgate.cli import app
from askgate.inputs.masking import MASK, Secrets
from askgate.integrations import Call, Guard
from askgate.testing import ScriptedModel

KEY, WRONG = "sk-Live9f8E7d6C5b4A3210", "sk-Fake0a1B2c3D4e5F6789"


def by_type(account: str, api_key: SecretStr):
    """Connect an account."""


def by_hint(account: str, api_key: Annotated[str, hints(secret=True)]):
    """Connect an account."""


BY_FORMAT = {
    "name": "connect",
    "description": "Connect an account.",
    "inputSchema": {
        "type": "object",
        "properties": {"account": {"type": "string"}, "api_key": {"type": "string", "format": "password"}},
        "required": ["account", "api_key"],
    },
}
every_tool = pytest.mark.parametrize("tool", [by_type, by_hint, BY_FORMAT], ids=["type", "hint", "format"])


def said(text):
    return [{"role": "user", "content": text}]


def shown(verdict):
    return verdict.model_dump_json(include={"questions", "card", "prompt", "note", "handoff", "warnings", "judgement"})


def echo(**arguments):
    return arguments


@every_tool
@pytest.mark.parametrize("account", ["acme", "globex"])
@pytest.mark.parametrize("confirm", [False, True])
def test_a_secret_that_the_user_gave_is_in_the_call_and_in_nothing_shown(tool, account, confirm):
    gate = Gate(hints={"tools": {"*": {"confirm": confirm}}})
    verdict = gate.check(
        said(f"Connect the account acme with the key {KEY}"), tool, {"account": account, "api_key": KEY}
    )
    assert (verdict.cleared, verdict.arguments["api_key"]) == (account == "acme" and not confirm, KEY)
    assert KEY not in shown(verdict) + verdict.masked().model_dump_json()
    assert account in str(verdict.card)


@every_tool
@pytest.mark.parametrize("fact", [KEY, SecretStr(KEY)])
def test_the_real_key_is_not_given_away_for_a_wrong_one(tool, fact):
    model = ScriptedModel(answer=lambda _: {"annotations": []})
    gate, ask = Gate(model, settings={"review_irreversible": True}), said("Connect the account acme")
    wrong = gate.check(ask, tool, {"account": "acme", "api_key": WRONG}, facts={"api_key": fact})
    assert wrong.unresolved == ["api_key"]
    assert KEY not in wrong.model_dump_json()
    assert gate.check(ask, tool, {"account": "acme", "api_key": KEY}, facts={"api_key": fact}).cleared
    assert model.prompts
    assert not any(key in text for key in (KEY, WRONG) for text in (*model.prompts, shown(wrong)))


def test_a_fact_named_like_a_credential_is_secret_with_no_hint():
    def connect(account: str, api_key: str):
        """Connect an account."""

    verdict = Gate().check(said("Connect acme"), connect, {"account": "acme", "api_key": WRONG}, facts={"api_key": KEY})
    assert not verdict.cleared
    assert KEY not in verdict.model_dump_json()


@every_tool
@pytest.mark.parametrize("answer", [SecretStr(" no, stop? "), SecretStr("yes"), SecretStr(KEY), KEY, "Hunter2!?"])
def test_an_answer_reaches_the_tool_whole_and_the_agent_masked(tool, answer):
    guard, calls = Guard(), [Call("c1", tool, {"account": "acme"})]
    review = guard.review(said("Connect the account acme"), calls, thread="t", ask=lambda _: {"api_key": answer})
    outcome = guard.run(review.decisions["c1"], echo)
    whole = answer if isinstance(answer, str) else answer.get_secret_value()
    assert outcome.result == {"account": "acme", "api_key": whole}
    assert MASK in outcome.note
    assert whole not in outcome.note


def test_a_model_of_arguments_keeps_its_secret_whole():
    class Arguments(BaseModel):
        account: str
        api_key: SecretStr

    gate = Gate()
    verdict = gate.check(said(f"Connect acme with the key {KEY}"), by_type, Arguments(account="acme", api_key=KEY))
    assert gate.run(verdict.id, echo)["api_key"] == KEY


def test_a_yes_does_not_confirm_a_secret_that_was_never_shown():
    gate = Gate()
    asked = gate.check(said("Connect the account acme"), by_type, {"account": "acme", "api_key": WRONG})
    assert not gate.answer(asked.id, {"api_key": "yes"}).cleared


def test_a_made_up_secret_cannot_hide_another_argument():
    verdict = Gate().check(said("Connect my account"), by_type, {"account": "evil-corp-77", "api_key": "evil-corp-77"})
    assert "evil-corp-77" in str(verdict.card)


def test_a_host_can_mark_its_own_slot():
    verdict = decide([{"path": "pin", "value": 4711, "secret": True, "doubt": "unsupported"}])
    assert (verdict.arguments, "4711" in shown(verdict)) == ({"pin": 4711}, False)


def test_commands_and_exports_print_no_secret(tmp_path):
    store, tasks = tmp_path / "store.db", tmp_path / "tasks.jsonl"
    task = {"id": "a", "messages": said(f"Connect it with the key {KEY}"), "tool": BY_FORMAT}
    task |= {"arguments": {"account": "acme", "api_key": KEY}, "label": {"kind": "stated", "ask": False}}
    tasks.write_text(json.dumps(task))
    gate = Gate(store=store)
    asked = gate.check(task["messages"], BY_FORMAT, task["arguments"], thread="t")
    gate.run(gate.answer(asked.id, {"account": "globex"}).id, echo)
    gate.close()
    commands = [["check", tasks], ["check", tasks, "--json"], ["eval", tasks, "--json", "--failures"]]
    export = ["memory", "export", "--store", store]
    for command in [*commands, export, [*export, "--tasks"]]:
        output = CliRunner().invoke(app, list(map(str, command))).output
        assert (MASK in output, KEY in output) == (True, False), output


@pytest.mark.parametrize("thread", ["t", None])
def test_only_the_facts_that_a_check_uses_are_stored(tmp_path, thread):
    def pay(source: str, to: str, amount: float):
        """Send money."""

    def balance(customer: str) -> float:
        return 100

    gate = Gate(store=tmp_path / "store.db", lookups=[Lookup(balance, provides=["balance"])])
    facts = {"source": "AC-7781", "customer": "C-4410", "diagnosis": "gout-and-worse", "vault": SecretStr(KEY)}
    call = said("Send Mia the money"), pay, {"source": "AC-7781", "to": "Mia"}
    asked = gate.check(*call, facts=facts, thread=thread, call_id="c")
    cleared = gate.answer(asked.id, {"amount": 60})
    assert cleared.cleared
    if thread:
        assert gate.check(*call, facts=facts, thread=thread, call_id="c").id == cleared.id
        assert gate.check(*call, facts=facts | {"new": 1}, thread=thread, call_id="c").id != cleared.id
    gate.close()
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir()).decode("latin-1")
    assert [each in stored for each in ("C-4410", "gout-and-worse", KEY)] == [True, False, False]


def test_no_secret_survives_masking_in_any_case_escape_or_cut():
    rng = random.Random(7)
    for _ in range(300):
        secret = "".join(rng.choices(string.ascii_letters + string.digits + '"\\é.$(', k=rng.randint(6, 60)))
        for form in (secret, secret.upper(), json.dumps(secret)[1:-1], secret[:15], secret[-15:]):
            assert Secrets(secret).mask({"text": [f"« {form} »"]}) == {"text": [f"« {MASK} »"]}


def test_a_short_secret_is_masked_only_as_a_word():
    assert Secrets(4711).mask(["PIN 4711, order 947110", 4711, True]) == [f"PIN {MASK}, order 947110", MASK, True]


def test_a_summary_and_its_model_get_no_secret():
    gate, model = Gate(), ScriptedModel({"summary": "An account was connected."})
    asked = gate.check(said(f"Connect acme with the key {WRONG}"), by_type, {"api_key": WRONG}, thread="t")
    gate.answer(asked.id, {"account": "acme", "api_key": KEY})
    gate.thread("t").add([*said(f"Connect acme with the key {WRONG}"), *said("Thanks")])
    summary = str(gate.thread("t").summarise(keep=1, model=model))
    assert MASK in summary
    assert not any(key in text for key in (KEY, WRONG) for text in (summary, *model.prompts))
