"""Evaluates an expression's tree within a fixed count of steps."""

from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta, tzinfo
from decimal import Decimal
from typing import Any

from askgate.errors import InputError
from askgate.policy.expressions.functions import FUNCTIONS, MACROS
from askgate.policy.expressions.operators import (
    Absent,
    Budget,
    Fault,
    NoValue,
    apply,
    as_key,
    as_value,
    expect,
    item_of,
)
from askgate.policy.expressions.syntax import Node

Bound = dict[str, Any]  # the names that enclosing macros have given to their items


class Evaluation:
    """`variable` gives a variable's data when it is first needed. `value` raises Absent, Fault or TooMuchWork."""

    def __init__(self, variable: Callable[[str], Any], zone: tzinfo) -> None:
        self.variable = variable
        self.budget = Budget(zone)

    def value(self, node: Node, bound: Bound) -> Any:
        self.budget.spend()
        if node.kind == "constant":
            return node.value
        if node.kind == "name":
            return bound[node.value] if node.value in bound else self.variable(node.value)
        if node.kind == "index":
            return self._item(node, bound)
        if node.kind in ("list", "map"):
            items = [self.value(part, bound) for part in node.parts]
            return items if node.kind == "list" else dict(zip(map(as_key, items[::2]), items[1::2], strict=True))
        try:
            return self._call(node, bound) if node.kind == "call" else self._operate(node, bound)
        except (ArithmeticError, ValueError, LookupError, OSError, InputError):
            raise Fault(f"{node.value} cannot take the value that it was given") from None

    def _item(self, node: Node, bound: Bound) -> Any:
        owner, key = node.parts
        whole, name = self.value(owner, bound), self.value(key, bound)
        try:
            return item_of(whole, name)
        except Absent:
            while owner.kind == "index":
                owner, key = owner.parts
            is_variable = owner.kind == "name" and owner.value not in bound
            raise (Absent(owner.value, key.value) if is_variable else Absent()) from None

    def _operate(self, node: Node, bound: Bound) -> Any:
        mark, parts = node.value, node.parts
        if mark in ("&&", "||"):
            return self._decided_by(mark == "||", ((part, bound) for part in parts))
        if mark == "?":
            return self.value(parts[1 if self._test(parts[0], bound) else 2], bound)
        if mark == "!":
            return not self._test(parts[0], bound)
        first = self.value(parts[0], bound)
        if mark == "negate":
            return -first if isinstance(first, timedelta) else expect(first, Decimal).copy_negate()
        return apply(mark, first, self.value(parts[1], bound), self.budget)

    def _call(self, node: Node, bound: Bound) -> Any:
        if node.value in MACROS:
            return self._macro(node, bound)
        if node.value == "has":
            whole, key = (self.value(part, bound) for part in node.parts[0].parts)
            return as_key(key) in expect(whole, dict)
        arguments = [self.value(part, bound) for part in node.parts]
        if any(argument is None for argument in arguments):
            raise Absent
        if node.value != "size":
            self.budget.spend_on(*arguments)
        return as_value(FUNCTIONS[node.value].run(self.budget, *arguments))

    def _macro(self, node: Node, bound: Bound) -> Any:
        source, name, *bodies = node.parts
        if (items := self.value(source, bound)) is None:
            raise Absent
        listed = items if isinstance(items, dict) else expect(items, list)
        scopes: Iterator[Bound] = (bound | {name.value: as_value(item)} for item in listed)
        if node.value in ("all", "exists"):
            return self._decided_by(node.value == "exists", ((bodies[0], scope) for scope in scopes))
        if node.value != "map" or len(bodies) > 1:
            scopes = (scope for scope in scopes if self._test(bodies[0], scope))
        if node.value == "map":
            return [self.value(bodies[-1], scope) for scope in scopes]
        kept = [scope[name.value] for scope in scopes]
        return kept if node.value == "filter" else len(kept) == 1

    def _test(self, node: Node, bound: Bound) -> bool:
        if (value := self.value(node, bound)) is None:
            raise Absent
        return expect(value, bool)

    def _decided_by(self, decisive: bool, tests: Iterable[tuple[Node, Bound]]) -> bool:
        """As in CEL, one decisive test settles it, even where another has no value."""
        failure = None
        for node, bound in tests:
            try:
                if self._test(node, bound) is decisive:
                    return decisive
            except NoValue as error:
                failure = failure or error
        if failure:
            raise failure
        return not decisive
