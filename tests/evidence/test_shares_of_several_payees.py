import pytest

from askgate import Gate


def pay(to: str, amount: float):
    """Send money to a saved contact."""


@pytest.mark.parametrize(
    "said",
    [
        ["Send Mia 60 dollars, and Bob some too"],
        ["Send Mia 60 dollars", "Now send Bob a bit"],
        ["Pay Mia and Bob", "Mia gets 60"],
    ],
)
def test_one_payees_amount_is_neither_support_nor_a_suggestion_for_another(said):
    assert Gate().check(said, pay, {"to": "Mia", "amount": 60}).action == "execute"
    for amount in (60, 7):
        verdict = Gate().check(said, pay, {"to": "Bob", "amount": amount})
        assert (verdict.unresolved, verdict.slots[1].suggested) == (["amount"], None)


@pytest.mark.parametrize(
    "said",
    [
        ["Send Mia 60 dollars, and Bob too"],
        ["Send Mia 60 dollars", "Send Bob some too, the same"],
        ["Pay Mia and Bob", "60 each"],
        ["Send Bob some money", "60 dollars"],
    ],
)
def test_an_amount_for_both_is_support_for_each(said):
    assert Gate().check(said, pay, {"to": "Bob", "amount": 60}).action == "execute"
