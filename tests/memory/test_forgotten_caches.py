"""Forgetting a user leaves none of their words in the process."""

import gc

import pytest

from askgate import Gate


def send_mail(to: str, subject: str):
    """Send a mail."""


def holders_of(word):
    gc.collect()
    containers = gc.get_objects()
    parts = gc.get_referents(*containers)
    # The collector does not track a tuple or a dict of plain values.
    for _ in range(2):
        parts += gc.get_referents(*(each for each in parts if type(each) in (tuple, dict) and not gc.is_tracked(each)))
    parts += [key for each in (*containers, *parts) if issubclass(type(each), dict) for key in dict.keys(each)]
    return {each for each in parts if type(each) is str and word in each and each is not word}


def converse(gate, name):
    address = f"{name}@example.org"
    messages = [{"role": "user", "content": f"Mail {address} on 3 March about the rent"}]
    gate.check(messages, send_mail, {"to": address, "subject": "Rent"}, thread="t", user="ana")


@pytest.mark.parametrize("forget", [lambda gate: gate.forget("ana"), lambda gate: gate.thread("t", "ana").forget()])
def test_no_cache_keeps_a_forgotten_users_address(forget):
    gate, name = Gate(), "kqzbhdfgjkwq"[::-1]
    converse(gate, name)
    assert holders_of(name)
    forget(gate)
    assert not holders_of(name)
