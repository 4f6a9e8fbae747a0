"""Finds an expression's faults before it is ever evaluated, and what it reads."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from difflib import get_close_matches
from typing import Any, NamedTuple

from askgate.policy.expressions.evaluation import Evaluation
from askgate.policy.expressions.functions import FUNCTIONS, MACROS
from askgate.policy.expressions.operators import Absent, Fault, TooMuchWork
from askgate.policy.expressions.syntax import Node, error_at, parse

VARIABLES = ("args", "records", "results", "calls", "facts", "now")
_ARITIES = {"has": (1,)} | MACROS | {name: function.arities for name, function in FUNCTIONS.items()}


class Input(NamedTuple):
    """A variable, and the entry that is read of it. None is any entry."""

    variable: str
    key: str | None


@dataclass(frozen=True, slots=True)
class Expression:
    tree: Node
    inputs: tuple[Input, ...]

    def keys_of(self, variable: str) -> list[str | None]:
        return [each.key for each in self.inputs if each.variable == variable]


def read_expression(source: str) -> Expression:
    """Raises InputError, with the place in `source`."""
    tree = parse(source)
    return Expression(tree, tuple(dict.fromkeys(_inputs(tree, frozenset()))))


def _inputs(node: Node, bound: frozenset[str]) -> Iterator[Input]:
    parts = node.parts
    if node.kind == "name" and node.value not in bound:
        _expect_among(node, VARIABLES, "variable")
        yield Input(node.value, None)
    elif node.kind == "index" and parts[0].kind == "name" and isinstance(key := _constant(parts[1]), str):
        yield from (Input(each.variable, key) for each in _inputs(parts[0], bound))
        return
    elif node.kind == "call":
        _check_call(node)
        if node.value in MACROS:
            yield from _inputs(parts[0], bound)
            bound, parts = bound | {parts[1].value}, parts[2:]
    for part in parts:
        yield from _inputs(part, bound)
    if node.kind in ("call", "operator") and all(part.kind == "constant" for part in node.parts):
        _try(node)


def _constant(node: Node) -> Any:
    return node.value if node.kind == "constant" else None


def _check_call(node: Node) -> None:
    _expect_among(node, _ARITIES, "function")
    name, parts = node.value, node.parts
    if name in MACROS and (len(parts) not in MACROS[name] or parts[1].kind != "name"):
        raise error_at(node.at, f"{name} needs a name for each item. Write list.{name}(item, ...).")
    if len(parts) not in _ARITIES[name]:
        counts = " or ".join(map(str, _ARITIES[name]))
        raise error_at(node.at, f"{name} has {len(parts)} values, counting any before its dot. Give it {counts}.")
    if name == "has" and parts[0].kind != "index":
        raise error_at(node.at, "has needs a field. Write has(args.note).")
    # A pattern from a result or a call would let a stranger choose how long matching takes.
    if name == "matches" and not isinstance(_constant(parts[1]), str):
        raise error_at(node.at, "matches needs its pattern written out, in quotes.")
    if name == "matches":
        _try(Node("call", name, (parts[1], parts[1]), node.at, 2))


def _expect_among(node: Node, known: Collection[str], what: str) -> None:
    if node.value not in known:
        close = get_close_matches(node.value, known, n=1)
        advice = f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(known)}."
        raise error_at(node.at, f'"{node.value[:40]}" is no {what}. {advice}')


def _try(node: Node) -> None:
    """A step on constants alone, such as duration('2d'), fails now as it would in every check."""
    try:
        with suppress(Absent, TooMuchWork):
            Evaluation(dict[str, Any]().get, UTC).value(node, {})
    except Fault as fault:
        raise error_at(node.at, f"{fault}.") from None
