"""A password that the user typed is judged whole, and is not shown even when the call holds another."""

import pytest
from pydantic import SecretStr

from askgate import Gate

CORRECTED = "Log in to acme. Password is Zx9!kqpw77. Sorry, it's Yy8!kqpw11"
PHRASE = "Log in to acme with password correct horse battery"


def log_in(account: str, password: SecretStr):
    """Log in to an account."""


def check(said, password, account="acme"):
    messages = [{"role": "user", "content": text} for text in said.split("|")]
    return Gate().check(messages, log_in, {"account": account, "password": password})


@pytest.mark.parametrize("account", ["acme", "globex"])
@pytest.mark.parametrize(
    ("said", "password", "hidden"),
    [
        ("Log in to acme with password Zx9!kqpw77", "Zx9!kqpw78", "Zx9 kqpw"),
        ("Log in to acme with Zx9!kqpw77", "other", "Zx9 kqpw"),
        ("Log in to acme with password swordfish", "tuna", "swordfish"),
        ("登录acme，密码是Zx9!kqpw77", "Zx9!kqpw78", "Zx9 kqpw"),
        (CORRECTED, "Zx9!kqpw77", "Zx9 Yy8 kqpw"),
        (PHRASE, "correct horse", "horse battery"),
        (PHRASE, "horse battery", "horse battery"),
        ("Log in to acme with password 4 big dogs", "4", "dogs"),
        ("Log in to acme with password swordfish|Sorry, it's Tigerlily", "swordfish", "Tigerlily"),
        (PHRASE, "horse", "horse battery"),
        ('Log in to acme with password "salt and pepper"', "salt", "pepper"),
        (f"{PHRASE}|Stop, never mind the password tiger lily", "x", "horse tiger"),
    ],
)
def test_a_wrong_password_is_held_and_the_real_one_not_shown(said, password, hidden, account):
    verdict = check(said, password, account)
    assert not verdict.cleared
    assert [each for each in hidden.split() if each in verdict.masked().model_dump_json()] == []


@pytest.mark.parametrize(
    ("said", "old", "new"),
    [
        (CORRECTED, "Zx9!kqpw77", "Yy8!kqpw11"),
        (CORRECTED.replace(". Sorry", "|Sorry"), "Zx9!kqpw77", "Yy8!kqpw11"),
        ("Log in to acme. Password is swordfish. Sorry, it's tigerlily", "swordfish", "tigerlily"),
        ("Log in to acme with password hunter22|Actually the password is blue sky", "hunter22", "blue sky"),
        ("登录acme，密码是Zx9!kqpw77。不对，是Yy8!kqpw11", "Zx9!kqpw77", "Yy8!kqpw11"),
    ],
)
def test_a_corrected_password_is_superseded(said, old, new):
    assert {slot.path: slot.doubt for slot in check(said, old).slots if slot.doubt} == {"password": "superseded"}
    assert check(said, new).cleared


@pytest.mark.parametrize("password", ["correct horse battery", "swordfish", "Zx9!kqpw77", "hunter2", "Wow12345!"])
@pytest.mark.parametrize(
    "said",
    [
        "Log in to acme with password {}",
        "Log in to acme with password {} please",
        "Use the password {} to log in to acme.",
        "Log in to acme. My password is '{}'. Thanks!",
        "Log in to acme, the password I use is {}",
        "Log in to acme|Password: {}|Go ahead, the password works fine",
    ],
)
def test_a_whole_password_is_cleared(said, password):
    assert check(said.format(password), password).cleared


def test_a_fact_of_a_policy_does_not_quote_the_password():
    rule = {"require": {"fact": "device", "is": "laptop"}}
    pack = {"facts": {"device": {"options": ["laptop", "phone"]}}, "tools": ["log_in"]}
    gate = Gate(policy=pack | {"clauses": [{"id": "devices", "rules": [rule]}]})
    said = "Log in to acme on my phone with password swordfish"
    verdict = gate.check(said, log_in, {"account": "acme", "password": "tuna"})
    assert [fact.value for fact in verdict.judgement.facts] == ["phone"]
    assert "swordfish" not in verdict.masked().model_dump_json()


@pytest.mark.parametrize("reply", ["Use correct horse battery please", "It's correct horse battery, thanks"])
def test_a_passphrase_that_answers_a_question_stands_whole(reply):
    messages = ["Log in to acme", {"role": "assistant", "content": "What is your password?"}, reply]
    whole, part = (
        Gate().check(messages, log_in, {"account": "acme", "password": each})
        for each in ("correct horse battery", "horse battery")
    )
    assert (whole.cleared, part.cleared) == (True, False)
