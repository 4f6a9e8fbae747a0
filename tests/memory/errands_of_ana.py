"""Tools and turns that the stories of answers, rounds and runs share."""

from datetime import date
from typing import Annotated, Literal

from askgate import hints

NOW = "2027-03-09"


def pay(to: str, amount: float, memo: str = ""):
    """Send money to a saved contact."""
    return {"paid": amount, "to": to}


@hints(confirm=True)
def close_account(account: str):
    """Close an account."""


@hints(irreversible=False)
def find_hotels(city: str, stars: int):
    """Search for hotels."""


def book_train(destination: str, day: date, seat: Annotated[Literal["window", "aisle"], hints(remember=True)]):
    """Book a train ticket."""


def order(items: list[dict[Literal["name", "quantity"], str | int]]):
    """Order stationery."""


def form_of(size):
    names = [f"code_{letter}" for letter in "abcdefghijkl"[:size]]
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in names}, "required": names}
    return {"name": "register", "inputSchema": schema}


def user(text):
    return {"role": "user", "content": text}


def agent(text):
    return {"role": "assistant", "content": text}


def slot(verdict, path):
    return next(each for each in verdict.slots if each.path == path)
