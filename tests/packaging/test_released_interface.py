"""Nothing that was released may go. To add what is new to released.json, run this file."""

import inspect
import json
import pkgutil
from importlib import import_module
from pathlib import Path

import typer
from pydantic import BaseModel

import askgate.integrations
from askgate.cli import app

RELEASED = Path(__file__).with_name("released.json")


def parameters(name, function):
    """One that may be passed by position is listed with its position."""
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.KEYWORD_ONLY:
            yield f"{name}({each.name}=)"
        elif each.kind is each.POSITIONAL_OR_KEYWORD and each.name not in ("self", "cls"):
            yield f"{name}({place}: {each.name})"


def members(name, thing):
    if inspect.isfunction(thing):
        yield from parameters(name, thing)
        return
    yield name
    if inspect.isclass(thing):
        yield from (f"{name}.{field}" for field in (thing.model_fields if issubclass(thing, BaseModel) else ()))
        own = (vars(each) for each in thing.__mro__ if each.__module__.startswith("askgate"))
        for member, value in (item for each in own for item in each.items()):
            if inspect.isfunction(value) and (member == "__init__" or not member.startswith("_")):
                yield from parameters(f"{name}.{member}", value)
            elif isinstance(value, property | classmethod) and not member.startswith("_"):
                yield f"{name}.{member}"


def options(name, command):
    yield name
    yield from (f"{name} {option}" for each in command.params for option in each.opts if option.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from options(f"{name} {word}", inner)


def interface():
    adapters = [f"askgate.integrations.{each.name}" for each in pkgutil.iter_modules(askgate.integrations.__path__)]
    for path in ("askgate", "askgate.metrics", "askgate.testing", "askgate.integrations", *adapters):
        module = import_module(path)
        for name in getattr(module, "__all__", ()):
            yield from members(f"{path}.{name}", getattr(module, name))
    yield from members("Thread", type(askgate.Gate().thread("any")))
    yield from options("askgate", typer.main.get_command(app))


def test_all_that_was_released_is_still_there():
    released = json.loads(RELEASED.read_text())
    assert released
    assert sorted(set(released) - set(interface())) == []


if __name__ == "__main__":
    internal = ("Guard.reviewing", "Guard.answering", "Guard.running", "Guard.readable")  # for our own adapters
    new = [name for name in interface() if not any(each in name for each in internal)]
    before = json.loads(RELEASED.read_text()) if RELEASED.exists() else []
    RELEASED.write_text(json.dumps(sorted({*before, *new}), indent=0) + "\n")
